//! An engine's perft: checked against known counts, and timed in place of the search.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use plyforge_movegen::Position;
use plyforge_suite::{Answer, Case, Count, EnginePool, Subject, Suite};
use plyforge_system::CpuClock;
use plyforge_uci::perft::{self, Generator, Protocol, Query};
use serde::Serialize;

use crate::runner::{Runner, TakesTurns, Task, Turn, timed};
use crate::{Error, Pair};

/// Larger counts would find few faults that these miss.
const MAX_NODES: u128 = 100_000;

/// The built-in cases that an engine may refuse and still play correctly.
const SKIPPED_TAGS: [&str; 3] = ["crowded", "counters", "deep"];

/// The wait for one of these small counts. Finding out that there is no perft may take several.
const PATIENCE: Duration = Duration::from_secs(10);

/// What is timed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Work {
    /// `go depth`
    #[default]
    Search,
    /// Perft, asked for in this way.
    Perft(Protocol),
}

/// Whether the new engine still generates the right moves.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PerftCheck {
    /// The counts that are right. Zero if the engine has no perft.
    pub passed: usize,
    /// The others, smallest first.
    pub failures: Vec<WrongCount>,
    /// How it fails to count at all, if the base can.
    pub broken: Option<String>,
    /// Why it could not be asked, if it has a perft command that is no worse than the base's.
    pub unusable: Option<String>,
}

/// A known count that the engine does not give.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WrongCount {
    /// The position.
    pub fen: String,
    /// The depth.
    pub depth: u32,
    /// The known count.
    pub expected: u128,
    /// The engine's.
    pub actual: Option<u128>,
    /// Why it gave none.
    pub fault: Option<String>,
}

/// A running engine that counts.
struct Counter {
    generator: Generator,
    cpu: Option<CpuClock>,
    timeout: Duration,
}

impl PerftCheck {
    /// Checks the built-in suites' counts, smallest first, for about `time`.
    pub(crate) fn run(
        runners: &Pair<Runner>,
        protocol: &Protocol,
        time: Duration,
    ) -> Result<Self, Error> {
        let connect = |runner: &Runner| {
            let launch = runner.launch.clone().timeout(runner.timeout.min(PATIENCE));
            Generator::connect(&launch, protocol.clone())
        };
        let (generator, mut check) = match connect(&runners.new) {
            Ok(generator) => (generator, Self::default()),
            Err(perft::Error::Program(error)) => return Err(error.into()),
            Err(error) if !error.lacks_perft() && connect(&runners.base).is_ok() => {
                return Ok(Self { broken: Some(error.to_string()), ..Self::default() });
            }
            // Whoever says how to ask expects an answer.
            Err(error) if *protocol != Protocol::default() => return Err(error.into()),
            Err(error) if error.lacks_perft() => return Ok(Self::default()),
            Err(error) => return Ok(Self { unusable: Some(error.to_string()), ..Self::default() }),
        };
        let (start, suites) = (Instant::now(), Suite::built_in());
        let known = known_counts(&suites, generator.has_chess960());
        let engine = EnginePool::new(generator, &suites);
        for (case, count) in known.into_iter().take_while(|_| start.elapsed() < time) {
            let (depth, expected) = (count.depth, count.nodes);
            let (actual, fault) = match engine.nodes(case, depth, &|_| ControlFlow::Continue(()))? {
                Answer::Nodes(nodes) => (Some(nodes), None),
                Answer::Fault(fault) => (None, Some(fault)),
                // It was interrupted, and so is whatever next waits for an engine.
                _ => break,
            };
            if actual == Some(expected) {
                check.passed += 1;
            } else {
                let fen = case.fen().to_string();
                check.failures.push(WrongCount { fen, depth, expected, actual, fault });
            }
        }
        Ok(check)
    }

    /// Whether move generation is shown to be wrong.
    pub fn is_wrong(&self) -> bool {
        !self.failures.is_empty() || self.broken.is_some()
    }
}

fn known_counts(suites: &[Suite], with_chess960: bool) -> Vec<(&Case, &Count)> {
    let is_kept = |tag: &String| !SKIPPED_TAGS.contains(&tag.as_str());
    let cases = suites.iter().filter(|suite| is_kept(&suite.name)).flat_map(|suite| &suite.cases);
    let mut known: Vec<_> = cases
        .filter(|case| case.tags.iter().all(is_kept))
        .filter(|case| with_chess960 || !case.position.is_chess960())
        .flat_map(|case| case.counts.iter().map(move |count| (case, count)))
        .filter(|(_, count)| count.depth > 0 && count.nodes <= MAX_NODES)
        .collect();
    known.sort_by_key(|(_, count)| count.nodes);
    known
}

impl Work {
    /// Starts an engine that is ready for it.
    pub(crate) fn start(&self, runner: &Runner) -> Result<Box<dyn TakesTurns>, Error> {
        let Self::Perft(protocol) = self else { return Ok(Box::new(runner.start()?)) };
        let generator = Generator::connect(&runner.launch, protocol.clone())?;
        let mut counter = Counter { generator, cpu: None, timeout: runner.timeout };
        counter.turn(&Task::new("the start position", Position::START, 2))?;
        counter.cpu = counter.generator.process_id().map(CpuClock::of_group);
        Ok(Box::new(counter))
    }
}

impl TakesTurns for Counter {
    fn name(&self) -> String {
        self.generator.name()
    }

    fn turn(&mut self, task: &Task) -> Result<Turn, Error> {
        let query = Query::new(task.position, task.depth);
        let (answer, turn) =
            timed(self.cpu.as_ref(), || self.generator.ask(&query, 0, self.timeout));
        match answer? {
            Ok(count) => Ok(Turn { nodes: count.total.try_into().unwrap_or(u64::MAX), ..turn }),
            Err(perft::Failure { what, evidence, .. }) => {
                let (task, evidence) = (task.name.clone(), Box::new(evidence));
                Err(Error::NoCount { engine: self.name(), what, task, evidence })
            }
        }
    }
}
