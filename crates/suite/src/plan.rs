//! Choosing the counts to check, and checking them in parallel.

use std::collections::BTreeSet;
use std::iter;
use std::ops::ControlFlow::{self, Break};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use crate::{Answer, Case, Check, Count, Error, Mismatch, Outcome, Results, Skip};
use crate::{Subject, Suite, Watcher};

/// Which counts to check. The default is all of them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Skip the counts that are deeper than this.
    pub max_depth: Option<u32>,
    /// Skip each count that is larger than this.
    pub max_nodes: Option<u128>,
    /// If there are any, skip the cases that have none. A suite's name is a tag of all its cases.
    pub tags: Vec<String>,
    /// Skip the cases that have one of these.
    pub skip_tags: Vec<String>,
}

/// The counts of some suites, of which at least one is to be checked.
///
/// ```
/// use plyforge_suite::{Loader, Plan, Selection};
///
/// let suites = [Loader::default().parse("mine.epd", "startpos ;D1 20 ;D2 400 ;D3 8902")?];
/// let mut selection = Selection::default();
/// selection.max_depth = Some(2);
/// assert_eq!(Plan::new(&suites, &selection)?.nodes(), 420);
/// # Ok::<(), plyforge_suite::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan<'a> {
    /// Those still to be made stand as stopped, which is what they are if they never run.
    checks: Vec<Check<'a>>,
}

impl<'a> Plan<'a> {
    /// Fails if nothing is selected, since a run that checks nothing must not pass.
    pub fn new(suites: &'a [Suite], selection: &Selection) -> Result<Self, Error> {
        selection.check_tags(suites)?;
        let mut checks = Vec::new();
        for suite in suites {
            for case in &suite.cases {
                checks.extend(case.counts.iter().map(|count| {
                    let skip = selection.skips(suite, case, count).unwrap_or(Skip::Stopped);
                    Check {
                        suite,
                        case,
                        count,
                        outcome: Outcome::Skipped(skip),
                        time: Duration::ZERO,
                    }
                }));
            }
        }
        if checks.iter().any(Check::is_due) {
            Ok(Self { checks })
        } else {
            Err(Error::AllSkipped(checks.len()))
        }
    }

    /// The checks to be made, in the order of the files.
    pub fn due(&self) -> impl Iterator<Item = &Check<'a>> {
        self.checks.iter().filter(|check| check.is_due())
    }

    /// The sum of the counts to be checked.
    pub fn nodes(&self) -> u128 {
        self.due().map(|check| check.count.nodes).fold(0, u128::saturating_add)
    }

    /// Makes the checks on the current rayon pool, smallest first. Each thread takes a check of
    /// its own; when none is left, it helps with the parallel work within the others.
    ///
    /// If `watcher` stops the run, the results have what was found until then.
    pub fn run<S: Subject>(
        self,
        subject: &S,
        watcher: Watcher<'_>,
    ) -> Result<Results<'a>, S::Error> {
        let (start, mut checks) = (Instant::now(), self.checks);
        let run = Run::new(&checks, watcher);
        let made = rayon::broadcast(|_| run.work(subject));
        for made in made.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
            (checks[made.index].outcome, checks[made.index].time) = (made.outcome, made.time);
        }
        Ok(Results { checks, time: start.elapsed() })
    }
}

impl Selection {
    /// Narrows a selection from the built-in suites to what suits an engine, where the user has not
    /// chosen: their counts go up to billions, and not every engine plays Chess960.
    pub fn fit_for_engine(&mut self, plays_chess960: bool) {
        if self.max_depth.is_none() {
            self.max_nodes.get_or_insert(5_000_000);
        }
        if !plays_chess960 && !self.tags.iter().any(|tag| tag.contains("chess960")) {
            self.skip_tags.push("chess960".to_owned());
        }
    }

    fn skips(&self, suite: &Suite, case: &Case, count: &Count) -> Option<Skip> {
        let has = |tag: &String| *tag == suite.name || case.tags.contains(tag);
        let is_wanted = self.tags.is_empty() || self.tags.iter().any(has);
        if !is_wanted || self.skip_tags.iter().any(has) {
            Some(Skip::Tag)
        } else if self.max_depth.is_some_and(|max| count.depth > max) {
            Some(Skip::Depth)
        } else if self.max_nodes.is_some_and(|max| count.nodes > max) {
            Some(Skip::Nodes)
        } else {
            None
        }
    }

    fn check_tags(&self, suites: &[Suite]) -> Result<(), Error> {
        let tags = suites.iter().flat_map(|suite| &suite.cases).flat_map(|case| &case.tags);
        let known: BTreeSet<_> = suites.iter().map(|suite| &suite.name).chain(tags).collect();
        match self.tags.iter().chain(&self.skip_tags).find(|tag| !known.contains(tag)) {
            Some(tag) => Err(Error::UnknownTag {
                tag: tag.clone(),
                known: known.into_iter().cloned().collect(),
            }),
            None => Ok(()),
        }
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
        let answer = ask(subject, case, count.depth, &watcher)?;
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
