//! Counting distinct positions, ply by ply, comparing them whole.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use plyforge_movegen::Position;
use rayon::prelude::*;

use crate::packed::Packed;
use crate::progress::Progress;
use crate::{Error, Forecast};

/// A ply is kept in this many sets, so that threads seldom want the same one, and so that growing
/// one takes little extra memory.
const SHARDS: usize = 256;

/// The last ply is only counted, so it may be made in up to this many passes, each of some shards.
const MAX_PASSES: usize = 16;

const PARENTS_PER_TASK: usize = 512;

/// A hash set has a control byte for each slot, and leaves an eighth of them free.
const BYTES_PER_PLACE: usize = (size_of::<Packed>() + 1) * 8 / 7 + 1;

pub(crate) struct Census<'a> {
    pub(crate) budget_mib: usize,
    pub(crate) parallel: bool,
    pub(crate) progress: &'a Progress<'a>,
}

impl Census<'_> {
    pub(crate) fn count(&self, root: &Position, depth: u32) -> Result<u128, Error> {
        if depth == 0 {
            return Ok(1);
        }
        let mut parents = vec![vec![Packed::new(root)]];
        let mut forecast = Forecast::new(self.budget_mib.saturating_mul(1 << 20) / BYTES_PER_PLACE);
        for ply in 1..depth {
            let known = parents.iter().flatten();
            if let Some(ahead) = forecast.first_ply_over(known, |it| it.unpack(), depth - ply) {
                return Err(Error::OverBudget { ply: ply - 1 + ahead, mib: self.budget_mib });
            }
            let shards = self.children(&parents, ply, 0..SHARDS)?;
            parents = shards.into_iter().map(Vec::from_iter).collect();
        }

        let (mut count, mut done, mut shards_per_pass) = (0, 0, SHARDS);
        while done < SHARDS {
            let share = shards_per_pass as f64 / SHARDS as f64;
            match self.children(&parents, depth, done..done + shards_per_pass) {
                Ok(shards) => {
                    count += shards.iter().map(|shard| shard.len() as u128).sum::<u128>();
                    done += shards_per_pass;
                    self.progress.advance(share)?;
                }
                Err(Error::OverBudget { .. } | Error::OutOfMemory { .. })
                    if shards_per_pass > SHARDS / MAX_PASSES =>
                {
                    shards_per_pass /= 2;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(count)
    }

    /// The distinct children of `parents` that belong in the `wanted` shards.
    fn children(
        &self,
        parents: &[Vec<Packed>],
        ply: u32,
        wanted: Range<usize>,
    ) -> Result<Vec<HashSet<Packed>>, Error> {
        let shards: Vec<Mutex<HashSet<Packed>>> =
            wanted.clone().map(|_| Mutex::default()).collect();
        let held = parents.iter().map(|shard| size_of_val(shard.as_slice())).sum();
        let bytes = AtomicUsize::new(held);

        let expand = |parents: &[Packed]| {
            let mut sorted = vec![Vec::new(); wanted.len()];
            for parent in parents.iter().map(|packed| packed.unpack()) {
                for &mv in &parent.legal_moves() {
                    let child = Packed::new(&parent.after(mv));
                    let shard = child.digest(1) as usize % SHARDS;
                    if wanted.contains(&shard) {
                        sorted[shard - wanted.start].push(child);
                    }
                }
            }
            for (shard, children) in shards.iter().zip(sorted) {
                let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
                let before = shard.capacity();
                shard.try_reserve(children.len()).map_err(|_| Error::OutOfMemory { ply })?;
                let grown = (shard.capacity() - before) * BYTES_PER_PLACE;
                if (bytes.fetch_add(grown, Relaxed) + grown) >> 20 >= self.budget_mib {
                    return Err(Error::OverBudget { ply, mib: self.budget_mib });
                }
                shard.extend(children);
            }
            self.progress.advance(0.0)
        };

        let tasks: Vec<_> =
            parents.iter().flat_map(|shard| shard.chunks(PARENTS_PER_TASK)).collect();
        if self.parallel && tasks.len() > 1 {
            tasks.into_par_iter().try_for_each(expand)?;
        } else {
            tasks.into_iter().try_for_each(expand)?;
        }
        let unlock = |shard: Mutex<_>| shard.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(shards.into_iter().map(unlock).collect())
    }
}
