//! Counting a tree depth first, down to where a kernel takes over.

use plyforge_movegen::Position;
use rayon::prelude::*;

use crate::Error;
use crate::backend::Cpu;
use crate::bundle::{Bundle, Strand, USUAL_MOVES};
use crate::kernel::MAX_KERNEL_DEPTH;
use crate::packed::{Packed, Parent};
use crate::progress::Progress;
use crate::table::{Key, Table};
use crate::tally::Tally;

/// A smaller part of a count is left to one thread, and moves the progress bar in one step.
const SMALLEST_SHARE: f64 = 0.001;

/// The lines that go a ply deeper together. Few positions have more, and it bounds the memory.
const LONG_STRAND: usize = 2048;

/// The lines whose ends go to a kernel together: enough to fill lanes, and not the cache.
const SHORT_STRAND: usize = 48;

/// The misses that go to the kernel together, and how many probes ahead a bucket is asked for.
const MISSES: usize = 8;
const AHEAD: usize = 32;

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

    /// Slides the bundle down until a ply beyond its lines is the floor.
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
        let (parent, moves) = (Parent::new(position), position.legal_moves());
        let keys: Vec<_> =
            moves.iter().map(|&mv| Key::new(parent.child(mv), key.depth - 1)).collect();
        table.warm(&keys);

        let children = moves.iter().copied().zip(keys);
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
        let mut children = Vec::with_capacity(parents.len() * USUAL_MOVES);
        let mut families = Vec::with_capacity(parents.len());
        for (position, _) in parents {
            let (parent, start) = (Parent::new(position), children.len());
            children.extend(position.legal_moves().iter().map(|&mv| parent.child(mv)));
            families.push(start..children.len());
        }
        let tallies = if table.is_overrun() {
            T::at_floor(self.cpu, &children)
        } else {
            self.look_up_at_floor(table, &children)
        };
        families.into_iter().zip(parents).try_fold(T::default(), |sum, (family, &(_, key))| {
            let tally = tallies[family].iter().copied().try_fold(T::default(), T::plus)?;
            tally.remember(table, key);
            sum.plus(tally)
        })
    }

    /// Memory is waited for while the kernel works: each probe asks for a later one's bucket, and
    /// the kernel runs as soon as there are misses enough for its lanes.
    fn look_up_at_floor<T: Tally>(self, table: &Table, positions: &[Packed]) -> Vec<T> {
        let keys: Vec<_> = positions.iter().map(|&position| Key::new(position, T::FLOOR)).collect();
        table.warm(&keys[..keys.len().min(AHEAD)]);
        let (mut tallies, mut next) = (vec![T::default(); keys.len()], 0);
        while next < keys.len() {
            // Hits and misses come at random, so they are parted with no branch.
            let (mut unknown, mut misses) = ([0; MISSES], 0);
            while misses < MISSES && next < keys.len() {
                keys.get(next + AHEAD).inspect(|&&later| table.prefetch(later));
                let known = T::recall(table, keys[next]);
                (tallies[next], unknown[misses]) = (known.unwrap_or_default(), next);
                (misses, next) = (misses + usize::from(known.is_none()), next + 1);
            }
            let missing = unknown.map(|index| positions[index]);
            for (index, tally) in unknown.into_iter().zip(T::at_floor(self.cpu, &missing[..misses]))
            {
                tally.remember(table, keys[index]);
                tallies[index] = tally;
            }
        }
        tallies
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
            sum_in_parallel(parts.len(), &|index| count(&parts[index]))
        } else {
            parts.iter().try_fold(T::default(), |sum, part| sum.plus(count(part)?))
        }
    }
}

fn sum_in_parallel<T: Tally>(
    parts: usize,
    count: &(dyn Fn(usize) -> Result<T, Error> + Sync),
) -> Result<T, Error> {
    // Parts differ in size, so any of them must be free to be stolen.
    (0..parts).into_par_iter().with_max_len(1).map(count).try_reduce(T::default, T::plus)
}
