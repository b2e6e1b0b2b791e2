//! Sliding attacks by multiplication: the blockers hash to a slot of a table made by `build/`.

use crate::{Bitboard, Square};

include!(concat!(env!("OUT_DIR"), "/magic_tables.rs"));

struct Magic {
    mask: u64,
    multiplier: u64,
    offset: u32,
    shift: u32,
}

#[inline]
pub(crate) fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    ROOK[square.index()].attacks(occupied)
}

#[inline]
pub(crate) fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    BISHOP[square.index()].attacks(occupied)
}

impl Magic {
    #[inline]
    #[expect(unsafe_code)]
    fn attacks(&self, occupied: Bitboard) -> Bitboard {
        let hash = (occupied.0 & self.mask).wrapping_mul(self.multiplier) >> self.shift;
        // SAFETY: the build script gives each entry `1 << (64 - shift)` slots from its offset.
        Bitboard(unsafe { *ATTACKS.get_unchecked(self.offset as usize + hash as usize) })
    }
}
