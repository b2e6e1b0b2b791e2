use std::iter;
use std::ops::ControlFlow::{self, Break};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use plyforge_movegen::Position;
use plyforge_perft::{Counter, Stats};

use crate::{Check, Count, Mismatch, Outcome, Plan, Report, Skip};

/// Told, from any thread, the share of some work that is done, from 0 to 1. It may stop the work.
pub type Watcher<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

/// The move generator under test. Each thread of a run asks it for one count at a time.
///
/// ```
/// use plyforge_movegen::Position;
/// use plyforge_suite::{Answer, Subject, Watcher};
///
/// struct FirstPlyOnly;
///
/// impl Subject for FirstPlyOnly {
///     type Error = std::convert::Infallible;
///
///     fn nodes(&self, root: &Position, depth: u32, _: Watcher<'_>) -> Result<Answer, Self::Error> {
///         Ok(match depth {
///             1 => Answer::Nodes(root.legal_moves().len() as u128),
///             _ => Answer::Fault("cannot make a move yet".into()),
///         })
///     }
/// }
/// ```
pub trait Subject: Sync {
    /// What ends the whole run.
    type Error: Send;

    /// Counts the leaves.
    fn nodes(
        &self,
        root: &Position,
        depth: u32,
        watcher: Watcher<'_>,
    ) -> Result<Answer, Self::Error>;

    /// Counts the leaves with their breakdown. By default only the total is given, and checked.
    fn breakdown(
        &self,
        root: &Position,
        depth: u32,
        watcher: Watcher<'_>,
    ) -> Result<Answer, Self::Error> {
        self.nodes(root, depth, watcher)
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
    /// No count, for this reason. The check fails, and the run goes on.
    Fault(String),
    /// No count, because the run is to stop.
    Stopped,
}

impl<'a> Plan<'a> {
    /// Makes the checks on the current rayon pool, smallest first. Each thread takes a check of
    /// its own; when none is left, it helps with the parallel work within the others.
    ///
    /// If `watcher` stops the run, the report has what was found until then.
    pub fn run<S: Subject>(
        self,
        subject: &S,
        watcher: Watcher<'_>,
    ) -> Result<Report<'a>, S::Error> {
        let (start, mut checks) = (Instant::now(), self.checks);
        let run = Run::new(&checks, watcher);
        let made = rayon::broadcast(|_| run.work(subject));
        for made in made.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
            (checks[made.index].outcome, checks[made.index].time) = (made.outcome, made.time);
        }
        Ok(Report { checks, time: start.elapsed() })
    }
}

impl Subject for Counter {
    type Error = plyforge_perft::Error;

    fn nodes(&self, root: &Position, depth: u32, watcher: Watcher<'_>) -> Counted {
        unless_stopped(self.watched(watcher).count(root, depth).map(Answer::Nodes))
    }

    fn breakdown(&self, root: &Position, depth: u32, watcher: Watcher<'_>) -> Counted {
        unless_stopped(self.watched(watcher).stats(root, depth).map(Answer::Stats))
    }
}

type Counted = Result<Answer, plyforge_perft::Error>;

fn unless_stopped(counted: Counted) -> Counted {
    match counted {
        Err(plyforge_perft::Error::Stopped) => Ok(Answer::Stopped),
        counted => counted,
    }
}

/// What the threads of a run share.
struct Run<'r> {
    checks: &'r [Check<'r>],
    queue: Vec<usize>,
    next: AtomicUsize,
    is_over: AtomicBool,
    effort_done: AtomicU64,
    effort: f64,
    watcher: Watcher<'r>,
}

struct Made {
    index: usize,
    outcome: Outcome,
    time: Duration,
}

impl<'r> Run<'r> {
    fn new(checks: &'r [Check<'r>], watcher: Watcher<'r>) -> Self {
        let mut queue: Vec<_> = (0..checks.len()).filter(|&index| checks[index].is_due()).collect();
        queue.sort_by_key(|&index| checks[index].count.nodes);
        let effort = queue.iter().map(|&index| effort(checks[index].count) as f64).sum();
        let (next, is_over, effort_done) = Default::default();
        Self { checks, queue, next, is_over, effort_done, effort, watcher }
    }

    fn work<S: Subject>(&self, subject: &S) -> Result<Vec<Made>, S::Error> {
        let next = || self.queue.get(self.next.fetch_add(1, Relaxed));
        let due = iter::from_fn(next).take_while(|_| self.advance(0).is_continue());
        let made = due.map(|&index| self.make(subject, index)).collect::<Result<_, _>>();
        made.inspect_err(|_| self.is_over.store(true, Relaxed))
    }

    fn make<S: Subject>(&self, subject: &S, index: usize) -> Result<Made, S::Error> {
        let (start, Check { case, count, .. }) = (Instant::now(), &self.checks[index]);
        let (effort, reported) = (effort(count), AtomicU64::new(0));
        let watcher = |share: f64| {
            let done = (share * effort as f64) as u64;
            self.advance(done.saturating_sub(reported.fetch_max(done, Relaxed)))
        };
        let ask = if count.breakdown.is_empty() { S::nodes } else { S::breakdown };
        let answer = ask(subject, &case.position, count.depth, &watcher)?;
        if answer == Answer::Stopped || watcher(1.0).is_break() {
            self.is_over.store(true, Relaxed);
        }
        Ok(Made { index, outcome: judge(count, answer), time: start.elapsed() })
    }

    fn advance(&self, effort: u64) -> ControlFlow<()> {
        if self.is_over.load(Relaxed) {
            return Break(());
        }
        let done = self.effort_done.fetch_add(effort, Relaxed).saturating_add(effort);
        (self.watcher)((done as f64 / self.effort).min(1.0))
    }
}

/// A guess at the time that a count takes. With a table, that grows more slowly than the count.
fn effort(count: &Count) -> u64 {
    (count.nodes as f64).powf(0.75).clamp(1.0, 1e15) as u64
}

fn judge(count: &Count, answer: Answer) -> Outcome {
    let (nodes, stats) = match answer {
        Answer::Nodes(nodes) => (nodes, None),
        Answer::Stats(stats) => (stats.nodes, Some(stats)),
        Answer::Fault(reason) => return Outcome::Fault(reason),
        Answer::Stopped => return Outcome::Skipped(Skip::Stopped),
    };
    let total = Mismatch { tally: None, expected: count.nodes, actual: nodes };
    let parts = count.breakdown.iter().filter_map(|&(tally, expected)| {
        Some(Mismatch { tally: Some(tally), expected, actual: tally.of(stats.as_ref()?) })
    });
    let figures = iter::once(total).chain(parts);
    let wrong: Vec<_> = figures.filter(|figure| figure.expected != figure.actual).collect();
    if wrong.is_empty() { Outcome::Passed } else { Outcome::Wrong(wrong) }
}
