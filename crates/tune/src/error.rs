//! What goes wrong with a tune.

use std::io;
use std::path::PathBuf;

/// Why a tune did not begin, or did not run to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] plyforge_io::Error),
    /// The parameters are bad. Each line of the text names a place and a cause.
    #[error("{0}")]
    Parameters(String),
    /// The flags make no tune.
    #[error("{0}")]
    Flags(String),
    /// The engine, the book or the games went wrong.
    #[error(transparent)]
    Match(#[from] plyforge_tournament::Error),
    /// The tune cannot go on from this file, for this reason.
    #[error("cannot resume from {}: {}", .0.display(), .1)]
    Resume(PathBuf, String),
    /// The earlier games were played under other conditions.
    #[error(
        "the {aspect} have changed; restore them, or start a new tune\n  saved: {saved}\n  \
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
    /// The journal could not be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

impl Error {
    /// Whether it lies in what the user gave, and not in the engine or the system.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Match(cause) => cause.is_bad_input(),
            Self::Write(..) => false,
            _ => true,
        }
    }
}
