//! A fault as it is reported.

use std::fmt;
use std::time::Duration;

use plyforge_movegen::{Move, UciMove};
use plyforge_perft::{Counter, MAX_DEPTH};
use plyforge_suite::Case;
use plyforge_uci::Evidence;
use plyforge_uci::perft::{FailureKind, Query};

use crate::error::Result;
use crate::rule::Rule;

/// A saved case goes a ply deeper than it must if its count stays below this.
const SMALL_COUNT: u128 = 20_000;

/// A fault, in the smallest case that was found to show it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// How it shows.
    pub kind: Kind,
    /// The rule that it breaks.
    pub rule: Rule,
    /// What is wrong and why, in sentences.
    pub explanation: String,
    /// The questions that the same process must have been asked first.
    pub before: Vec<Query>,
    /// The question that gets the wrong answer, or does the damage.
    pub query: Query,
    /// The question at which that damage shows, if the answer itself still comes.
    pub after: Option<Query>,
    /// The right count.
    pub expected: u128,
    /// The generator's count, if it gave one.
    pub actual: Option<u128>,
    /// The legal moves that it lacks.
    pub missing: Vec<Move>,
    /// The illegal moves that it lists.
    pub extra: Vec<UciMove>,
    /// The moves that it lists more than once.
    pub duplicated: Vec<Move>,
    /// The moves whose counts are wrong.
    pub miscounted: Vec<Move>,
    /// The lines that show it, for a new process; for a script, its command lines.
    pub commands: Vec<String>,
    /// What it printed, if that was no proper answer.
    pub evidence: Option<Evidence>,
    /// The question in which it first showed.
    pub origin: Query,
    /// How many wrong answers were put down to it.
    pub sightings: u64,
    /// How far into the run it was reported.
    pub time: Duration,
}

/// How a fault shows. As text, it is its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A wrong move list.
    Moves,
    /// Wrong only after moves were made or unmade.
    State,
    /// The process ended.
    Crash,
    /// No answer came.
    Hang,
    /// A move was not applied, or an answer was malformed.
    Protocol,
}

impl Finding {
    /// The same questions as a case of a suite. It goes a ply deeper where that is cheap, since a
    /// missing and an extra move cancel out in a total.
    pub(crate) fn to_case(&self, counter: &Counter) -> Result<Case> {
        let Query { start, moves, depth } = self.after.as_ref().unwrap_or(&self.query);
        let mut case = Case::after(*start, moves.clone());
        case.before =
            self.before.iter().chain(self.after.as_ref().map(|_| &self.query)).cloned().collect();
        for deeper in *depth..=MAX_DEPTH.min(depth + 1) {
            let nodes = counter.count(&case.position, deeper)?;
            if deeper == *depth || nodes <= SMALL_COUNT {
                case = case.with_count(deeper, nodes);
            }
        }
        case.name = Some(format!("{}: {}", self.kind, self.rule));
        case.tags = vec![self.kind.to_string(), self.rule.to_string()];
        case.note = Some(self.explanation.clone());
        Ok(case)
    }
}

impl From<FailureKind> for Kind {
    fn from(failure: FailureKind) -> Self {
        match failure {
            FailureKind::Crash => Self::Crash,
            FailureKind::Hang => Self::Hang,
            FailureKind::Malformed => Self::Protocol,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Moves => "moves",
            Self::State => "state",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Protocol => "protocol",
        })
    }
}
