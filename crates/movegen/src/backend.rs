//! Writing out move lists, with the best instructions that the CPU has. All give the same list.

#![expect(unsafe_code)]

#[cfg(avx512)]
#[clippy::msrv = "1.89"]
mod avx512;

use std::mem::MaybeUninit;

use crate::move_list::Slots;
use crate::{MoveList, Position, Selection};

/// The compiler builds the list where the caller wants it only if a single call does all the
/// writing. Otherwise it copies every slot, which takes an eighth of the time.
#[inline]
pub(crate) fn list(position: &Position, selection: Selection) -> MoveList {
    let mut list = MaybeUninit::uninit();
    fill(position, selection, &mut list);
    // SAFETY: `fill` writes a list.
    unsafe { list.assume_init() }
}

#[inline(never)]
fn fill(position: &Position, selection: Selection, list: &mut MaybeUninit<MoveList>) {
    let list = list.write(MoveList::new());
    #[cfg(avx512)]
    if crate::Backend::Avx512.is_available() {
        // SAFETY: the CPU has the instructions, and `write` fills as many slots as it says.
        return unsafe { list.overwrite(|slots| avx512::write(position, selection, slots)) };
    }
    // SAFETY: `write_one_by_one` fills as many slots as it says.
    unsafe { list.overwrite(|slots| write_one_by_one(position, selection, slots)) }
}

#[inline(never)]
fn write_one_by_one(position: &Position, selection: Selection, slots: &mut Slots) -> usize {
    let mut filled = 0;
    position.generate(
        selection,
        #[inline(always)]
        |set| {
            for mv in set {
                slots[filled].write(mv);
                filled += 1;
            }
        },
    );
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_portable_list_is_that_of_this_cpu() {
        let (mut rng, mut position) = (fastrand::Rng::with_seed(1), Position::START);
        for _ in 0..5000 {
            for selection in [Selection::All, Selection::CapturesAndPromotions, Selection::Quiet] {
                let mut portable = MoveList::new();
                let write = |slots: &mut Slots| write_one_by_one(&position, selection, slots);
                // SAFETY: as in `fill`.
                unsafe { portable.overwrite(write) };
                assert_eq!(portable[..], list(&position, selection)[..], "{position:?}");
            }
            let moves = position.legal_moves();
            let mv = rng.choice(&moves[..]).filter(|_| position.fullmove_number() < 80);
            position = mv.map_or(Position::START, |&mv| position.after(mv));
        }
    }
}
