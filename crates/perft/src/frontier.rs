//! Counting a tree breadth first, where its plies fit in memory.
//!
//! A move leaves the other side's pieces where they are, unless it captures one. So positions that
//! have a child in common nearly always have the same waiting side, and the children of such a
//! *cohort* can be merged in the cache, where a table would wait for memory at each of them.

use std::sync::{Mutex, PoisonError};

use plyforge_movegen::{MoveList, Position};
use plyforge_system::within_reach;
use rayon::prelude::*;

use crate::Error;
use crate::bundle::USUAL_MOVES;
use crate::kernel::Children;
use crate::packed::{Packed, Reached, scramble};
use crate::tally::Tally;
use crate::walk::Walk;

/// The positions that go to a kernel together: enough to fill lanes, and not the cache.
const BATCH: usize = 64;

/// The positions of one ply, cohort by cohort. A few stand twice, each with some of its paths.
pub(crate) struct Frontier<'a> {
    walk: Walk<'a>,
    positions: Vec<Reached>,
    /// How many positions this ply and the next may have together.
    room: usize,
    /// A larger cohort is cut up, so that its children fit beside those plies.
    largest_cohort: usize,
}

impl<'a> Frontier<'a> {
    /// The ply that is `plies` below `root`, unless it outgrows `bytes`, or its paths 64 bits.
    pub(crate) fn reach(
        walk: Walk<'a>,
        root: &Position,
        plies: u32,
        bytes: usize,
    ) -> Result<Option<Self>, Error> {
        let threads = if walk.parallel { rayon::current_num_threads() } else { 1 };
        // The table's own addresses count towards a cap on memory, touched or not.
        let bytes = bytes.min(within_reach(bytes.div_ceil(1 << 20)) << 20);
        let quarter = bytes / 4 / size_of::<Reached>();
        let mut frontier = Self {
            walk,
            positions: vec![Reached { position: Packed::new(root), paths: 1 }],
            room: 3 * quarter,
            largest_cohort: (quarter / threads / USUAL_MOVES).max(1),
        };
        for _ in 0..plies {
            let Some(next) = frontier.next_ply()? else { return Ok(None) };
            frontier.positions = next;
            // No position of the next ply can then have more paths than fit.
            let paths = frontier.positions.iter().map(|it| u128::from(it.paths)).sum::<u128>();
            if paths * MoveList::CAPACITY as u128 > u64::MAX.into() {
                return Ok(None);
            }
        }
        Ok(Some(frontier))
    }

    /// Adds up the trees of [`Tally::FLOOR`] plies below its children.
    pub(crate) fn tally<T: Tally>(&self, share: f64) -> Result<T, Error> {
        let count = |cohort: &&[Reached], share| {
            let mut sum = T::default();
            for children in self.children(cohort).chunks(BATCH) {
                let positions = Vec::from_iter(children.iter().map(|child| child.position));
                for (tally, child) in T::at_floor(self.walk.cpu, &positions).iter().zip(children) {
                    sum = sum.plus(tally.times(child.paths.into())?)?;
                }
            }
            self.walk.progress.advance(share).map(|()| sum)
        };
        self.walk.sum(&self.cohorts(), |cohort| cohort.len(), share, count)
    }

    fn next_ply(&self) -> Result<Option<Vec<Reached>>, Error> {
        let (next, room) = (Mutex::new(Vec::new()), self.room.saturating_sub(self.positions.len()));
        // It stops with no error when there is no room.
        let expand = |cohort: &[Reached]| {
            self.walk.progress.advance(0.0).map_err(Some)?;
            let mut children = self.children(cohort);
            children.iter_mut().for_each(|child| child.position = child.position.up_to_symmetry());
            let mut next = next.lock().unwrap_or_else(PoisonError::into_inner);
            if next.len() + children.len() > room || next.try_reserve(children.len()).is_err() {
                return Err(None);
            }
            next.append(&mut children);
            Ok(())
        };
        let expanded = match self.walk.parallel {
            true => self.cohorts().into_par_iter().try_for_each(expand),
            false => self.cohorts().into_iter().try_for_each(expand),
        };
        if let Err(error) = expanded {
            return error.map_or(Ok(None), Err);
        }
        let mut next = next.into_inner().unwrap_or_else(PoisonError::into_inner);
        match self.walk.parallel {
            true => next.par_sort_unstable_by_key(|it| it.position.waiting()),
            false => next.sort_unstable_by_key(|it| it.position.waiting()),
        }
        Ok(Some(next))
    }

    fn cohorts(&self) -> Vec<&[Reached]> {
        let whole = self.positions.chunk_by(|a, b| a.position.waiting() == b.position.waiting());
        whole.flat_map(|cohort| cohort.chunks(self.largest_cohort)).collect()
    }

    /// The distinct children of a cohort.
    fn children(&self, cohort: &[Reached]) -> Vec<Reached> {
        let (mut merger, mut children) = (Merger::new(cohort.len()), Vec::new());
        for parents in cohort.chunks(BATCH / 4) {
            children.clear();
            self.walk.cpu.run(Children(parents, &mut children));
            merger.add(&children);
        }
        merger.distinct
    }
}

/// Adds up the paths of equal positions, which it compares whole.
struct Merger {
    distinct: Vec<Reached>,
    /// An open-addressed index: a place in `distinct`, or [`FREE`].
    slots: Vec<u32>,
}

const FREE: u32 = u32::MAX;

impl Merger {
    fn new(parents: usize) -> Self {
        let slots = vec![FREE; (parents * USUAL_MOVES).next_power_of_two()];
        Self { distinct: Vec::with_capacity(slots.len() / 2), slots }
    }

    fn add(&mut self, positions: &[Reached]) {
        let mask = self.slots.len() - 1;
        for &new in positions {
            let mut slot = spread(new.position) & mask;
            loop {
                match self.distinct.get_mut(self.slots[slot] as usize) {
                    Some(twin) if twin.position == new.position => break twin.paths += new.paths,
                    Some(_) => slot = (slot + 1) & mask,
                    None => {
                        // Past half full the index takes no more, which only leaves twins unmerged.
                        if self.distinct.len() < mask / 2 {
                            self.slots[slot] = self.distinct.len() as u32;
                        }
                        break self.distinct.push(new);
                    }
                }
            }
        }
    }
}

/// A hash that is quick, and need be no more than even.
fn spread(position: Packed) -> usize {
    let [ones, twos, fours, waiting] = position.planes();
    let folded = |a: u64, b: u64| {
        let product = u128::from(a ^ scramble(1)) * u128::from(b ^ scramble(2));
        (product >> 64) as u64 ^ product as u64
    };
    folded(folded(ones, twos), folded(fours, waiting)) as usize
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::Backend;
    use crate::backend::Cpu;
    use crate::progress::Progress;

    /// The positions and the paths of a ply from the start.
    fn sizes(backend: Backend, plies: u32, bytes: usize) -> Option<(usize, u64)> {
        let progress = &Progress::new(&|_| ControlFlow::Continue(()));
        let walk = Walk { cpu: Cpu::new(backend).unwrap(), parallel: false, progress };
        let Frontier { positions, .. } =
            Frontier::reach(walk, &Position::START, plies, bytes).unwrap()?;
        Some((positions.len(), positions.iter().map(|it| it.paths).sum()))
    }

    /// The published figures for ply 5 are 822,518 positions and 4,865,609 paths.
    #[test]
    fn nearly_every_transposition_is_merged() {
        for backend in Backend::available() {
            let (positions, paths) = sizes(backend, 5, 256 << 20).unwrap();
            assert_eq!(paths, 4_865_609);
            assert!((822_518..860_000).contains(&positions), "{positions} on {backend}");
        }
    }

    /// Ply 4 has 72,078 positions.
    #[test]
    fn a_ply_that_outgrows_the_memory_is_given_up() {
        assert_eq!(sizes(Backend::best(), 4, 72_078 * size_of::<Packed>()), None);
    }
}
