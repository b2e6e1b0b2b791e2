//! What goes wrong with a match.

use std::io;
use std::path::{Path, PathBuf};

use plyforge_uci::{Change, ErrorKind, printable};

/// Why a match did not begin, or did not run to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The flags make no match.
    #[error("{0}")]
    Flags(String),
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] plyforge_io::Error),
    /// The book is bad. Each line of the text names the file, a place and a cause.
    #[error("{0}")]
    Book(String),
    /// The tablebases cannot be opened, or one is damaged.
    #[error("-tb: {0}")]
    Tablebase(plyforge_tablebase::Error),
    /// There is no saved match, or there are several.
    #[error("{0}")]
    WhichMatch(String),
    /// The match cannot go on from this file.
    #[error("cannot resume from {}: {}", .0.display(), .1)]
    Resume(PathBuf, ResumeError),
    /// The match would be saved over this file, which is no saved match.
    #[error("cannot save the match to {}: that is some other file; name a new one", .0.display())]
    NotAJournal(PathBuf),
    /// The match would be saved over one that is being played.
    #[error("another match is being saved in {}", .0.display())]
    Busy(PathBuf),
    /// A file could not be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// The engine with this name did not start or take its options, or could not be logged.
    #[error("engine {}: {}", printable(.0), .1)]
    Engine(String, plyforge_uci::Error),
    /// The engine with this name lacks this option, as do all the others. It has those of the list.
    #[error("engine {} has no option `{}`; it declares {}", printable(.0), printable(.1), .2)]
    NoSuchOption(String, String, String),
    /// The engine with this name is not the one that played the earlier games.
    #[error(
        "engine {} is not the one that played the earlier games: {}; restore it to go on, or \
         start a new match without --resume",
        printable(.0), .1
    )]
    EngineChanged(String, Change),
    /// The engine with this name crashed, hung or flooded in this game, and the match does not
    /// recover.
    #[error("engine {} failed in game {}; with -recover it would be restarted", printable(.0), .1)]
    Fault(String, u64),
    /// A strict match met a warning.
    #[error("-strict ends the match at its first warning")]
    Strict,
    /// The caller asked it to stop.
    #[error("interrupted before the end")]
    Interrupted,
    /// The system gave no more threads.
    #[error("cannot start a thread for each game: {0}; lower the concurrency")]
    Thread(io::Error),
}

/// Why a match cannot go on from a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ResumeError {
    /// It cannot be opened.
    #[error("{0}")]
    Open(io::Error),
    /// There is none.
    #[error("there is no such file")]
    Missing,
    /// Its match is still running.
    #[error("it is being played")]
    Running,
    /// It is something else.
    #[error("it is not a match saved by Plyforge; other runners' files cannot be resumed")]
    Foreign,
    /// It was written in this later version of the format.
    #[error("it is in version {0} of the format, and this Plyforge reads up to 2: upgrade it")]
    Newer(u64),
    /// It is a saved match, but cannot be read.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// Its games were played under other conditions.
    #[error(
        "the {aspect} have changed; restore them, or start a new match\n  saved: {saved}\n  \
         now:   {now}"
    )]
    Changed {
        /// What differs, such as `limits`.
        aspect: &'static str,
        /// As it was.
        saved: String,
        /// As it is.
        now: String,
    },
}

/// What a user would want to know before waiting for the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// A fact.
    Note(String),
    /// A reason for doubt.
    Warning(String),
}

impl Error {
    /// Whether it lies in what the user gave, and not in the engines or the system.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Engine(_, cause) => cause.is_bad_input(),
            Self::Busy(_) | Self::Write(..) | Self::Interrupted | Self::Thread(_) => false,
            _ => !self.is_fault(),
        }
    }

    /// Whether the match found an engine at fault, and stopped for that.
    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Fault(..) | Self::Strict)
    }

    pub(crate) fn of_engine(name: &str, error: plyforge_uci::Error) -> Self {
        match error.kind() {
            ErrorKind::Interrupted => Self::Interrupted,
            ErrorKind::Changed(change) => Self::EngineChanged(name.to_owned(), change.clone()),
            _ => Self::Engine(name.to_owned(), error),
        }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Write(path.to_owned(), error)
    }
}
