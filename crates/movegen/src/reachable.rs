//! Quick proofs that no game reaches a position.

use std::fmt;

use crate::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::{Bitboard, Board, Color, File, Piece, PieceKind, Position, Rank, Square, attacks};

/// Why no game can reach a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unreachable {
    /// This side has more pawns and promoted pieces than its eight pawns account for.
    TooMuchMaterial(Color),
    /// No last move can have given the check.
    ImpossibleCheck,
    /// The side to move would have been in check before the pawn's double step.
    CheckBeforeDoubleStep,
}

impl Position {
    /// Looks at the material and the last move for a reason why no game reaches this position.
    /// `None` is no proof that one does.
    ///
    /// ```
    /// use plyforge_movegen::{Position, Unreachable};
    ///
    /// let two_knights: Position = "4k3/8/3N1N2/8/8/8/8/4K3 b - - 0 1".parse()?;
    /// assert_eq!(two_knights.unreachable(), Some(Unreachable::ImpossibleCheck));
    /// # Ok::<(), plyforge_movegen::FenError>(())
    /// ```
    pub fn unreachable(&self) -> Option<Unreachable> {
        if let Some(color) = Color::ALL.into_iter().find(|&color| self.pawns_needed(color) > 8) {
            return Some(Unreachable::TooMuchMaterial(color));
        }
        if let Some(skipped) = self.skipped_square {
            let on_file =
                |rank: Rank| Square::new(skipped.file(), rank.relative_to(self.side_to_move));
            let before = self.take_back(on_file(Rank::Fifth), on_file(Rank::Seventh), Pawn);
            return (!self.is_safe_on(&before, None)).then_some(Unreachable::CheckBeforeDoubleStep);
        }
        (self.is_check() && !self.some_move_gave_check()).then_some(Unreachable::ImpossibleCheck)
    }

    fn pawns_needed(&self, color: Color) -> usize {
        let pieces = |kind| self.board.pieces(color, kind);
        let promoted = [
            (pieces(Queen), 1),
            (pieces(Rook), 2),
            (pieces(Knight), 2),
            (pieces(Bishop) & Bitboard::LIGHT_SQUARES, 1),
            (pieces(Bishop) & Bitboard::DARK_SQUARES, 1),
        ]
        .map(|(now, at_start)| now.len().saturating_sub(at_start));
        pieces(Pawn).len() + promoted.iter().sum::<usize>()
    }

    fn some_move_gave_check(&self) -> bool {
        let mut movers = self.board.iter().filter(|(_, piece)| piece.color != self.side_to_move);
        self.castling_gave_check()
            || movers.any(|(to, piece)| {
                let as_pawn = piece.kind == Pawn
                    || piece.kind != King && to.rank() == self.side_to_move.back_rank();
                as_pawn && self.pawn_move_gave_check(to)
                    || piece.kind != Pawn && self.piece_move_gave_check(to, piece)
            })
    }

    /// Supposes a capture, since a piece taken on `to` can only have shielded the king.
    fn piece_move_gave_check(&self, to: Square, piece: Piece) -> bool {
        let occupied = self.board.occupied();
        let mut origins = (attacks::of(piece, to, occupied) & !occupied).into_iter();
        origins.any(|from| self.is_safe_on(&self.take_back(to, from, piece.kind), Some(to)))
    }

    fn pawn_move_gave_check(&self, to: Square) -> bool {
        let us = self.side_to_move;
        let open = !self.board.occupied() & !Bitboard::BACK_RANKS;
        let was_safe = |from, taken| self.is_safe_on(&self.take_back(to, from, Pawn), taken);

        let single = Bitboard::from(to).step(us.forward()) & open;
        let double = (single & Rank::Sixth.relative_to(us)).step(us.forward()) & open;
        let en_passant_victim = (single & Rank::Fourth.relative_to(us)).first();
        let mut captures = (attacks::pawn(us, to) & open).into_iter();
        (single | double).into_iter().any(|from| was_safe(from, None))
            || captures.any(|from| was_safe(from, Some(to)) || was_safe(from, en_passant_victim))
    }

    fn castling_gave_check(&self) -> bool {
        let them = !self.side_to_move;
        [(File::G, File::F), (File::C, File::D)].into_iter().any(|(king, rook)| {
            let [king, rook] = [king, rook].map(|file| Square::new(file, them.back_rank()));
            self.king(them) == king
                && self.checkers == rook.into()
                && self.board.by_kind(Rook).contains(rook)
        })
    }

    /// The board with the waiting side's piece on `to` put back on `from`, as a `kind`.
    fn take_back(&self, to: Square, from: Square, kind: PieceKind) -> Board {
        let mut board = self.board;
        board.remove(to);
        board.put(from, kind.of(!self.side_to_move));
        board
    }

    /// Whether the side to move is out of check on `board`, with a piece of its own on `shield`.
    fn is_safe_on(&self, board: &Board, shield: Option<Square>) -> bool {
        let us = self.side_to_move;
        board.attackers(self.king(us), !us, board.occupied() | shield).is_empty()
    }
}

impl fmt::Display for Unreachable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooMuchMaterial(color) => {
                write!(f, "{color} has more pawns and promoted pieces than eight pawns can give")
            }
            Self::ImpossibleCheck => f.write_str("no move can have given this check"),
            Self::CheckBeforeDoubleStep => f.write_str(
                "the side to move would already have been in check before the pawn's double step",
            ),
        }
    }
}

impl std::error::Error for Unreachable {}
