//! `plyforge job`. What each kind of job means is beside its plain command, in a `job` module.

mod kind;
mod new;
mod run;
mod slurm;
mod status;
mod watch;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use plyforge_jobs::perft::Perft;
use plyforge_jobs::suite::Suites;
use plyforge_jobs::{Error, Folder, Job, Work};

pub(super) use self::kind::{Draft, Kind, defaults, flags_of, stored};
pub(super) use self::status::Status;
use crate::commands::matches::job::Games;
use crate::exit::{Blame, Failure, Outcome};
use crate::interrupt;
use crate::options::counting;

/// Run a long count, suite or match in units: resumable here, or spread over Slurm
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge job new deep perft 10
  plyforge job run deep
  plyforge job run deep --slurm --partition long --time 2:00:00
  plyforge job status deep")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    New(Box<new::Args>),
    #[command(flatten)]
    On(Visit),
}

/// What can be done to a job that exists.
#[derive(Debug, clap::Subcommand)]
enum Visit {
    Run(Box<run::Args>),
    Status(status::Args),
    Task(run::TaskArgs),
}

pub(crate) fn run(args: Args) -> Outcome {
    match args.action {
        Action::New(args) => new::run(*args),
        Action::On(visit) => visit.run(),
    }
}

impl Visit {
    fn run(&self) -> Outcome {
        let folder = folder(match self {
            Self::Run(args) => &args.dir,
            Self::Status(args) => &args.dir,
            Self::Task(args) => &args.dir,
        })?;
        match folder.kind().map_err(failure)?.as_str() {
            Perft::KIND => self.run_on::<Perft>(folder),
            Suites::KIND => self.run_on::<Suites>(folder),
            Games::KIND => self.run_on::<Games>(folder),
            kind => Err(anyhow!("a {kind} job needs the Plyforge that made it")).bad_input(),
        }
    }

    fn run_on<K: Kind>(&self, folder: Folder) -> Outcome {
        let job = Job::<K>::open(folder).map_err(failure)?;
        match self {
            Self::Run(args) => run::run(args, &job),
            Self::Status(args) => status::run(args, &job),
            Self::Task(args) => run::task(args, &job),
        }
    }
}

/// The spare folder is under the user's home, which a cluster's nodes share as a rule.
fn folder(path: &Path) -> Result<Folder, Failure> {
    let state = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let state = state.or_else(|| Some(env::home_dir()?.join(".local/state")));
    Ok(Folder::new(path).bad_input()?.with_spare(state.map(|state| state.join("plyforge"))))
}

/// The exit code that a job's error deserves.
pub(super) fn failure(error: Error) -> Failure {
    match error {
        Error::Stopped => interrupt::failure(),
        Error::Count(error) => counting::failure(error),
        Error::Work(error) => match error.downcast::<Blamed>() {
            Ok(blamed) => blamed.0,
            Err(error) => Failure::CannotRun(anyhow!(error)),
        },
        Error::Changed(_)
        | Error::Exists(_)
        | Error::NoJob(_)
        | Error::Damaged { .. }
        | Error::Split(_)
        | Error::SbatchOption(..)
        | Error::TooManyUnits(_)
        | Error::NoUnit { .. } => Failure::BadInput(error.into()),
        _ => Failure::CannotRun(error.into()),
    }
}

/// Carries a failure through a job, for [`failure`] to give back as it was.
pub(super) fn blamed(failure: Failure) -> Error {
    Error::work(Blamed(failure))
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?}")]
struct Blamed(Failure);
