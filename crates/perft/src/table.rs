//! Counts that have been made before, shared between threads.

mod bucket;
mod key;

use std::hint::black_box;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use plyforge_system::{MmapRaw, table_memory};

use self::bucket::{Bucket, DIGITS, Entry, SLOTS};
pub(crate) use self::key::Key;
use crate::Error;

/// The table is in parts, of which ever more are used as it fills. Touching fresh memory can take
/// longer than a whole count that has no need of it.
const PARTS: usize = 16;

/// One entry in this many is counted, so that threads seldom write to the same counter.
const SAMPLING: usize = 256;

#[derive(Debug)]
pub(crate) struct Table {
    memory: MmapRaw,
    /// A power of two. The low bits of a key's tag choose among these.
    parts_in_use: AtomicUsize,
    filling: Filling,
}

/// Threads write to these, so they have a cache line to themselves.
#[derive(Debug, Default)]
#[repr(align(64))]
struct Filling {
    /// About how many have ever been stored.
    entries: AtomicUsize,
    growing: Mutex<()>,
}

impl Table {
    pub(crate) fn new(mib: usize) -> Result<Self, Error> {
        let memory = table_memory(mib).map_err(|cause| Error::Allocation { mib, cause })?;
        Ok(Self { memory, parts_in_use: 1.into(), filling: Filling::default() })
    }

    /// Brings these keys' buckets into the cache. The waits overlap only in a loop this short, and
    /// it reads because a CPU drops prefetches that come so fast.
    #[inline]
    pub(crate) fn warm(&self, keys: &[Key]) {
        black_box(keys.iter().fold(0, |seen, &key| seen ^ self.bucket(key).data(0)));
    }

    #[inline]
    pub(crate) fn prefetch(&self, key: Key) {
        plyforge_movegen::prefetch(self.bucket(key));
    }

    #[inline]
    pub(crate) fn get(&self, key: Key) -> Option<u128> {
        let entry = self.bucket(key).likeliest(key);
        let (is_found, digits) = (entry.is_for(key), entry.low_digits().into());
        if entry.has_higher_digits() && is_found {
            return Some(self.get_higher_digits(key)? << DIGITS | digits);
        }
        is_found.then_some(digits)
    }

    /// Keeps `value` in place of a shallow entry, or of several if it is large.
    #[inline]
    pub(crate) fn put(&self, key: Key, value: u128) {
        let entry = Entry::new(key, value);
        if entry.has_higher_digits() {
            self.put_higher_digits(key, value >> DIGITS);
        }
        self.bucket(key).put(entry);
        if (key.check as usize).is_multiple_of(SAMPLING) {
            self.grow_if_crowded();
        }
    }

    /// Whether it has been filled so many times over that its shallowest entries are mostly gone
    /// before they are wanted.
    pub(crate) fn is_overrun(&self) -> bool {
        self.filling.entries.load(Relaxed) > 3 * SLOTS * self.buckets().len()
    }

    /// Keeps the table from growing while `work` has the bytes that it has not yet touched, unless
    /// another has them or the table is waiting for them.
    pub(crate) fn lend<R>(&self, work: impl FnOnce(usize) -> R) -> Option<R> {
        let _alone = self.filling.growing.try_lock().ok()?;
        let (in_use, spare) = self.in_use_and_spare();
        (self.filling.entries.load(Relaxed) <= in_use.len()).then(|| work(size_of_val(spare)))
    }

    #[cold]
    fn get_higher_digits(&self, key: Key) -> Option<u128> {
        self.get(key.for_higher_digits())
    }

    #[cold]
    fn put_higher_digits(&self, key: Key, digits: u128) {
        self.put(key.for_higher_digits(), digits);
    }

    /// With more than an entry a bucket, buckets begin to overflow. While entries move, other
    /// threads may miss them, which is harmless.
    fn grow_if_crowded(&self) {
        let entries = self.filling.entries.fetch_add(SAMPLING, Relaxed);
        let Ok(_alone) = self.filling.growing.try_lock() else { return };
        let (parts, (in_use, spare)) = (self.parts_in_use.load(Relaxed), self.in_use_and_spare());
        if parts < PARTS && entries > in_use.len() {
            in_use.iter().zip(spare).for_each(|(old, new)| old.split_into(new, parts as u32));
            self.parts_in_use.store(2 * parts, Relaxed);
        }
    }

    fn in_use_and_spare(&self) -> (&[Bucket], &[Bucket]) {
        self.buckets().split_at(self.buckets().len() / PARTS * self.parts_in_use.load(Relaxed))
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        let (buckets, part) =
            (self.buckets(), key.tag() as usize & (self.parts_in_use.load(Relaxed) - 1));
        let in_a_part = buckets.len() / PARTS;
        &buckets[part * in_a_part + ((u128::from(key.place) * in_a_part as u128) >> 64) as usize]
    }

    #[inline]
    #[expect(unsafe_code)]
    fn buckets(&self) -> &[Bucket] {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping lives as long as `self`, is aligned to a page, starts as zeros, which
        // are valid atomics, and is reached only through these shared references.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), count) }
    }
}

#[cfg(test)]
mod tests {
    use std::{iter, thread};

    use plyforge_movegen::Position;

    use super::*;
    use crate::packed::Packed;

    fn keys() -> impl Iterator<Item = Key> {
        let first = Key::new(Packed::new(&Position::START), 3);
        iter::successors(Some(first), |key| Some(key.next()))
    }

    fn value_of(key: Key) -> u128 {
        (key.check >> (u64::BITS - DIGITS)).into()
    }

    /// Keys that all fall in the first bucket.
    fn rivals() -> impl Iterator<Item = Key> {
        keys().map(|key| Key { place: key.place >> 36 << 4, ..key })
    }

    #[test]
    fn keeps_all_128_bits() {
        let table = Table::new(1).unwrap();
        for (key, value) in keys().zip([0, 1, 1 << DIGITS, u64::MAX.into(), 1 << 64, u128::MAX]) {
            assert_eq!(table.get(key), None);
            table.put(key, value);
            assert_eq!(table.get(key), Some(value));
        }
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = Table::new(1).unwrap();
        for (key, depth) in rivals().zip([9, 3, 64, 4, 2]) {
            table.put(Key { depth, ..key }, depth.into());
        }
        let kept: Vec<_> = rivals().take(5).map(|key| table.get(key)).collect();
        assert_eq!(kept, [Some(9), None, Some(64), Some(4), Some(2)]);
    }

    #[test]
    fn entries_outlive_the_tables_growth() {
        let (table, buckets) = (Table::new(1).unwrap(), (1 << 20) / size_of::<Bucket>());
        keys().take(buckets).for_each(|key| table.put(key, value_of(key)));
        assert_eq!(table.parts_in_use.load(Relaxed), PARTS);
        let kept = keys().take(buckets).filter(|&key| table.get(key) == Some(value_of(key)));
        assert!(kept.count() > buckets * 9 / 10);
    }

    #[test]
    fn threads_fighting_over_a_bucket_never_read_a_torn_entry() {
        let table = Table::new(1).unwrap();
        let rivals: Vec<_> = rivals().take(7).collect();
        let fight = || {
            let mut hits = 0;
            for &key in rivals.iter().cycle().take(200_000) {
                table.put(key, value_of(key));
                if let Some(value) = table.get(key) {
                    assert_eq!(value, value_of(key));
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
