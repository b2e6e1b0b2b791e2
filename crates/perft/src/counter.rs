use std::fmt;
use std::ops::ControlFlow;

use plyforge_movegen::{Move, Position};
use plyforge_system::within_reach;
use rayon::prelude::*;

use crate::backend::Cpu;
use crate::frontier::Frontier;
use crate::progress::{Progress, Watcher};
use crate::split::{Split, Task};
use crate::table::Table;
use crate::tally::Tally;
use crate::unique::Census;
use crate::walk::Walk;
use crate::{Backend, Error, Stats};

/// The greatest depth that can be counted.
pub const MAX_DEPTH: u32 = 64;

/// A table size that pays for itself on a count of about this many leaves: none for a count that
/// takes a moment, and at most 1 GiB.
pub fn suggested_hash_mib(leaves: u128) -> usize {
    const WORTH_A_TABLE: u128 = 5_000_000_000;
    const LEAVES_PER_MIB: u128 = 250_000_000;
    if leaves < WORTH_A_TABLE {
        return 0;
    }
    within_reach(((leaves / LEAVES_PER_MIB).min(1024) as usize).next_power_of_two())
}

/// How to count. None of these changes a result.
///
/// ```
/// let mut settings = plyforge_perft::Settings::default();
/// settings.hash_mib = 64;
/// let counter = plyforge_perft::Counter::new(&settings)?;
/// # Ok::<(), plyforge_perft::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The instructions to use. The default is the fastest that this CPU has.
    pub backend: Backend,
    /// The size of the table of counts. The default is 0: no table, and no hashing.
    pub hash_mib: usize,
    /// Whether to spread a count over the current rayon pool. The default is yes.
    pub parallel: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { backend: Backend::best(), hash_mib: 0, parallel: true }
    }
}

/// Counts game trees. Threads may share one, and its table then serves all their counts.
///
/// ```
/// use plyforge_movegen::Position;
/// use plyforge_perft::{Counter, Settings};
///
/// let counter = Counter::new(&Settings::default())?;
/// assert_eq!(counter.stats(&Position::START, 4)?.checkmates, 8);
/// assert_eq!(counter.unique(&Position::START, 3, 16)?, 5_362);
/// # Ok::<(), plyforge_perft::Error>(())
/// ```
#[derive(Debug)]
pub struct Counter {
    cpu: Cpu,
    table: Option<Table>,
    parallel: bool,
}

impl Counter {
    /// Checks the back end and allocates the table.
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Self {
            cpu: Cpu::new(settings.backend)?,
            table: (settings.hash_mib > 0).then(|| Table::new(settings.hash_mib)).transpose()?,
            parallel: settings.parallel,
        })
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.cpu.backend()
    }

    /// The number of move sequences `depth` plies long.
    pub fn count(&self, position: &Position, depth: u32) -> Result<u128, Error> {
        self.unwatched().count(position, depth)
    }

    /// The part of that count that begins with each legal move. At depth 0 there are none.
    pub fn divide(&self, position: &Position, depth: u32) -> Result<Vec<(Move, u128)>, Error> {
        self.unwatched().divide(position, depth)
    }

    /// The count with its breakdown.
    pub fn stats(&self, position: &Position, depth: u32) -> Result<Stats, Error> {
        self.unwatched().stats(position, depth)
    }

    /// The number of distinct positions after exactly `depth` plies, holding at most `budget_mib`
    /// of them at a time. En passant distinguishes positions only where the capture is legal.
    pub fn unique(
        &self,
        position: &Position,
        depth: u32,
        budget_mib: usize,
    ) -> Result<u128, Error> {
        self.unwatched().unique(position, depth, budget_mib)
    }

    /// The same counter and table, reporting to `watcher` the share of each count that is done,
    /// from 0 to 1. The watcher is called often, from any thread, and may stop the count.
    pub fn watched<'a>(
        &'a self,
        watcher: &'a (dyn Fn(f64) -> ControlFlow<()> + Sync),
    ) -> Watched<'a> {
        Watched { counter: self, watcher, trees: Trees::Unrelated }
    }

    fn unwatched(&self) -> Watched<'_> {
        self.watched(&|_| ControlFlow::Continue(()))
    }
}

/// A [`Counter`] that reports its progress and can be stopped.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use plyforge_movegen::Position;
/// use plyforge_perft::{Counter, Error, Settings};
///
/// let counter = Counter::new(&Settings::default())?;
/// let impatient = counter.watched(&|_share| ControlFlow::Break(()));
/// assert!(matches!(impatient.count(&Position::START, 15), Err(Error::Stopped)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Watched<'a> {
    counter: &'a Counter,
    watcher: Watcher<'a>,
    trees: Trees,
}

/// How a caller's trees are to be counted, from the freest way to the most bound.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trees {
    Unrelated,
    Overlapping,
    Whole,
}

impl Watched<'_> {
    /// Counts each tree in one piece, on the calling thread: for a caller that has many trees, and
    /// shares them out itself.
    #[must_use]
    pub fn whole(self) -> Self {
        Self { trees: Trees::Whole, ..self }
    }

    /// Keeps each tree's counts in the table: for a caller whose trees have positions in common.
    #[must_use]
    pub fn overlapping(self) -> Self {
        Self { trees: self.trees.max(Trees::Overlapping), ..self }
    }

    /// As [`Counter::count`].
    pub fn count(&self, position: &Position, depth: u32) -> Result<u128, Error> {
        self.tally(position, depth, &self.begin(depth)?, 1.0)
    }

    /// As [`Counter::divide`].
    pub fn divide(&self, position: &Position, depth: u32) -> Result<Vec<(Move, u128)>, Error> {
        let progress = self.begin(depth)?;
        let Some(below) = depth.checked_sub(1) else { return Ok(Vec::new()) };
        let moves = position.legal_moves();
        let (share, counter) = (1.0 / moves.len() as f64, self.overlapping());
        let part = |&mv| Ok((mv, counter.tally(&position.after(mv), below, &progress, share)?));
        let parts: Vec<_> = if self.counter.parallel && Split::divides(depth) {
            moves.par_iter().map(part).collect::<Result<_, Error>>()?
        } else {
            moves.iter().map(part).collect::<Result<_, Error>>()?
        };
        // Callers add the parts up, so their sum must fit too.
        parts.iter().try_fold(0, |sum: u128, &(_, part)| sum.plus(part))?;
        Ok(parts)
    }

    /// As [`Counter::stats`].
    pub fn stats(&self, position: &Position, depth: u32) -> Result<Stats, Error> {
        self.tally(position, depth, &self.begin(depth)?, 1.0)
    }

    /// As [`Counter::unique`].
    pub fn unique(
        &self,
        position: &Position,
        depth: u32,
        budget_mib: usize,
    ) -> Result<u128, Error> {
        let (parallel, progress) = (self.counter.parallel, &self.begin(depth)?);
        Census { budget_mib, parallel, progress }.count(position, depth)
    }

    fn begin(&self, depth: u32) -> Result<Progress<'_>, Error> {
        if depth > MAX_DEPTH { Err(Error::TooDeep(depth)) } else { Ok(Progress::new(self.watcher)) }
    }

    /// Counts one tree, which is `share` of what `progress` measures.
    fn tally<T: Tally>(
        &self,
        root: &Position,
        depth: u32,
        progress: &Progress,
        share: f64,
    ) -> Result<T, Error> {
        let Counter { cpu, ref table, parallel } = *self.counter;
        let walk = Walk { cpu, parallel: parallel && self.trees != Trees::Whole, progress };
        let Some(table) = table else { return walk.afresh(root, depth, share) };
        if self.trees == Trees::Whole {
            return walk.through(table, root, depth, share);
        }
        if self.trees == Trees::Unrelated && Split::divides(depth) {
            let breadth_first = |bytes| {
                let frontier = Frontier::reach(walk, root, depth - T::FLOOR - 1, bytes)?;
                frontier.map(|frontier| frontier.tally(share)).transpose()
            };
            if let Some(tally) = table.lend(breadth_first).transpose()?.flatten() {
                return Ok(tally);
            }
        }
        let Split { tasks, depth } = Split::new(root, depth)?;
        let count = |task: &Task, share| {
            walk.through::<T>(table, &task.position, depth, share)?.times(task.paths)
        };
        walk.sum(&tasks, |_| 1, share, count)
    }
}

impl fmt::Debug for Watched<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watched").field("counter", self.counter).finish_non_exhaustive()
    }
}
