use plyforge_movegen::{Bitboard, Move, PieceKind, Position, attacks};

/// The squares from which each kind of piece would check the waiting side's king.
#[derive(Clone, Copy, Default)]
pub(crate) struct CheckSquares([Bitboard; 6]);

impl CheckSquares {
    #[inline]
    pub(crate) fn new(position: &Position) -> Self {
        let them = !position.side_to_move();
        let (king, occupied) = (position.king(them), position.board().occupied());
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let (pawn, knight) = (attacks::pawn(them, king), attacks::knight(king));
        Self([pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY])
    }

    #[inline]
    pub(crate) fn of(&self, kind: PieceKind) -> Bitboard {
        self.0[kind.index()]
    }

    /// Whether the piece that moves gives check itself. Checks by promoting or castling, and
    /// discovered ones, are not seen.
    #[inline]
    pub(crate) fn is_direct_check(&self, mv: Move) -> bool {
        self.of(mv.kind()).contains(mv.to())
    }
}
