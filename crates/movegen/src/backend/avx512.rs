//! A whole set of moves in one store, with no branch that depends on its size.

use std::arch::x86_64::*;

use crate::move_list::Slots;
use crate::{Position, Selection};

/// No set is larger: a queen has 27 moves, and each pawn of a set needs two squares to itself.
const MOVES_IN_A_REGISTER: usize = 32;

/// Writes the moves to the front of `slots`, and counts them.
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn write(position: &Position, selection: Selection, slots: &mut Slots) -> usize {
    let every_square: [u8; 64] = std::array::from_fn(|index| index as u8);
    // SAFETY: the array is a register long.
    let every_square = unsafe { _mm512_loadu_si512(every_square.as_ptr().cast()) };
    let mut filled = 0;
    position.generate(
        selection,
        #[inline(always)]
        |set| {
            let room = &mut slots[filled..filled + MOVES_IN_A_REGISTER];
            // SAFETY: `room` is a register long, and its first `set.len()` slots get the bits of moves.
            unsafe {
                let targets =
                    _mm512_mask_compress_epi8(every_square, set.targets().0, every_square);
                let targets = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(targets));
                let scaled = _mm512_mullo_epi16(targets, _mm512_set1_epi16(set.stride as i16));
                let moves = _mm512_add_epi16(scaled, _mm512_set1_epi16(set.base as i16));
                _mm512_storeu_si512(room.as_mut_ptr().cast(), moves);
            }
            filled += set.len();
        },
    );
    filled
}
