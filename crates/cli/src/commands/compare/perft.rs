//! The first check: whether NEW still generates the right moves.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use plyforge_speed::Pair;
use plyforge_suite::{Check, Outcome, Plan, Selection, Suite};
use plyforge_uci::Launch;
use plyforge_verify::{Error, Generator, Pool, Protocol};
use serde::Serialize;

use super::findings::{Finding, Tone};
use crate::exit::{Blame, Failure};
use crate::interrupt;
use crate::options::engine;
use crate::options::threads::Threads;
use crate::report::output::{quote, safe};
use crate::report::progress::Progress;
use crate::report::table::{counted, grouped};

/// Larger counts would find few faults that these miss.
const MAX_NODES: u128 = 100_000;

/// The time that the check gets, however little the comparison has.
const LEAST_TIME: Duration = Duration::from_secs(2);

/// The built-in cases that an engine may refuse and still play correctly.
const SKIPPED_TAGS: [&str; 3] = ["crowded", "counters", "deep"];

#[derive(Debug, Default, Serialize)]
pub(super) struct Perft {
    /// Zero if the engine has no perft.
    passed: usize,
    /// The smallest count first.
    failures: Vec<WrongCount>,
    /// How NEW fails to count at all, if BASE can.
    broken: Option<String>,
}

#[derive(Debug, Serialize)]
struct WrongCount {
    fen: String,
    depth: u32,
    expected: u128,
    actual: Option<u128>,
    /// Why there is no count.
    fault: Option<String>,
}

/// Checks the built-in suites' counts, smallest first, for about `time`.
pub(super) fn check(launches: &Pair<Launch>, time: Duration) -> Result<Perft, Failure> {
    let _spinner = Progress::spinner("checking perft");
    let connect = |launch| Generator::connect(launch, Protocol::default());
    let generator = match connect(&launches.new) {
        Ok(generator) => generator,
        Err(error @ Error::Unusable { .. }) => {
            let was_broken = !has_no_perft(&error) && connect(&launches.base).is_ok();
            return Ok(Perft { broken: was_broken.then(|| error.to_string()), ..Perft::default() });
        }
        Err(error) => return Err(failure(error)),
    };
    let mut suites = Suite::built_in();
    for suite in &mut suites {
        suite.cases.retain(|case| generator.has_chess960() || !case.position.is_chess960());
    }
    let mut selection = Selection::default();
    selection.max_nodes = Some(MAX_NODES);
    selection.skip_tags = SKIPPED_TAGS.map(str::to_owned).into();
    let plan = Plan::new(&suites, &selection).cannot_run()?;

    let (pool, deadline) = (Pool::new(generator, &suites), Instant::now() + time.max(LEAST_TIME));
    let watcher = |_| match interrupt::requested() || Instant::now() > deadline {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let report = Threads::ONE.install(|| plan.run(&pool, &watcher))?.map_err(failure)?;
    if interrupt::requested() {
        return Err(interrupt::failure());
    }
    let mut failures: Vec<_> = report.failures().map(WrongCount::new).collect();
    failures.sort_by_key(|failure| failure.expected);
    Ok(Perft { passed: report.totals().passed, failures, broken: None })
}

impl Perft {
    pub(super) fn is_wrong(&self) -> bool {
        !self.failures.is_empty() || self.broken.is_some()
    }

    pub(super) fn finding(&self) -> Finding {
        let all = counted(self.passed + self.failures.len(), "known count");
        let (result, tone, detail) = match (self.passed, self.failures.len()) {
            _ if self.broken.is_some() => ("wrong", Tone::Fail, "only BASE can count".to_owned()),
            (0, 0) => ("skipped", Tone::Plain, "NEW has no perft command".to_owned()),
            (_, 0) => ("right", Tone::Pass, all),
            (_, wrong) => ("wrong", Tone::Fail, format!("{wrong} of {all}")),
        };
        Finding { check: "perft", result, tone, detail }
    }

    /// The smallest wrong count, and the command that finds its cause.
    pub(super) fn first_failure(&self) -> Option<String> {
        let lines = |text: &String| text.lines().map(|line| format!("{}\n", safe(line))).collect();
        if let Some(how) = &self.broken {
            return Some(lines(how));
        }
        let WrongCount { fen, depth, expected, actual, fault } = self.failures.first()?;
        let fault: String = fault.as_ref().map(lines).unwrap_or_default();
        let (expected, actual) = (grouped(expected), actual.map_or("no count".to_owned(), grouped));
        Some(format!(
            "perft {depth} of {fen} is {expected}, and NEW gives {actual}.\n{fault}\
             To find the cause:\n  plyforge verify --engine NEW --depth {depth} --fen {}\n",
            quote(fen)
        ))
    }
}

impl WrongCount {
    fn new(check: &Check<'_>) -> Self {
        let (actual, fault) = match &check.outcome {
            Outcome::Wrong(mismatches) => (mismatches.first().map(|it| it.actual), None),
            Outcome::Fault(fault) => (None, Some(fault.clone())),
            Outcome::Passed | Outcome::Skipped(_) => (None, None),
        };
        let (depth, expected) = (check.count.depth, check.count.nodes);
        Self { fen: check.case.fen().to_string(), depth, expected, actual, fault }
    }
}

fn has_no_perft(error: &Error) -> bool {
    matches!(error, Error::Unusable { problem, .. } if problem.starts_with("has no perft"))
}

fn failure(error: Error) -> Failure {
    match error {
        Error::Program(error) => engine::failure(error),
        _ => Failure::CannotRun(error.into()),
    }
}
