//! What comes of asking for a count.

use std::fmt::Display;

use plyforge_movegen::UciMove;

use crate::{ErrorKind, Evidence};

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

/// A count, or what came in its place.
pub type Answer = Result<Count, Failure>;

/// What a generator counted.
#[derive(Debug, PartialEq, Eq)]
pub struct Count {
    /// The leaves in all.
    pub total: u128,
    /// Each move with its count, unless it gave only the total.
    pub moves: Option<Vec<(UciMove, u128)>>,
}

/// What a generator did in place of counting.
#[derive(Clone, Debug)]
pub struct Failure {
    /// Its sort.
    pub kind: FailureKind,
    /// A predicate, such as `exited with code 1`.
    pub what: String,
    /// What was last sent and heard.
    pub evidence: Evidence,
}

/// The ways of giving no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FailureKind {
    /// The process ended.
    Crash,
    /// No answer came.
    Hang,
    /// The answer cannot be read.
    Malformed,
}

/// Why a generator cannot be asked, or asked any further.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The program did not start, has gone, floods its output, or was interrupted.
    #[error(transparent)]
    Program(#[from] crate::Error),
    /// It runs, but gives no answer that can be used.
    #[error("`{program}` {problem}{evidence}\n  {advice}")]
    #[non_exhaustive]
    Unusable {
        /// Its command line.
        program: String,
        /// What is wrong with it.
        problem: String,
        /// What it was asked and what it printed, each line after a line break.
        evidence: String,
        /// The way out.
        advice: &'static str,
        /// See [`Error::lacks_perft`].
        lacks_perft: bool,
    },
}

impl Error {
    /// Whether the program is a UCI engine that merely has no perft command.
    pub fn lacks_perft(&self) -> bool {
        matches!(self, Self::Unusable { lacks_perft: true, .. })
    }
}

impl Failure {
    /// The failure that `error` is, unless it is not the program's doing.
    pub(super) fn of(error: crate::Error) -> Result<Self, crate::Error> {
        let kind = match error.kind() {
            ErrorKind::Exited(_) => FailureKind::Crash,
            ErrorKind::Timeout => FailureKind::Hang,
            ErrorKind::Flood(_) => FailureKind::Malformed,
            _ => return Err(error),
        };
        Ok(Self { kind, what: error.kind().to_string(), evidence: error.evidence().clone() })
    }

    pub(super) fn malformed(what: impl Display, evidence: Evidence) -> Self {
        Self { kind: FailureKind::Malformed, what: what.to_string(), evidence }
    }
}
