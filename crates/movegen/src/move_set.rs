use std::fmt;
use std::iter::FusedIterator;

use crate::moves::Tag;
use crate::{Bitboard, Move, PieceKind, Square};

/// Moves of one sort, one to each of a set of squares: those of one piece, or of all the pawns
/// that step the same way. It is an iterator, and knows its length without listing them.
///
/// ```
/// use plyforge_movegen::{PieceKind, Position, Selection};
///
/// let mut knight_moves = 0;
/// Position::START.generate(Selection::All, |set| {
///     if set.kind() == PieceKind::Knight {
///         knight_moves += set.len();
///     }
/// });
/// assert_eq!(knight_moves, 4);
/// ```
#[derive(Clone)]
pub struct MoveSet {
    targets: Bitboard,
    /// The bits of the move to square `n` are `base + n * stride`.
    pub(crate) base: u16,
    pub(crate) stride: u16,
}

impl MoveSet {
    /// The squares that the remaining moves go to; for castling, the rook's.
    #[inline]
    pub fn targets(&self) -> Bitboard {
        self.targets
    }

    /// The kind of piece that makes these moves.
    #[inline]
    pub fn kind(&self) -> PieceKind {
        // Any square will do that leaves room for a pawn to have come from the board.
        self.move_to(Square::D4).kind()
    }

    /// The same set without the moves that end outside `squares`.
    #[inline]
    #[must_use]
    pub fn ending_on(self, squares: Bitboard) -> Self {
        Self { targets: self.targets & squares, ..self }
    }

    #[inline]
    pub(crate) fn from_square(tag: Tag, from: Square, targets: Bitboard) -> Self {
        Self { targets, base: tag.bits() | from as u16, stride: 1 << 6 }
    }

    /// Moves that each add `offset` to a square's index.
    #[inline]
    pub(crate) fn by_offset(tag: Tag, offset: i8, targets: Bitboard) -> Self {
        let base = tag.bits().wrapping_add_signed(-i16::from(offset));
        Self { targets, base, stride: (1 << 6) + 1 }
    }

    #[inline]
    fn move_to(&self, target: Square) -> Move {
        Move::from_tagged_bits(self.base + target as u16 * self.stride)
    }
}

impl Iterator for MoveSet {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        let target = self.targets.first()?;
        self.targets.0 &= self.targets.0 - 1;
        Some(self.move_to(target))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.targets.into_iter().size_hint()
    }
}

impl ExactSizeIterator for MoveSet {}

impl FusedIterator for MoveSet {}

impl fmt::Debug for MoveSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.clone()).finish()
    }
}
