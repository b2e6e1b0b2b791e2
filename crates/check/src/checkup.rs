//! What a run finds.

use std::fmt;
use std::time::Duration;

use plyforge_movegen::Move;
use plyforge_uci::Root;

/// The result of a run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checkup {
    /// The engine's name, or its command line if it gave none.
    pub engine: String,
    /// Every check that was asked for, by area.
    pub checks: Vec<CheckResult>,
    /// How long it took.
    pub time: Duration,
    /// What ended it early. The checks that were left are skipped.
    pub error: Option<Error>,
}

/// How one check went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckResult {
    /// Its name, such as `stop-at-once`.
    pub id: &'static str,
    /// Its area.
    pub area: Area,
    /// What it asks of an engine, as a sentence.
    pub requirement: &'static str,
    /// Its verdict.
    pub status: Status,
    /// What it measured, or why it was skipped. It may be empty.
    pub note: String,
    /// Why it fails or warns.
    pub findings: Vec<Finding>,
    /// How long it took.
    pub time: Duration,
}

/// A fault, and how to see it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Whether it fails its check.
    pub severity: Severity,
    /// What the engine did, in sentences.
    pub explanation: String,
    /// The position, if the fault is in a search of one.
    pub root: Option<Root>,
    /// The move that the engine chose, if that is the fault.
    pub played: Option<Move>,
    /// A move that would have been right.
    pub right: Option<Move>,
    /// The lines that show it, for a new process.
    pub commands: Vec<String>,
    /// The last lines that the engine printed.
    pub printed: Vec<String>,
    /// How often new processes showed it, if that was counted.
    pub rate: Option<Rate>,
}

/// How often a fault showed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rate {
    /// The tries that showed it.
    pub seen: u32,
    /// All tries, each on a new process.
    pub tries: u32,
}

/// A group of checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    /// The commands and replies of UCI.
    Protocol,
    /// What ends or narrows a search.
    Limits,
    /// Moving in time.
    Clock,
    /// Draws, mates and their scores.
    Rules,
    /// The moves that a search gives.
    Legality,
    /// Hash keys.
    Keys,
    /// Move generation, by perft.
    Movegen,
}

/// The verdict of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It ran, and found nothing.
    Pass,
    /// It found something unusual.
    Warn,
    /// It found a fault.
    Fail,
    /// It did not run, or could not tell.
    Skipped,
}

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It is only unusual.
    Warn,
    /// It breaks the protocol or the Laws, or would lose a game.
    Fail,
}

/// Why an engine cannot be checked any further.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It does not start or shake hands, or the run was interrupted.
    #[error(transparent)]
    Engine(#[from] plyforge_uci::Error),
    /// Chess960 was asked for, and it has no such option.
    #[error("{0} declares no UCI_Chess960 option, so it cannot be checked in Chess960")]
    NoChess960(String),
}

impl Checkup {
    /// The findings of all checks.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.checks.iter().flat_map(|check| &check.findings)
    }

    /// The worst verdict of any check. A run that ended early, or judged nothing, has not passed.
    pub fn status(&self) -> Status {
        let worst =
            [Status::Fail, Status::Warn, Status::Pass].into_iter().find(|&it| self.count(it) > 0);
        worst.filter(|&it| it == Status::Fail || self.error.is_none()).unwrap_or(Status::Skipped)
    }

    /// How many checks have this status.
    pub fn count(&self, status: Status) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

impl Finding {
    pub(crate) fn new(severity: Severity, explanation: String, commands: Vec<String>) -> Self {
        let (root, played, right, printed, rate) = (None, None, None, Vec::new(), None);
        Self { severity, explanation, root, played, right, commands, printed, rate }
    }
}

impl Area {
    /// Its name in flags and reports.
    pub const fn name(self) -> &'static str {
        ["protocol", "limits", "clock", "rules", "legality", "keys", "movegen"][self as usize]
    }
}

impl Status {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Pass, Self::Warn, Self::Fail, Self::Skipped];

    /// Its name in reports.
    pub const fn name(self) -> &'static str {
        ["pass", "warn", "fail", "skipped"][self as usize]
    }
}

impl From<Severity> for Status {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Warn => Self::Warn,
            Severity::Fail => Self::Fail,
        }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { seen: 0, tries } => write!(f, "once, but not in {tries} more tries"),
            Self { seen, tries } => write!(f, "in {seen} of {tries} new processes"),
        }
    }
}
