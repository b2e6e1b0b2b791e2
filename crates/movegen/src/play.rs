//! Making moves.

use std::fmt;

use crate::PieceKind::{King, Pawn, Rook};
use crate::legality::en_passant_victim;
use crate::{Bitboard, Color, Move, Piece, Position, Square, attacks, zobrist};

impl Position {
    /// Makes a move, or leaves the position as it is if the move is illegal.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if !self.is_legal(mv) {
            return Err(IllegalMove);
        }
        self.play_unchecked(mv);
        Ok(())
    }

    /// The position after a move that is known to be legal, as [`Self::play_unchecked`] makes it.
    #[inline]
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.play_unchecked(mv);
        next
    }

    /// Makes a move that is known to be legal. An illegal one panics in a debug build, and
    /// otherwise leaves a meaningless position; memory stays safe.
    #[inline]
    pub fn play_unchecked(&mut self, mv: Move) {
        debug_assert!(self.is_legal(mv), "{mv:?} is illegal in {self}");
        let us = self.side_to_move;
        let (from, to, kind) = (mv.from(), mv.to(), mv.kind());

        self.end_turn();
        if self.board.by_color(!us).contains(to) {
            self.capture(to, !us);
        }
        if mv.is_ordinary() {
            self.slide(kind.of(us), from, to);
        } else {
            self.play_special(mv, us);
        }
        if kind == Pawn {
            self.halfmove_clock = 0;
        }

        let home = if kind == King { us.back_rank().into() } else { Bitboard::EMPTY };
        let lost_rights = self.castling_rooks & (home | from | to);
        self.castling_rooks ^= lost_rights;
        self.key ^= zobrist::rights(lost_rights);

        self.find_checkers();
        if kind == Pawn && from.index() ^ to.index() == 16 {
            self.note_double_step(Square::from_low_bits(from.index().midpoint(to.index())));
        }
    }

    /// The key after a move, long before [`Self::after`] has it, for prefetching from a table.
    /// It is wrong after castling, en passant, a promotion, or a move that changes a right.
    #[inline]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let (us, piece) = (self.side_to_move, mv.kind().of(self.side_to_move));
        let taken =
            self.board.kind_at(mv.to()).map_or(0, |kind| zobrist::piece(kind.of(!us), mv.to()));
        let moved = zobrist::piece(piece, mv.from()) ^ zobrist::piece(piece, mv.to());
        self.key ^ zobrist::BLACK_TO_MOVE ^ moved ^ taken
    }

    /// The position after a null move, unless the side to move is in check.
    #[inline]
    pub fn after_pass(&self) -> Option<Self> {
        let mut next = *self;
        next.end_turn();
        (!self.is_check()).then_some(next)
    }

    #[inline]
    pub(crate) fn find_checkers(&mut self) {
        let us = self.side_to_move;
        self.checkers = self.board.attackers(self.king(us), !us, self.board.occupied());
    }

    /// Records that the waiting side's pawn has just stepped over `skipped`.
    #[inline]
    pub(crate) fn note_double_step(&mut self, skipped: Square) {
        self.skipped_square = Some(skipped);
        let us = self.side_to_move;
        let takers = attacks::pawn(!us, skipped) & self.board.pieces(us, Pawn);
        if takers.into_iter().any(|from| self.en_passant_is_safe(from, skipped)) {
            self.en_passant = Some(skipped);
            self.key ^= zobrist::rights(skipped.into());
        }
    }

    #[inline]
    fn end_turn(&mut self) {
        let black_moved = self.side_to_move == Color::Black;
        self.fullmove_number = self.fullmove_number.saturating_add(black_moved.into());
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.side_to_move = !self.side_to_move;
        self.skipped_square = None;
        self.key ^= zobrist::BLACK_TO_MOVE ^ zobrist::rights(self.en_passant.take().into());
    }

    fn play_special(&mut self, mv: Move, us: Color) {
        let (from, to) = (mv.from(), mv.to());
        if let Some(castling) = mv.castling() {
            self.slide(King.of(us), from, castling.king_to());
            self.slide(Rook.of(us), to, castling.rook_to());
        } else if let Some(kind) = mv.promotion() {
            self.toggle(Pawn.of(us), from);
            self.toggle(kind.of(us), to);
        } else {
            self.slide(Pawn.of(us), from, to);
            self.toggle(Pawn.of(!us), en_passant_victim(from, to));
        }
    }

    #[inline]
    fn capture(&mut self, square: Square, owner: Color) {
        if let Some(kind) = self.board.kind_at(square) {
            self.toggle(kind.of(owner), square);
            self.halfmove_clock = 0;
        }
    }

    #[inline]
    fn slide(&mut self, piece: Piece, from: Square, to: Square) {
        self.board.toggle(piece, Bitboard::from(from) ^ to);
        self.key ^= zobrist::piece(piece, from) ^ zobrist::piece(piece, to);
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.board.toggle(piece, square.into());
        self.key ^= zobrist::piece(piece, square);
    }
}

/// The move is not legal in the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IllegalMove;

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the move is illegal in this position")
    }
}

impl std::error::Error for IllegalMove {}
