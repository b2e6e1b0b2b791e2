//! The flags that turn git revisions into engines.

use std::path::{Component, Path, PathBuf};

use anyhow::anyhow;
use plyforge_revision::{Builder, Built, Cache, Error, Event, Repository, Revision};
use plyforge_uci::Launch;

use crate::exit::{Blame, Failure};
use crate::interrupt;
use crate::report::progress::Progress;
use crate::report::{files, output};

/// The endings of neural networks' files, which are often too large to commit.
const NETWORKS: &[&str] = &["nnue", "nn", "net", "network", "bin", "weights", "onnx", "pb.gz"];

#[derive(Debug, clap::Args)]
pub(crate) struct BuildFlags {
    /// Take the engines as git revisions, and build each with this in a worktree of its own
    #[arg(long, value_name = "CMD", requires = "binary", value_parser = Words::parse)]
    build: Option<Words>,

    /// Run the build in this subfolder, such as src
    #[arg(long, value_name = "DIR", requires = "build", value_parser = relative_path)]
    build_dir: Option<PathBuf>,

    /// The engine that the build makes, from the folder in which it runs
    #[arg(long, value_name = "PATH", requires = "build", value_parser = relative_path)]
    binary: Option<PathBuf>,

    /// Copy a file or folder that git ignores into each worktree; networks need no flag
    #[arg(long, value_name = "PATH", requires = "build", value_parser = relative_path)]
    copy: Vec<PathBuf>,

    /// The most MiB of builds to keep for later runs; 0 uses no cache
    #[arg(long, value_name = "MIB", default_value_t = 2048)]
    build_cache: u32,
}

/// A program and its arguments.
#[derive(Clone, Debug)]
struct Words(Vec<String>);

impl BuildFlags {
    /// How to build the repository around this folder, if the engines are revisions.
    pub(crate) fn builder(&self) -> Result<Option<Builder>, Failure> {
        let (Some(Words(command)), Some(binary)) = (&self.build, &self.binary) else {
            return Ok(None);
        };
        // From here on, Ctrl-C unwinds and removes the worktrees.
        interrupt::watch()?;
        if let Some(missing) = self.copy.iter().find(|path| !path.exists()) {
            return Err(anyhow!("--copy: there is no {}", missing.display())).bad_input();
        }
        files::inputs(&self.copy)?;
        let repository = Repository::around(Path::new(".")).map_err(failure)?;
        let mut builder = Builder::new(repository, command.clone(), binary);
        (builder.copies, builder.copied_endings) = (self.copy.clone(), NETWORKS);
        builder.subfolder = self.build_dir.clone().unwrap_or_default();
        (builder.cache, builder.should_stop) = (self.cache(), interrupt::requested);
        Ok(Some(builder))
    }

    fn cache(&self) -> Option<Cache> {
        let folder = Cache::usual_folder().filter(|_| self.build_cache > 0)?;
        let cache = Cache::new(&folder, u64::from(self.build_cache) << 20);
        let note = |error| output::note(format_args!("no cache in {}: {error}", folder.display()));
        cache.map_err(note).ok()
    }
}

/// Builds the revision that the user calls `name`, and shows how that goes.
pub(crate) fn build(builder: &Builder, name: &str, revision: &Revision) -> Result<Built, Failure> {
    let spinner = Progress::spinner(&format!("building {name}"));
    let built = builder.build(revision, |event| match event {
        Event::Printed(line) => spinner.message(line),
        Event::Cached => output::note(format_args!("the build of `{name}` is from the cache")),
        Event::Copied(path) => {
            output::note(format_args!("`{name}` gets a copy of the untracked {}", path.display()));
        }
        Event::MissingSubmodule(path) => warn_of_submodule(name, path),
    });
    built.map_err(|error| match error {
        _ if error.is_broken_build() => Failure::CannotRun(anyhow!(
            "`{name}`: {error}\nIt was built in a new worktree. If it runs in a subfolder, add \
             --build-dir DIR; if it needs a file that git ignores, add --copy PATH."
        )),
        _ => failure(error),
    })
}

pub(crate) fn warn_of_submodule(name: &str, path: &Path) {
    output::warn(format_args!(
        "`{name}` is built without its submodule {}, whose commit is not here and could not \
         be fetched; run `git submodule update --init --recursive`, and `git fetch` in the \
         submodule",
        path.display()
    ));
}

/// How to start what was built. It runs in its worktree's copy of this folder.
pub(crate) fn launch(built: &Built) -> Launch {
    Launch::new(&built.binary).dir(&built.folder)
}

/// The exit code that a failure of git or of a build deserves.
pub(crate) fn failure(error: Error) -> Failure {
    match error {
        _ if interrupt::requested() => interrupt::failure(),
        Error::NoRepository(_) | Error::Unknown { .. } | Error::ShortRange(_) => {
            Failure::BadInput(error.into())
        }
        _ => Failure::CannotRun(error.into()),
    }
}

impl Words {
    fn parse(text: &str) -> Result<Self, &'static str> {
        const OPERATORS: [&str; 7] = ["&&", "||", "|", ";", ">", ">>", "2>&1"];
        let words = plyforge_system::command_words(text).ok_or("a quote is not closed")?;
        match words.first().ok_or("the command is empty")? {
            first if first.contains('=') => Err("no shell runs it; put `env` before the variables"),
            _ if words.iter().any(|word| OPERATORS.contains(&word.as_str())) => {
                Err("no shell runs it; write \"sh -c '...'\" to have one")
            }
            _ => Ok(Self(words)),
        }
    }
}

/// A path that means the same in each worktree, and cannot lead out of it.
fn relative_path(text: &str) -> Result<PathBuf, &'static str> {
    let goes_down = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    let path = PathBuf::from(text);
    if text.is_empty() || !path.components().all(goes_down) {
        return Err("give a path below this folder, since each revision has its own copy of it");
    }
    Ok(path)
}
