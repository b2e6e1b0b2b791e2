//! From BASE and NEW to two engines, by way of a build if they are revisions.

use std::path::{Component, Path, PathBuf};

use anyhow::anyhow;
use plyforge_revision::{Repository, Revision, Worktree};
use plyforge_speed::Pair;
use plyforge_uci::Launch;

use crate::exit::{Blame, Failure};
use crate::interrupt;
use crate::options::engine::EngineFlags;
use crate::options::workload::revision_failure;
use crate::report::output;
use crate::report::progress::Progress;

#[derive(Debug, clap::Args)]
pub(super) struct Builds {
    /// Take BASE and NEW as git revisions, and build each with this in a temporary worktree
    #[arg(long, value_name = "CMD", requires = "binary", value_parser = Words::parse)]
    build: Option<Words>,

    /// The engine that the build makes, from this folder
    #[arg(long, value_name = "PATH", requires = "build", value_parser = relative_path)]
    binary: Option<PathBuf>,

    /// Copy a file or folder that git ignores into both worktrees; networks need no flag
    #[arg(long, value_name = "PATH", requires = "build", value_parser = relative_path)]
    copy: Vec<PathBuf>,
}

/// A program and its arguments.
#[derive(Clone, Debug)]
struct Words(Vec<String>);

impl Builds {
    /// The engines, and the worktrees in which they were built, if they were.
    pub(super) fn launches(
        &self,
        names: Pair<&str>,
        flags: &EngineFlags,
    ) -> Result<(Pair<Launch>, Vec<Worktree>), Failure> {
        let (Some(command), Some(binary)) = (&self.build, &self.binary) else {
            return Ok((names.try_map(|command| existing_engine(command, flags))?, Vec::new()));
        };
        // Checks the flags, and from here on Ctrl-C unwinds and removes the worktrees.
        let _ = flags.apply(Launch::new(binary))?;
        if let Some(missing) = self.copy.iter().find(|path| !path.exists()) {
            return Err(anyhow!("--copy: there is no {}", missing.display())).bad_input();
        }
        let repository = Repository::around(Path::new(".")).map_err(revision_failure)?;
        let revisions =
            names.try_map(|name| repository.revision(name)).map_err(revision_failure)?;
        if revisions.base == revisions.new {
            output::warn("BASE and NEW are the same revision");
        }

        let mut worktrees = Vec::new();
        let launches = names.zip(revisions).try_map(|(name, revision)| {
            let worktree = self.check_out(&repository, name, &revision, binary)?;
            let launch = Launch::new(build(&worktree, name, command, binary)?);
            let launch = flags.apply(launch.dir(worktree.folder()));
            worktrees.push(worktree);
            launch
        })?;
        Ok((launches, worktrees))
    }

    fn check_out(
        &self,
        repository: &Repository,
        name: &str,
        revision: &Revision,
        binary: &Path,
    ) -> Result<Worktree, Failure> {
        let _spinner = Progress::spinner(&format!("checking out {name}"));
        let worktree = repository.check_out(revision).map_err(revision_failure)?;
        for path in worktree.missing_submodules() {
            output::warn(format_args!(
                "`{name}` is built without its submodule {}, whose commit is not here and could \
                 not be fetched; run `git submodule update --init --recursive`, and `git fetch` \
                 in the submodule",
                path.display()
            ));
        }
        self.copy.iter().try_for_each(|path| worktree.copy(path)).map_err(revision_failure)?;
        for path in worktree.copy_networks(binary).map_err(revision_failure)? {
            output::note(format_args!("`{name}` gets a copy of the untracked {}", path.display()));
        }
        Ok(worktree)
    }
}

impl Words {
    fn parse(text: &str) -> Result<Self, &'static str> {
        const OPERATORS: [&str; 7] = ["&&", "||", "|", ";", ">", ">>", "2>&1"];
        let whole_path = Path::new(text).is_file().then(|| vec![text.to_owned()]);
        let words = whole_path.or_else(|| shlex::split(text)).ok_or("a quote is not closed")?;
        match words.first().ok_or("the command is empty")? {
            first if first.contains('=') => Err("no shell runs it; put `env` before the variables"),
            _ if words.iter().any(|word| OPERATORS.contains(&word.as_str())) => {
                Err("no shell runs it; write \"sh -c '...'\" to have one")
            }
            _ => Ok(Self(words)),
        }
    }
}

fn existing_engine(command: &str, flags: &EngineFlags) -> Result<Launch, Failure> {
    let launch = flags.launch(command)?;
    // On Windows the system adds the `.exe` that we did not find.
    if cfg!(unix) && launch.executable().is_none() {
        let advice = "check the path or, if it is a git revision, add --build and --binary";
        let program = launch.program().display();
        return Err(anyhow!("there is no program `{program}`; {advice}")).cannot_run();
    }
    Ok(launch)
}

fn build(
    worktree: &Worktree,
    name: &str,
    command: &Words,
    binary: &Path,
) -> Result<PathBuf, Failure> {
    let spinner = Progress::spinner(&format!("building {name}"));
    let built =
        worktree.build(&command.0, binary, interrupt::requested, |line| spinner.message(line));
    match built {
        _ if interrupt::requested() => Err(interrupt::failure()),
        Ok(binary) => Ok(binary),
        Err(error) => Err(anyhow!(
            "`{name}`: {error}\nIt was built in a new worktree; if it needs a file that git \
             ignores, add --copy PATH."
        ))
        .cannot_run(),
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
