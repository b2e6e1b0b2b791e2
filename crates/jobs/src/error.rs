use std::io;
use std::path::{Path, PathBuf};

use plyforge_uci::{Change, ErrorKind, perft};

use crate::Damage;

/// The most units that a job may have.
pub const MAX_UNITS: usize = 1_000_000;

/// Why a job could not be made, read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder holds a job already, or what is left of one.
    #[error("{} exists, and a job is never overwritten; choose another folder", .0.display())]
    Exists(PathBuf),
    /// The folder has no manifest.
    #[error("{} holds no job; make one with `plyforge job new`", .0.display())]
    NoJob(PathBuf),
    /// The manifest or the list of units cannot be trusted.
    #[error("{} {damage}{}", file.display(), damage.way_out())]
    Damaged {
        /// The file.
        file: PathBuf,
        /// What is wrong with it.
        damage: Damage,
    },
    /// The work cannot be cut as was asked, for this reason.
    #[error("{0}")]
    Split(String),
    /// The work was cut into more than [`MAX_UNITS`].
    #[error("{0} units are above the limit of {MAX_UNITS}; make fewer, larger ones")]
    TooManyUnits(usize),
    /// A unit was asked for that the job does not have.
    #[error("there is no unit {unit}: the job's {units} units are numbered from 0")]
    NoUnit {
        /// Its number.
        unit: usize,
        /// How many there are.
        units: usize,
    },
    /// An engine or a book is not what it was when the job was made.
    #[error("{0} since the job was made; restore it, or make a new job with `plyforge job new`")]
    Changed(Change),
    /// Another run holds the folder.
    #[error("another run is at work on {}; `plyforge job status` shows how far it is", .0.display())]
    Busy(PathBuf),
    /// A file or a folder could not be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// `read` or `write`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The job's folder refused a result, which is safe elsewhere.
    #[error(
        "{cause}\nNo finished unit is lost: the last are in {}, and the next run takes them in.",
        spare.display()
    )]
    Spared {
        /// Where it is.
        spare: PathBuf,
        /// Why it is not in the job's folder.
        cause: Box<Error>,
    },
    /// This program of Slurm's is not on the path.
    #[error("{0} was not found: use a machine that submits Slurm jobs, or leave out --slurm")]
    NoSlurm(&'static str),
    /// A program of Slurm's failed.
    #[error("{program} failed: {message}")]
    Slurm {
        /// Its name.
        program: &'static str,
        /// What it said.
        message: String,
    },
    /// `sbatch` refused an array because the user may not queue so many tasks.
    #[error("sbatch failed: {0}")]
    QueueLimit(String),
    /// An option for `sbatch` cannot be honoured, for the reason that follows it.
    #[error("sbatch cannot be given {0}: {1}")]
    SbatchOption(String, &'static str),
    /// A unit's task kept failing.
    #[error("unit {unit} failed on Slurm in every try ({tries}); {log}")]
    GaveUp {
        /// The first such unit.
        unit: usize,
        /// How often it was submitted in vain.
        tries: u32,
        /// Where its last log is, and how that ends.
        log: String,
    },
    /// An audit has no second back end to turn to.
    #[error("an audit needs a back end other than {0}, and this CPU runs no other")]
    NoOtherBackend(String),
    /// A match could not be played.
    #[error(transparent)]
    Match(plyforge_tournament::Error),
    /// A tune could not be played.
    #[error(transparent)]
    Tune(plyforge_tune::Error),
    /// An engine could not be asked to count.
    #[error(transparent)]
    Engine(perft::Error),
    /// A count failed.
    #[error(transparent)]
    Count(plyforge_perft::Error),
    /// The work failed in a way of its own.
    #[error(transparent)]
    Work(Box<dyn std::error::Error + Send + Sync>),
    /// The caller asked to stop.
    #[error("interrupted before the end")]
    Stopped,
}

impl Error {
    /// Wraps an error of the work's own.
    pub fn work(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Work(error.into())
    }

    /// Whether it lies in what the user gave, and not in the engines or the system.
    pub fn is_bad_input(&self) -> bool {
        use Error::{Changed, Damaged, Exists, NoJob, NoUnit, SbatchOption, Split, TooManyUnits};
        use plyforge_perft::Error::{Allocation, OutOfMemory};
        match self {
            Self::Count(error) => !matches!(error, Allocation { .. } | OutOfMemory { .. }),
            Self::Match(error) => error.is_bad_input(),
            Self::Tune(error) => error.is_bad_input(),
            Self::Engine(perft::Error::Program(error)) => error.is_bad_input(),
            Changed(_) | Exists(_) | NoJob(_) | Damaged { .. } | NoUnit { .. } => true,
            Split(_) | TooManyUnits(_) | SbatchOption(..) => true,
            _ => false,
        }
    }

    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { action: "read", path: path.to_owned(), cause }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { action: "write", path: path.to_owned(), cause }
    }

    pub(crate) fn damaged(file: PathBuf) -> impl FnOnce(Damage) -> Self {
        |damage| Self::Damaged { file, damage }
    }
}

impl From<plyforge_perft::Error> for Error {
    fn from(error: plyforge_perft::Error) -> Self {
        match error {
            plyforge_perft::Error::Stopped => Self::Stopped,
            _ => Self::Count(error),
        }
    }
}

impl From<plyforge_tournament::Error> for Error {
    fn from(error: plyforge_tournament::Error) -> Self {
        match error {
            plyforge_tournament::Error::Interrupted => Self::Stopped,
            plyforge_tournament::Error::EngineChanged(_, change) => Self::Changed(change),
            _ => Self::Match(error),
        }
    }
}

impl From<plyforge_tune::Error> for Error {
    fn from(error: plyforge_tune::Error) -> Self {
        match error {
            plyforge_tune::Error::Match(error) => error.into(),
            _ => Self::Tune(error),
        }
    }
}

impl From<perft::Error> for Error {
    fn from(error: perft::Error) -> Self {
        let perft::Error::Program(cause) = &error else { return Self::Engine(error) };
        match cause.kind() {
            ErrorKind::Interrupted => Self::Stopped,
            ErrorKind::Changed(change) => Self::Changed(change.clone()),
            _ => Self::Engine(error),
        }
    }
}
