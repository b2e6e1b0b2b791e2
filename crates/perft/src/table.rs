//! Counts that have been made before, shared between threads.

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use memmap2::{MmapMut, MmapRaw};
use plyforge_movegen::{Position, prefetch};

use crate::Error;
use crate::packed::{Packed, scramble};

/// 128 bits that stand for one number about one position. An entry keeps 88 of them, and others
/// choose its bucket.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    check: u64,
    place: u64,
}

impl Key {
    pub(crate) fn new(position: &Position, depth: u32) -> Self {
        let (packed, seed) = (Packed::up_to_symmetry(position), u64::from(depth) * 2);
        Self { check: packed.digest(seed), place: packed.digest(seed + 1) }
    }

    /// An unrelated key, for one more number about the same position.
    pub(crate) fn next(self) -> Self {
        Self { check: scramble(self.check), place: scramble(self.place) }
    }

    /// The key under which the high half of a very large number is kept.
    fn for_high_half(self) -> Self {
        Self { check: !self.check, place: !self.place }.next()
    }

    fn tag(self) -> u32 {
        self.place as u32 & TAG_MASK
    }
}

#[derive(Debug)]
pub(crate) struct Table {
    memory: MmapRaw,
}

/// One cache line of three entries. Every access takes the lock, so none sees half an entry.
#[repr(C, align(64))]
struct Bucket {
    locked: AtomicU32,
    /// From the top: the work saved, which is zero in an unused entry; [`HAS_HIGH_HALF`]; the tag.
    labels: [AtomicU32; 3],
    checks: [AtomicU64; 3],
    values: [AtomicU64; 3],
}

const TAG_MASK: u32 = (1 << 24) - 1;
const HAS_HIGH_HALF: u32 = 1 << 24;
const WORK_SHIFT: u32 = 25;

impl Table {
    /// The system hands out zeroed pages as they are touched, so a large table costs little until
    /// it is used.
    pub(crate) fn new(mib: usize) -> Result<Self, Error> {
        let bytes = mib.checked_mul(1 << 20).ok_or(io::Error::from(io::ErrorKind::OutOfMemory));
        let memory = bytes.and_then(MmapMut::map_anon);
        let memory = memory.map_err(|cause| Error::Allocation { mib, cause })?;
        // Huge pages spare a miss in the address cache on each probe. Without them it only slows.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory: memory.into() })
    }

    pub(crate) fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    pub(crate) fn get(&self, key: Key) -> Option<u128> {
        let (label, low) = self.bucket(key).if_free(|bucket| {
            let slot = bucket.find(key)?;
            Some((bucket.labels[slot].load(Relaxed), bucket.values[slot].load(Relaxed)))
        })??;
        let high = if label & HAS_HIGH_HALF == 0 { 0 } else { self.get(key.for_high_half())? };
        Some(high << 64 | u128::from(low))
    }

    /// Keeps `value` in place of the entry that saves least work, `leaves` being the work of this.
    pub(crate) fn put(&self, key: Key, value: u128, leaves: u128) {
        let work = (leaves.max(1).ilog2() + 1).min(u32::MAX >> WORK_SHIFT);
        let mut label = work << WORK_SHIFT | key.tag();
        if value >> 64 != 0 {
            label |= HAS_HIGH_HALF;
            self.put(key.for_high_half(), value >> 64, leaves);
        }
        self.bucket(key).if_free(|bucket| {
            let slot = bucket.find(key).unwrap_or_else(|| bucket.cheapest());
            bucket.labels[slot].store(label, Relaxed);
            bucket.checks[slot].store(key.check, Relaxed);
            bucket.values[slot].store(value as u64, Relaxed);
        });
    }

    #[expect(unsafe_code)]
    fn bucket(&self, key: Key) -> &Bucket {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping lives as long as `self`, is aligned to a page, starts as zeros, which
        // are valid atomics, and is reached only through these shared references.
        let buckets = unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), count) };
        &buckets[((u128::from(key.place) * count as u128) >> 64) as usize]
    }
}

impl Bucket {
    /// Does `work` under the lock, or not at all if another thread holds it: a miss is harmless.
    fn if_free<R>(&self, work: impl FnOnce(&Self) -> R) -> Option<R> {
        self.locked.compare_exchange(0, 1, Acquire, Relaxed).ok()?;
        let result = work(self);
        self.locked.store(0, Release);
        Some(result)
    }

    fn find(&self, key: Key) -> Option<usize> {
        (0..3).find(|&slot| {
            self.checks[slot].load(Relaxed) == key.check
                && self.labels[slot].load(Relaxed) & TAG_MASK == key.tag()
        })
    }

    fn cheapest(&self) -> usize {
        (0..3).min_by_key(|&slot| self.labels[slot].load(Relaxed) >> WORK_SHIFT).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use std::{iter, thread};

    use super::*;

    fn keys() -> impl Iterator<Item = Key> {
        iter::successors(Some(Key::new(&Position::START, 3)), |key| Some(key.next()))
    }

    /// Keys that all fall in the first bucket.
    fn rivals() -> impl Iterator<Item = Key> {
        keys().map(|key| Key { place: key.place >> 32, ..key })
    }

    #[test]
    fn keeps_all_128_bits() {
        let table = Table::new(1).unwrap();
        for (key, value) in keys().zip([0, 1, u64::MAX.into(), 1 << 64, u128::MAX]) {
            assert_eq!(table.get(key), None);
            table.put(key, value, value);
            assert_eq!(table.get(key), Some(value));
        }
    }

    #[test]
    fn a_full_bucket_gives_up_its_cheapest_entry() {
        let table = Table::new(1).unwrap();
        for (key, leaves) in rivals().zip([5000, 10, 900, 70]) {
            table.put(key, leaves, leaves);
        }
        let kept: Vec<_> = rivals().take(4).map(|key| table.get(key)).collect();
        assert_eq!(kept, [Some(5000), None, Some(900), Some(70)]);
    }

    #[test]
    fn threads_fighting_over_a_bucket_never_read_a_torn_entry() {
        let table = Table::new(1).unwrap();
        let rivals: Vec<_> = rivals().take(5).collect();
        let fight = || {
            let mut hits = 0;
            for &key in rivals.iter().cycle().take(200_000) {
                table.put(key, key.check.into(), 1);
                if let Some(value) = table.get(key) {
                    assert_eq!(value, key.check.into());
                    hits += 1;
                }
            }
            hits
        };
        let hits: u32 = thread::scope(|scope| {
            [(); 3].map(|()| scope.spawn(fight)).map(|thread| thread.join().unwrap()).iter().sum()
        });
        assert!(hits > 0);
    }
}
