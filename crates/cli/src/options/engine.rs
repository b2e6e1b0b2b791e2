//! The flags of every command that runs an engine.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Context;
use plyforge_io::FileKind;
use plyforge_uci::{ErrorKind, Launch, Log};

use crate::exit::{Blame, Failure};
use crate::interrupt;
use crate::report::files;

pub(crate) const LOG: FileKind = FileKind::new("a log of an engine", Log::recognises);

#[derive(Debug, clap::Args)]
pub(crate) struct EngineFlags {
    /// Set one of the engine's UCI options; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    pub(crate) options: Vec<(String, String)>,

    /// Run the engine in this directory
    #[arg(long, value_name = "DIR")]
    pub(crate) dir: Option<PathBuf>,

    /// Write the whole exchange with the engine to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) log: Option<PathBuf>,

    /// Made once, so that all of a command's engines share it.
    #[arg(skip)]
    open_log: OnceLock<Log>,
}

impl EngineFlags {
    /// How to start the engine that the user's `CMD` names.
    pub(crate) fn launch(&self, command: &str) -> Result<Launch, Failure> {
        let whole_path = self.dir.as_ref().is_some_and(|dir| dir.join(command).is_file());
        let launch = if whole_path { Ok(Launch::new(command)) } else { Launch::parse(command) };
        self.apply(launch.map_err(failure)?)
    }

    /// As [`Self::launch`], or our own engine if the user has named none.
    pub(crate) fn launch_or_own(&self, command: Option<&str>) -> Result<Launch, Failure> {
        command.map_or_else(|| self.apply(own()?), |command| self.launch(command))
    }

    /// Adds these flags to `launch`, and lets Ctrl-C end its waits.
    pub(crate) fn apply(&self, mut launch: Launch) -> Result<Launch, Failure> {
        interrupt::watch()?;
        for (name, value) in &self.options {
            launch = launch.option(name, value);
        }
        if let Some(dir) = &self.dir {
            if !dir.is_dir() {
                return Err(anyhow::anyhow!("--dir: {} is not a directory", dir.display()))
                    .bad_input();
            }
            launch = launch.dir(dir);
        }
        files::claim(|claims| launch.files().iter().try_for_each(|file| claims.engine(file)))?;
        if let Some(log) = self.log()? {
            launch = launch.log(log);
        }
        Ok(launch.stop_when(interrupt::requested))
    }

    /// The flags that make another command start the engine in the same way.
    pub(crate) fn flags(&self) -> Vec<String> {
        let options =
            self.options.iter().map(|(name, value)| ("--option", format!("{name}={value}")));
        let dir = self.dir.iter().map(|dir| ("--dir", dir.display().to_string()));
        options.chain(dir).flat_map(|(flag, value)| [flag.to_owned(), value]).collect()
    }

    fn log(&self) -> Result<Option<Log>, Failure> {
        if let (Some(path), None) = (&self.log, self.open_log.get()) {
            files::output("--log", Some(path), LOG)?;
            let log = Log::create(path).with_context(|| format!("cannot write {}", path.display()));
            let _ = self.open_log.set(log.cannot_run()?);
        }
        Ok(self.open_log.get().cloned())
    }
}

/// The flags that make a command start an engine in this way.
pub(crate) fn flags(launch: &Launch) -> Vec<String> {
    let (options, dir) = (launch.options().to_vec(), launch.directory().map(PathBuf::from));
    let flags = EngineFlags { options, dir, log: None, open_log: OnceLock::new() }.flags();
    [vec!["--engine".to_owned(), launch.to_string()], flags].concat()
}

/// Our own engine. This program holds it too, so there is no second file to find.
pub(crate) fn own() -> Result<Launch, Failure> {
    let program = std::env::current_exe().context("cannot find this program's own file");
    Ok(Launch::new(program.cannot_run()?).args(["engine"]).label("plyforge-engine"))
}

/// Blames the user for a bad command line or option, and the engine for the rest.
pub(crate) fn failure(error: plyforge_uci::Error) -> Failure {
    match error.kind() {
        _ if error.is_bad_input() => Failure::BadInput(error.into()),
        ErrorKind::Interrupted => interrupt::failure(),
        _ => Failure::CannotRun(error.into()),
    }
}

pub(crate) fn parse_option(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => {
            Ok((name.trim().to_owned(), value.trim().to_owned()))
        }
        _ => Err("write NAME=VALUE, such as Hash=64; a button has nothing after the ="),
    }
}
