use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::{fmt, slice};

use crate::Move;

/// Moves on the stack, with room for those of any position. It is used as a slice.
///
/// ```
/// use plyforge_movegen::{Position, Square};
///
/// let mut moves = Position::START.legal_moves();
/// moves.retain(|mv| mv.from() == Square::E2);
/// moves.sort_by_key(|mv| mv.to());
/// assert_eq!(moves[1].to(), Square::E4);
/// ```
#[derive(Clone)]
pub struct MoveList {
    len: usize,
    moves: Slots,
}

pub(crate) type Slots = [MaybeUninit<Move>; MoveList::CAPACITY];

impl MoveList {
    /// More moves than any position has, reachable or not.
    ///
    /// Each of n pieces has at most 27 moves, and each other square is reached by at most 16
    /// pieces, so there are at most 640; under-promotions and castling add at most 68.
    pub const CAPACITY: usize = 768;

    /// An empty list.
    #[inline]
    pub const fn new() -> Self {
        Self { len: 0, moves: [const { MaybeUninit::uninit() }; Self::CAPACITY] }
    }

    /// Adds a move.
    ///
    /// # Panics
    /// If the list already holds [`Self::CAPACITY`] moves.
    #[inline]
    pub fn push(&mut self, mv: Move) {
        self.moves[self.len].write(mv);
        self.len += 1;
    }

    /// Keeps, in order, only the moves that pass the test.
    pub fn retain(&mut self, mut keep: impl FnMut(Move) -> bool) {
        let mut kept = 0;
        for index in 0..self.len {
            self[kept] = self[index];
            kept += usize::from(keep(self[index]));
        }
        self.len = kept;
    }

    /// Lets `write` put the moves at the front of the slots, and say how many they are.
    ///
    /// # Safety
    /// `write` must return no more than the number of slots that it has filled.
    #[inline(always)]
    #[expect(unsafe_code)]
    pub(crate) unsafe fn overwrite(&mut self, write: impl FnOnce(&mut Slots) -> usize) {
        self.len = write(&mut self.moves);
    }
}

impl Default for MoveList {
    fn default() -> Self {
        Self::new()
    }
}

#[expect(unsafe_code)]
impl Deref for MoveList {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        // SAFETY: the first `len` moves have been written.
        unsafe { slice::from_raw_parts(self.moves.as_ptr().cast(), self.len) }
    }
}

#[expect(unsafe_code)]
impl DerefMut for MoveList {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Move] {
        // SAFETY: the first `len` moves have been written.
        unsafe { slice::from_raw_parts_mut(self.moves.as_mut_ptr().cast(), self.len) }
    }
}

impl fmt::Debug for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = slice::Iter<'a, Move>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl IntoIterator for MoveList {
    type Item = Move;
    type IntoIter = Moves;

    #[inline]
    fn into_iter(self) -> Moves {
        Moves { list: self, next: 0 }
    }
}

/// The moves of a [`MoveList`], by value.
#[derive(Clone, Debug)]
pub struct Moves {
    list: MoveList,
    next: usize,
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        let mv = *self.list.get(self.next)?;
        self.next += 1;
        Some(mv)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.list[self.next..].iter().size_hint()
    }
}

impl ExactSizeIterator for Moves {}
