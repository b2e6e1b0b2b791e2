use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::key::{Key, TAG_MASK};

/// One cache line of three entries. Every access takes the lock, so none sees half an entry.
#[repr(C, align(64))]
pub(super) struct Bucket {
    locked: AtomicU32,
    labels: [AtomicU32; 3],
    checks: [AtomicU64; 3],
    values: [AtomicU64; 3],
}

/// All zeros in an unused slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// From the top: the work saved, [`HAS_HIGH_HALF`], and the key's tag.
    label: u32,
    check: u64,
    pub(super) low_half: u64,
}

const HAS_HIGH_HALF: u32 = 1 << 24;
const WORK_SHIFT: u32 = 25;

impl Entry {
    /// `leaves` is the work that `value` took.
    pub(super) fn new(key: Key, value: u128, leaves: u128) -> Self {
        let work = (leaves.max(1).ilog2() + 1).min(u32::MAX >> WORK_SHIFT);
        let high_half = if value >> 64 == 0 { 0 } else { HAS_HIGH_HALF };
        let label = work << WORK_SHIFT | high_half | key.tag();
        Self { label, check: key.check, low_half: value as u64 }
    }

    pub(super) fn has_high_half(self) -> bool {
        self.label & HAS_HIGH_HALF != 0
    }

    fn identity(self) -> (u64, u32) {
        (self.check, self.label & TAG_MASK)
    }
}

impl Bucket {
    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        self.if_free(|| self.find((key.check, key.tag())).map(|slot| self.read(slot)))?
    }

    /// Keeps `entry` in place of the one that saves least work.
    pub(super) fn put(&self, entry: Entry) {
        self.if_free(|| {
            let cheapest = || (0..3).min_by_key(|&slot| self.read(slot).label >> WORK_SHIFT);
            self.write(self.find(entry.identity()).or_else(cheapest).unwrap_or(0), entry);
        });
    }

    /// Moves to `other` the entries whose tag has `bit`.
    pub(super) fn split_into(&self, other: &Self, bit: u32) {
        self.if_free(|| {
            for slot in (0..3).filter(|&slot| self.read(slot).label & bit != 0) {
                other.put(self.read(slot));
                self.write(slot, Entry::default());
            }
        });
    }

    /// Does `work` under the lock, or not at all if another thread holds it: a miss is harmless.
    fn if_free<R>(&self, work: impl FnOnce() -> R) -> Option<R> {
        self.locked.compare_exchange(0, 1, Acquire, Relaxed).ok()?;
        let result = work();
        self.locked.store(0, Release);
        Some(result)
    }

    fn find(&self, identity: (u64, u32)) -> Option<usize> {
        (0..3).find(|&slot| self.read(slot).identity() == identity)
    }

    fn read(&self, slot: usize) -> Entry {
        Entry {
            label: self.labels[slot].load(Relaxed),
            check: self.checks[slot].load(Relaxed),
            low_half: self.values[slot].load(Relaxed),
        }
    }

    fn write(&self, slot: usize, entry: Entry) {
        self.labels[slot].store(entry.label, Relaxed);
        self.checks[slot].store(entry.check, Relaxed);
        self.values[slot].store(entry.low_half, Relaxed);
    }
}
