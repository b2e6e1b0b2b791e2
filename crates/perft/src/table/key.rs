use plyforge_movegen::Position;

use crate::packed::{Packed, scramble};

pub(super) const TAG_MASK: u32 = (1 << 24) - 1;

/// 128 bits that stand for one number about one position. An entry keeps 88 of them, and others
/// choose its bucket.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(super) check: u64,
    pub(super) place: u64,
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
    pub(super) fn for_high_half(self) -> Self {
        Self { check: !self.check, place: !self.place }.next()
    }

    pub(super) fn tag(self) -> u32 {
        self.place as u32 & TAG_MASK
    }
}
