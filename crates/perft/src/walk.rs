//! Counting a tree depth first, down to where a kernel takes over.

use plyforge_movegen::Position;
use rayon::prelude::*;

use crate::Error;
use crate::backend::Cpu;
use crate::bundle::{Bundle, Strand};
use crate::kernel::MAX_KERNEL_DEPTH;
use crate::packed::{Packed, Parent};
use crate::progress::Progress;
use crate::table::{Key, Table};
use crate::tally::Tally;

/// A smaller part of a count is left to one thread, and moves the progress bar in one step.
const SMALLEST_SHARE: f64 = 0.001;

/// The lines that go a ply deeper together. Few positions have more, and it bounds the memory.
const LONG_STRAND: usize = 4096;

/// The lines whose ends go to a kernel together: enough to fill lanes, and not the cache.
const SHORT_STRAND: usize = 48;

/// Each method counts what is `share` of the whole, and reports that much progress.
#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    pub(crate) cpu: Cpu,
    pub(crate) parallel: bool,
    pub(crate) progress: &'a Progress<'a>,
}

impl Walk<'_> {
    /// Counts with no table.
    pub(crate) fn afresh<T: Tally>(
        self,
        position: &Position,
        depth: u32,
        share: f64,
    ) -> Result<T, Error> {
        if depth <= MAX_KERNEL_DEPTH {
            let tally =
                if depth == 0 { T::leaf() } else { T::by_kernel(self.cpu, position, depth) };
            self.progress.advance(share).map(|()| tally)
        } else if depth < T::FLOOR + 3 {
            let below = |&mv: &_, share| self.afresh(&position.after(mv), depth - 1, share);
            self.sum(&position.legal_moves(), |_| 1, share, below)
        } else {
            self.bundled(&Bundle::new(position), depth, share)
        }
    }

    fn bundled<T: Tally>(self, bundle: &Bundle, depth: u32, share: f64) -> Result<T, Error> {
        if depth > T::FLOOR + 3 {
            return self.sum(&bundle.strands(LONG_STRAND), Strand::len, share, |strand, share| {
                let below = |bundle: &_, share| self.bundled(bundle, depth - 1, share);
                self.sum(&strand.advance(), Bundle::len, share, below)
            });
        }
        self.sum(&bundle.strands(SHORT_STRAND), Strand::len, share, |strand, share| {
            let (ends, paths) = strand.ends();
            let mut tallies = T::at_floor(self.cpu, &ends).into_iter().zip(paths);
            self.progress.advance(share)?;
            tallies
                .try_fold(T::default(), |sum, (tally, paths)| sum.plus(tally.times(paths.into())?))
        })
    }

    /// Counts on this thread, looking up each position from [`Tally::FLOOR`] plies up.
    pub(crate) fn through<T: Tally>(
        self,
        table: &Table,
        position: &Position,
        depth: u32,
        share: f64,
    ) -> Result<T, Error> {
        if depth < T::FLOOR + 2 {
            return self.afresh(position, depth, share);
        }
        let tally = self.look_up(table, position, Key::new(Packed::new(position), depth))?;
        self.progress.advance(share).map(|()| tally)
    }

    fn look_up<T: Tally>(self, table: &Table, position: &Position, key: Key) -> Result<T, Error> {
        if let Some(known) = T::recall(table, key) {
            return Ok(known);
        }
        // Asking for all the children's entries first overlaps the waits for memory.
        let (parent, moves) = (Parent::new(position), position.legal_moves());
        let keyed = |&mv| (mv, table.prefetch(Key::new(parent.child(mv), key.depth - 1)));
        let children: Vec<_> = moves.iter().map(keyed).collect();

        let mut tally = T::default();
        if key.depth > T::FLOOR + 2 {
            self.progress.advance(0.0)?;
            for (mv, key) in children {
                tally = tally.plus(self.look_up(table, &position.after(mv), key)?)?;
            }
        } else {
            let mut unknown = Vec::with_capacity(children.len());
            for (mv, key) in children {
                match T::recall(table, key) {
                    Some(known) => tally = tally.plus(known)?,
                    None => unknown.push((position.after(mv), key)),
                }
            }
            tally = tally.plus(self.above_floor(table, &unknown)?)?;
        }
        tally.remember(table, key);
        Ok(tally)
    }

    /// Counts and stores positions a ply above the floor, and returns their sum. The table knows
    /// most of their children, so it takes the children of several to fill a kernel's lanes.
    fn above_floor<T: Tally>(self, table: &Table, parents: &[(Position, Key)]) -> Result<T, Error> {
        let mut children = Vec::with_capacity(parents.len() * 48);
        for (index, (position, _)) in parents.iter().enumerate() {
            let parent = Parent::new(position);
            children.extend(position.legal_moves().iter().map(|&mv| {
                let child = parent.child(mv);
                (index, child, table.prefetch(Key::new(child, T::FLOOR)))
            }));
        }

        let mut sums = vec![T::default(); parents.len()];
        let mut unknown = Vec::with_capacity(children.len());
        let mut places = Vec::with_capacity(children.len());
        for &(index, child, key) in &children {
            if let Some(known) = T::recall(table, key) {
                sums[index] = sums[index].plus(known)?;
            } else {
                unknown.push(child);
                places.push((index, key));
            }
        }
        for (tally, (index, key)) in T::at_floor(self.cpu, &unknown).into_iter().zip(places) {
            tally.remember(table, key);
            sums[index] = sums[index].plus(tally)?;
        }
        sums.iter().zip(parents).for_each(|(sum, &(_, key))| sum.remember(table, key));
        sums.into_iter().try_fold(T::default(), T::plus)
    }

    /// Adds up the `count` of each part, which is given its share by its `size`.
    pub(crate) fn sum<Part: Sync, T: Tally>(
        self,
        parts: &[Part],
        size: fn(&Part) -> usize,
        share: f64,
        count: impl Fn(&Part, f64) -> Result<T, Error> + Sync,
    ) -> Result<T, Error> {
        if share < SMALLEST_SHARE || parts.is_empty() {
            let sum =
                parts.iter().try_fold(T::default(), |sum, part| sum.plus(count(part, 0.0)?))?;
            if share > 0.0 {
                self.progress.advance(share)?;
            }
            return Ok(sum);
        }
        let unit = share / parts.iter().map(size).sum::<usize>() as f64;
        let count = |part| count(part, unit * size(part) as f64);
        if self.parallel && parts.len() > 1 {
            // Parts differ in size, so any of them must be free to be stolen.
            parts.par_iter().with_max_len(1).map(count).try_reduce(T::default, T::plus)
        } else {
            parts.iter().try_fold(T::default(), |sum, part| sum.plus(count(part)?))
        }
    }
}
