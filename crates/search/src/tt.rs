//! The transposition table (TT): what is known about positions that have been searched.
//!
//! Threads share it without locks. A race, like a clash of keys, can pair a position with another's
//! entry; that costs a wrong score now and then, and a move is checked before it is made.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use plyforge_movegen::{Move, prefetch};
use plyforge_system::{MmapRaw, table_memory};

use crate::params::{DEPTH_LOST_BY_AGE, REPLACEMENT_SLACK};
use crate::score::Bound;
use crate::{Depth, Score};

/// The system has refused the memory for a table.
#[derive(Debug, thiserror::Error)]
#[error("cannot allocate a table of {mib} MiB: {cause}")]
pub struct AllocationError {
    mib: usize,
    cause: io::Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TtEntry {
    pub(crate) mv: Option<Move>,
    pub(crate) score: Score,
    pub(crate) bound: Bound,
    pub(crate) depth: Depth,
    /// The evaluator's own score, without corrections. It means nothing in check.
    pub(crate) evaluation: Score,
    /// Whether the position has been on a principal variation.
    pub(crate) tt_pv: bool,
}

impl TtEntry {
    /// An entry that spares only the evaluation.
    pub(crate) fn of_evaluation(evaluation: Score) -> Self {
        let (score, bound, depth) = (Score::DRAW, Bound::Unknown, Depth::ZERO);
        Self { mv: None, score, bound, depth, evaluation, tt_pv: false }
    }

    pub(crate) fn fails_low(&self, alpha: Score) -> bool {
        self.bound != Bound::Unknown && self.score <= alpha
    }
}

#[derive(Debug)]
pub(crate) struct TranspositionTable {
    memory: MmapRaw,
    /// Counts searches, so that old entries give way.
    age: u8,
}

/// Half a cache line.
#[repr(C, align(32))]
struct Bucket {
    entries: [AtomicU64; 3],
    /// The low bits of each key. The high bits choose the bucket.
    tags: [AtomicU16; 3],
}

const AGES: u8 = 32;

impl TranspositionTable {
    pub(crate) fn new(mib: usize) -> Result<Self, AllocationError> {
        let memory = table_memory(mib.max(1)).map_err(|cause| AllocationError { mib, cause })?;
        Ok(Self { memory, age: 0 })
    }

    #[expect(unsafe_code)]
    pub(crate) fn clear(&mut self) {
        // SAFETY: the bytes are the mapping's own, and `&mut self` rules out any other access.
        unsafe { self.memory.as_mut_ptr().write_bytes(0, self.memory.len()) };
        self.age = 0;
    }

    pub(crate) fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// Starts to bring a key's bucket into the cache. Waiting for it would be the search's largest cost.
    #[inline]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    /// The entry for a position that is `ply` plies from the root.
    #[inline]
    pub(crate) fn get(&self, key: u64, ply: usize) -> Option<TtEntry> {
        let bucket = self.bucket(key);
        let entry = Packed(bucket.entries[bucket.find(key)?].load(Relaxed)).unpack()?;
        Some(TtEntry { score: entry.score.delayed_by(ply as i32), ..entry })
    }

    /// Stores an entry, with its mate counted from the position itself rather than from the root.
    #[inline]
    pub(crate) fn put(&self, key: u64, ply: usize, mut entry: TtEntry) {
        let bucket = self.bucket(key);
        let packed = |slot: usize| Packed(bucket.entries[slot].load(Relaxed));
        let found = bucket.find(key);
        if let Some(old) = found.map(packed) {
            let slack = REPLACEMENT_SLACK + 2 * i32::from(entry.tt_pv);
            let is_far_deeper = old.depth() >= entry.depth + slack;
            if is_far_deeper && old.age() == self.age && entry.bound != Bound::Exact {
                return;
            }
            entry.mv = entry.mv.or(old.mv());
        }
        let least_useful = || (0..3).min_by_key(|&slot| packed(slot).worth(self.age));
        let slot = found.or_else(least_useful).unwrap_or_default();
        entry.score = entry.score.delayed_by(-(ply as i32));
        bucket.entries[slot].store(Packed::new(entry, self.age).0, Relaxed);
        bucket.tags[slot].store(key as u16, Relaxed);
    }

    /// The thousandths of a sample that this search has written.
    pub(crate) fn hashfull(&self) -> u32 {
        let sample = self.buckets().iter().flat_map(|bucket| &bucket.entries).take(1000);
        let sample = sample.map(|entry| Packed(entry.load(Relaxed)));
        sample.filter(|entry| entry.is_used() && entry.age() == self.age).count() as u32
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }

    #[inline]
    #[expect(unsafe_code)]
    fn buckets(&self) -> &[Bucket] {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping is page-aligned and outlives the slice; any bits are valid atomics.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), count) }
    }
}

impl Bucket {
    #[inline]
    fn find(&self, key: u64) -> Option<usize> {
        self.tags.iter().position(|tag| tag.load(Relaxed) == key as u16)
    }
}

/// From the low end: move, score and evaluation in 16 bits each; depth plus one in 8, so that only
/// an unused entry has zero there; bound in 2; `tt_pv` in 1; age in 5.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline]
    fn new(entry: TtEntry, age: u8) -> Self {
        Self(
            u64::from(entry.mv.map_or(0, Move::to_bits))
                | u64::from(entry.score.0 as u16) << 16
                | u64::from(entry.evaluation.0 as u16) << 32
                | u64::from(entry.depth.plies().min(254) + 1) << 48
                | (entry.bound as u64) << 56
                | u64::from(entry.tt_pv) << 58
                | u64::from(age) << 59,
        )
    }

    #[inline]
    fn unpack(self) -> Option<TtEntry> {
        const BOUNDS: [Bound; 4] = [Bound::Unknown, Bound::Lower, Bound::Upper, Bound::Exact];
        let score_at = |shift: u32| Score(((self.0 >> shift) as i16).into());
        self.is_used().then(|| TtEntry {
            mv: self.mv(),
            score: score_at(16),
            evaluation: score_at(32),
            depth: self.depth(),
            bound: BOUNDS[(self.0 >> 56) as usize % 4],
            tt_pv: self.0 >> 58 & 1 != 0,
        })
    }

    fn is_used(self) -> bool {
        self.depth() >= Depth::ZERO
    }

    fn mv(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }

    fn depth(self) -> Depth {
        Depth(((self.0 >> 48) as u8).into()) - 1
    }

    fn age(self) -> u8 {
        (self.0 >> 59) as u8
    }

    fn worth(self, now: u8) -> Depth {
        self.depth() - DEPTH_LOST_BY_AGE * i32::from(now.wrapping_sub(self.age()) % AGES)
    }
}

#[cfg(test)]
mod tests {
    use plyforge_movegen::Position;

    use super::*;

    #[test]
    fn an_entry_comes_back_with_its_mate_counted_from_the_new_ply() {
        let mut tt = TranspositionTable::new(1).unwrap();
        let entry = TtEntry {
            mv: Some(Position::START.legal_moves()[0]),
            score: Score::mated_at(9),
            bound: Bound::Upper,
            depth: Depth::MAX,
            evaluation: Score(-321),
            tt_pv: true,
        };
        tt.put(77, 5, entry);
        assert_eq!(tt.get(77, 2), Some(TtEntry { score: Score::mated_at(6), ..entry }));
        assert_eq!((tt.get(78, 2), tt.get(0, 2)), (None, None));
        tt.clear();
        assert_eq!(tt.get(77, 2), None);
    }
}
