//! One cache line of four entries, which threads share with no lock.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::key::Key;

/// A slot holds an entry's data, and its check XOR that data. Halves of two different entries, as a
/// race may leave them, then spell a check that belongs to neither.
#[repr(C, align(64))]
pub(super) struct Bucket([[AtomicU64; 2]; SLOTS]);

pub(super) const SLOTS: usize = 4;

/// All zeros in an unused slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    check: u64,
    /// From the top: the depth, [`HAS_HIGHER_DIGITS`], a value's low digits, and the key's tag.
    data: u64,
}

/// The binary digits of a value that one entry holds.
pub(super) const DIGITS: u32 = 25;
const HAS_HIGHER_DIGITS: u64 = 1 << (u32::BITS + DIGITS);
const DEPTH_SHIFT: u32 = u32::BITS + DIGITS + 1;

impl Entry {
    #[inline]
    pub(super) fn new(key: Key, value: u128) -> Self {
        let depth = u64::from(key.depth).min(u64::MAX >> DEPTH_SHIFT);
        let higher = if value >> DIGITS == 0 { 0 } else { HAS_HIGHER_DIGITS };
        let digits = value as u64 % (1 << DIGITS);
        let data = depth << DEPTH_SHIFT | higher | digits << u32::BITS | u64::from(key.tag());
        Self { check: key.check, data }
    }

    pub(super) fn is_for(self, key: Key) -> bool {
        (self.check == key.check) & (self.tag() == key.tag())
    }

    pub(super) fn low_digits(self) -> u64 {
        (self.data >> u32::BITS) % (1 << DIGITS)
    }

    pub(super) fn has_higher_digits(self) -> bool {
        self.data & HAS_HIGHER_DIGITS != 0
    }

    fn tag(self) -> u32 {
        self.data as u32
    }
}

impl Bucket {
    /// The entry with the tag of `key`, or else any.
    #[inline]
    pub(super) fn likeliest(&self, key: Key) -> Entry {
        let mut likely = 0;
        for slot in 1..SLOTS {
            likely = select_unpredictable(self.data(slot) as u32 == key.tag(), slot, likely);
        }
        self.read(likely)
    }

    /// Keeps `entry` in place of itself, or else of the shallowest. Among equals its check decides,
    /// so that no slot keeps a stale entry for ever.
    #[inline]
    pub(super) fn put(&self, entry: Entry) {
        let worth = |slot: usize| {
            let data = self.data(slot);
            let depth = if data == entry.data { 0 } else { (data >> DEPTH_SHIFT) as usize + 1 };
            depth * SLOTS + (slot ^ (entry.check as usize % SLOTS))
        };
        let least = (0..SLOTS).map(worth).fold(usize::MAX, usize::min);
        self.write((least ^ entry.check as usize) % SLOTS, entry);
    }

    /// Moves to `empty` the entries whose tag has `bit`.
    pub(super) fn split_into(&self, empty: &Self, bit: u32) {
        for slot in 0..SLOTS {
            let (entry, none) = (self.read(slot), Entry::default());
            let (stays, goes) =
                select_unpredictable(entry.tag() & bit == 0, (entry, none), (none, entry));
            self.write(slot, stays);
            empty.write(slot, goes);
        }
    }

    #[inline]
    pub(super) fn data(&self, slot: usize) -> u64 {
        self.0[slot][0].load(Relaxed)
    }

    #[inline]
    fn read(&self, slot: usize) -> Entry {
        let data = self.data(slot);
        Entry { check: self.0[slot][1].load(Relaxed) ^ data, data }
    }

    #[inline]
    fn write(&self, slot: usize, entry: Entry) {
        self.0[slot][0].store(entry.data, Relaxed);
        self.0[slot][1].store(entry.check ^ entry.data, Relaxed);
    }
}
