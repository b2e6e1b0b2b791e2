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

    /// Makes a move that is known to be legal, as [`Self::after`] does.
    #[inline(always)]
    pub fn play_unchecked(&mut self, mv: Move) {
        *self = self.after(mv);
    }

    /// The position after a move that is known to be legal. An illegal one panics in a debug
    /// build, and otherwise gives a meaningless position; memory stays safe.
    // The new position is put together in registers and written once: patching a copy in memory
    // stalls whoever reads it next.
    #[inline(always)]
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        debug_assert!(self.is_legal(mv), "{mv:?} is illegal in {self}");
        let (from, to, piece) = (mv.from(), mv.to(), mv.kind().of(self.side_to_move));
        let skipped_square = skipped_by(mv);
        let has_takers = |skipped| self.pawns_attacking(skipped, !piece.color).any();
        if !mv.is_ordinary() || skipped_square.is_some_and(has_takers) {
            return self.after_special(mv);
        }
        let recorded = self.with_move_recorded(mv);
        Self {
            board: self.board.with_move(piece, from, to),
            key: recorded.key ^ zobrist::piece(piece, from) ^ zobrist::piece(piece, to),
            checkers: self.checks_given(mv),
            skipped_square,
            ..recorded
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
        (!self.is_check()).then(|| self.with_turn_ended())
    }

    pub(crate) fn find_checkers(&mut self) {
        let us = self.side_to_move;
        self.checkers = self.board.attackers(self.king(us), !us, self.board.occupied());
    }

    /// Records that the waiting side's pawn has just stepped over `skipped`.
    pub(crate) fn with_double_step(mut self, skipped: Square) -> Self {
        self.skipped_square = Some(skipped);
        let takers = self.pawns_attacking(skipped, self.side_to_move);
        if takers.into_iter().any(|from| self.en_passant_is_safe(from, skipped)) {
            self.en_passant = Some(skipped);
            self.key ^= zobrist::en_passant(self.en_passant);
        }
        self
    }

    #[inline]
    pub(crate) fn pawns_attacking(&self, square: Square, color: Color) -> Bitboard {
        attacks::pawn(!color, square) & self.board.pieces(color, Pawn)
    }

    /// All that a move changes but the board, the checkers and the keys of the mover's pieces.
    #[inline(always)]
    fn with_move_recorded(&self, mv: Move) -> Self {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let mut next = self.with_turn_ended();
        if mv.kind() == Pawn {
            next.halfmove_clock = 0;
        }
        if self.board.by_color(!us).contains(to) {
            next.halfmove_clock = 0;
            next.key ^= zobrist::piece(self.board.kind_on_occupied(to).of(!us), to);
        }
        let touched = Bitboard::from(from) | to;
        if (touched & (self.castling_rooks | self.board.by_kind(King))).any() {
            let home = if mv.kind() == King { us.back_rank().into() } else { Bitboard::EMPTY };
            let lost_rights = self.castling_rooks & (home | touched);
            next.castling_rooks ^= lost_rights;
            next.key ^= zobrist::rights(lost_rights);
        }
        next
    }

    /// The checkers after an ordinary move: the piece itself, or a slider that it uncovers. Neither
    /// is often in line with the king, so this beats the large table of sliding attacks.
    #[inline(always)]
    fn checks_given(&self, mv: Move) -> Bitboard {
        let (us, board, from) = (self.side_to_move, &self.board, mv.from());
        let king = self.king(!us);
        let direct = attacks::on_empty_board(mv.kind().of(!us), king) & mv.to();
        let sliders = (board.diagonal_sliders() | board.straight_sliders()) & board.by_color(us);
        let in_line = sliders & attacks::line(king, from) & !Bitboard::from(from);
        if (direct | in_line).is_empty() {
            return Bitboard::EMPTY;
        }
        let occupied = board.occupied() ^ from | mv.to();
        let suspects = direct | in_line & board.sliders_aligned_with(king);
        let has_clear_line =
            |&suspect: &Square| (attacks::between(king, suspect) & occupied).is_empty();
        suspects.into_iter().filter(has_clear_line).collect()
    }

    #[inline(always)]
    fn with_turn_ended(&self) -> Self {
        let black_moved = self.side_to_move == Color::Black;
        Self {
            key: self.key ^ zobrist::BLACK_TO_MOVE ^ zobrist::en_passant(self.en_passant),
            halfmove_clock: self.halfmove_clock.saturating_add(1),
            fullmove_number: self.fullmove_number.saturating_add(black_moved.into()),
            side_to_move: !self.side_to_move,
            skipped_square: None,
            en_passant: None,
            ..*self
        }
    }

    /// Castling, promotion, en passant, and a double step that may allow en passant.
    fn after_special(&self, mv: Move) -> Self {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let mut next = self.with_move_recorded(mv);
        if let Some(castling) = mv.castling() {
            next.slide(King.of(us), from, castling.king_to());
            next.slide(Rook.of(us), to, castling.rook_to());
        } else if let Some(kind) = mv.promotion() {
            next.board.remove(to);
            next.toggle(Pawn.of(us), from);
            next.toggle(kind.of(us), to);
        } else {
            next.slide(Pawn.of(us), from, to);
            if mv.is_en_passant() {
                next.toggle(Pawn.of(!us), en_passant_victim(from, to));
            }
        }
        next.find_checkers();
        skipped_by(mv).map_or(next, |skipped| next.with_double_step(skipped))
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

/// The square that a pawn's double step passes over.
#[inline(always)]
pub(crate) fn skipped_by(mv: Move) -> Option<Square> {
    let (from, to) = (mv.from().index(), mv.to().index());
    (from ^ to == 16 && mv.kind() == Pawn).then(|| Square::from_low_bits(from.midpoint(to)))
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
