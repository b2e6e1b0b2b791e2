//! The move generators that a suite can check: our own, and an engine's.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};

use plyforge_movegen::{Position, UciMove};
use plyforge_perft::{Counter, Settings, Stats};
use plyforge_uci::ErrorKind;
use plyforge_uci::perft::{self, Generator, Query};

use crate::{Case, Suite};

/// Told, from any thread, the share of some work that is done, from 0 to 1. It may stop the work.
pub type Watcher<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

/// The move generator under test. Each thread of a run asks it for one count at a time.
///
/// ```
/// use plyforge_suite::{Answer, Case, Subject, Watcher};
///
/// struct FirstPlyOnly;
///
/// impl Subject for FirstPlyOnly {
///     type Error = std::convert::Infallible;
///
///     fn nodes(&self, case: &Case, depth: u32, _: Watcher<'_>) -> Result<Answer, Self::Error> {
///         Ok(match depth {
///             1 => Answer::Nodes(case.position.legal_moves().len() as u128),
///             _ => Answer::Fault("cannot make a move yet".into()),
///         })
///     }
/// }
/// ```
pub trait Subject: Sync {
    /// What ends the whole run.
    type Error: Send;

    /// Counts the leaves.
    fn nodes(&self, case: &Case, depth: u32, watcher: Watcher<'_>) -> Result<Answer, Self::Error>;

    /// Counts the leaves with their breakdown. By default only the total is given, and checked.
    fn breakdown(
        &self,
        case: &Case,
        depth: u32,
        watcher: Watcher<'_>,
    ) -> Result<Answer, Self::Error> {
        self.nodes(case, depth, watcher)
    }
}

/// What a [`Subject`] says of one position and depth.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The total.
    Nodes(u128),
    /// The total and its breakdown.
    Stats(Stats),
    /// No count that can be trusted, for this reason. The check fails, and the run goes on.
    Fault(String),
    /// No count, because the run is to stop.
    Stopped,
}

impl Subject for Counter {
    type Error = plyforge_perft::Error;

    fn nodes(&self, case: &Case, depth: u32, watcher: Watcher<'_>) -> Counted {
        unless_stopped(self.watched(watcher).count(&case.position, depth).map(Answer::Nodes))
    }

    fn breakdown(&self, case: &Case, depth: u32, watcher: Watcher<'_>) -> Counted {
        unless_stopped(self.watched(watcher).stats(&case.position, depth).map(Answer::Stats))
    }
}

type Counted = Result<Answer, plyforge_perft::Error>;

fn unless_stopped(counted: Counted) -> Counted {
    match counted {
        Err(plyforge_perft::Error::Stopped) => Ok(Answer::Stopped),
        counted => counted,
    }
}

/// An engine as a subject, with a process for each thread that asks.
#[derive(Debug)]
pub struct EnginePool {
    pattern: Generator,
    idle: Mutex<Vec<Generator>>,
    /// The known counts, by which the wait for each is sized.
    sizes: HashMap<(Position, u32), u128>,
}

impl EnginePool {
    /// A pool that is ready for the counts of `suites`.
    pub fn new(generator: Generator, suites: &[Suite]) -> Self {
        let cases = suites.iter().flat_map(|suite| &suite.cases);
        let sizes = cases.flat_map(|case| {
            case.counts.iter().map(|count| ((case.position, count.depth), count.nodes))
        });
        Self {
            pattern: generator.twin(),
            sizes: sizes.collect(),
            idle: Mutex::new(vec![generator]),
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Generator>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn ask(&self, case: &Case, depth: u32, nodes: u128) -> Result<perft::Answer, perft::Error> {
        let query = Query { start: case.start, moves: case.moves.clone(), depth };
        if case.before.is_empty() {
            let mut generator = self.idle().pop().unwrap_or_else(|| self.pattern.twin());
            let answer = generator.count(&query, nodes);
            self.idle().push(generator);
            return answer;
        }
        let mut generator = self.pattern.twin();
        for earlier in case.before.iter().filter(|earlier| earlier.depth > 0) {
            let nodes = our_divide(&earlier.end(), earlier.depth).values().sum();
            if let Err(failure) = generator.count(earlier, nodes)? {
                return Ok(Err(failure));
            }
        }
        generator.count(&query, nodes)
    }
}

impl Subject for EnginePool {
    type Error = perft::Error;

    fn nodes(&self, case: &Case, depth: u32, _: Watcher<'_>) -> Result<Answer, perft::Error> {
        // To many engines a depth of 0 means a search, or no end.
        if depth == 0 {
            return Ok(Answer::Nodes(1));
        }
        let known = self.sizes.get(&(case.position, depth)).copied().unwrap_or_default();
        match self.ask(case, depth, known) {
            Ok(Ok(count)) => {
                let moves = count.moves.filter(|_| count.total == known);
                let wrong = moves.and_then(|moves| wrong_move(&case.position, depth, &moves));
                Ok(wrong.map_or(Answer::Nodes(count.total), Answer::Fault))
            }
            Ok(Err(failure)) => {
                Ok(Answer::Fault(format!("the engine {}{}", failure.what, failure.evidence)))
            }
            Err(perft::Error::Program(error)) if matches!(error.kind(), ErrorKind::Interrupted) => {
                Ok(Answer::Stopped)
            }
            Err(error) => Err(error),
        }
    }
}

/// A missing and an extra move cancel in a total, so the count of each move is checked too.
fn wrong_move(root: &Position, depth: u32, listed: &[(UciMove, u128)]) -> Option<String> {
    let mut theirs = BTreeMap::new();
    for &(uci, nodes) in listed {
        let uci = root.find_uci(uci).map_or(uci, |mv| root.uci(mv));
        *theirs.entry(squares(uci)).or_default() += if depth == 1 { 1 } else { nodes };
    }
    our_divide(root, depth).into_iter().find_map(|(mv, right)| {
        let given: u128 = theirs.get(&mv).copied().unwrap_or_default();
        (given != right)
            .then(|| format!("the total is right, but {mv} has {given} nodes, not {right}"))
    })
}

fn our_divide(root: &Position, depth: u32) -> BTreeMap<String, u128> {
    let counter = Counter::new(&Settings::default());
    let mut sums = BTreeMap::new();
    for (mv, nodes) in counter.and_then(|it| it.divide(root, depth)).unwrap_or_default() {
        *sums.entry(squares(root.uci(mv))).or_default() += nodes;
    }
    sums
}

/// Some engines list a promotion without its piece.
fn squares(uci: UciMove) -> String {
    format!("{}{}", uci.from, uci.to)
}
