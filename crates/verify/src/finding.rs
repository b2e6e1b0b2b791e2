use std::fmt;
use std::time::Duration;

use plyforge_movegen::{Move, UciMove};
use plyforge_perft::{Counter, Settings};
use plyforge_suite::{Case, Suite};
use plyforge_uci::Evidence;
use plyforge_uci::perft::FailureKind;

use crate::{Query, Reach, Rule, RunError};

/// A saved case goes a ply deeper than it must while its count stays below this.
const SMALL_COUNT: u128 = 20_000;
/// It goes as deep as it must while its count stays below this.
const LARGE_COUNT: u128 = 20_000_000;

/// What a run found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// One for each kind and rule, in the order in which they were found.
    pub findings: Vec<Finding>,
    /// The positions that were asked about, not counting those for descending and shrinking.
    pub positions: u64,
    /// The leaves of all the counts that were asked for.
    pub nodes: u128,
    /// How much of each family of classes those positions reached.
    pub coverage: Vec<Reach>,
    /// For one position: the greatest depth that was checked in full.
    pub depth: Option<u32>,
    /// The suites' positions that were left out because no game reaches them.
    pub implausible: usize,
    /// The suites' positions for which there was no time.
    pub unasked: usize,
    /// How long it took.
    pub time: Duration,
    /// What ended it early, such as an interruption.
    pub error: Option<RunError>,
}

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
    /// The question that gets the wrong answer.
    pub query: Query,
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

impl Report {
    /// The classes that were reached, and all that there are.
    pub fn classes(&self) -> (usize, usize) {
        let families = self.coverage.iter();
        families.fold((0, 0), |(reached, total), family| {
            (reached + family.reached, total + family.total)
        })
    }

    /// The findings as a suite, with the right counts.
    pub fn to_suite(&self, name: &str) -> Result<Suite, RunError> {
        let counter = Counter::new(&Settings::default())?;
        let cases = self.findings.iter().map(|finding| finding.to_case(&counter));
        let mut suite = Suite::new(name, cases.collect::<Result<_, _>>()?);
        suite.description = Some("Faults that `plyforge verify` found.".to_owned());
        suite.source = Some("Counted by Plyforge".to_owned());
        Ok(suite)
    }
}

impl Finding {
    /// A suite holds no moves, so the counts go deep enough to pass through them. They go deeper
    /// still, since a missing and an extra move cancel out in a total.
    fn to_case(&self, counter: &Counter) -> Result<Case, RunError> {
        let Query { start, moves, depth: needed } = &self.query;
        let deepest = needed + moves.len() as u32;
        let mut case = Case::new(*start);
        for depth in 1..=plyforge_perft::MAX_DEPTH.min(deepest + 2) {
            let nodes = counter.count(start, depth)?;
            if depth > deepest && nodes > SMALL_COUNT || depth > *needed && nodes > LARGE_COUNT {
                break;
            }
            case = case.with_count(depth, nodes);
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
