//! Testing one move, without generating the others.

use crate::PieceKind::{King, Pawn};
use crate::{Bitboard, Castling, Move, Position, Rank, Square, attacks};

impl Position {
    /// Whether [`Self::legal_moves`] holds this move. Any move may be asked about, such as one
    /// from a transposition table.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (us, board) = (self.side_to_move, &self.board);
        let (from, to, kind) = (mv.from(), mv.to(), mv.kind());
        if !board.pieces(us, kind).contains(from) {
            return false;
        }
        if mv.castling().is_some() {
            return (self.castling_rooks & board.by_color(us)).contains(to) && self.can_castle(to);
        }
        if mv.is_en_passant() {
            return self.en_passant == Some(to)
                && attacks::pawn(us, from).contains(to)
                && self.en_passant_is_safe(from, to);
        }
        let reach = if kind == Pawn {
            let promotes = Bitboard::BACK_RANKS.contains(to);
            let well_formed = if promotes { mv.promotion().is_some() } else { mv.is_ordinary() };
            if well_formed { self.pawn_reach(from) } else { Bitboard::EMPTY }
        } else {
            attacks::of(kind.of(us), from, board.occupied()) & !board.by_color(us)
        };
        reach.contains(to) && self.leaves_king_safe(mv)
    }

    /// Whether the king may now castle with `rook`, which has the right to.
    #[inline]
    pub(crate) fn can_castle(&self, rook: Square) -> bool {
        let (us, board) = (self.side_to_move, &self.board);
        let castling = Castling::new(self.king(us), rook);
        // In Chess960 the rook may be shielding the king's path along the back rank.
        let without_rook = board.occupied() ^ rook;
        let is_safe = |square| board.attackers(square, !us, without_rook).is_empty();
        (castling.must_be_empty() & board.occupied()).is_empty()
            && castling.king_path().into_iter().all(is_safe)
    }

    /// Two pawns leave their squares at once, so pins do not tell: look at the board afterwards.
    pub(crate) fn en_passant_is_safe(&self, from: Square, to: Square) -> bool {
        let (us, board) = (self.side_to_move, &self.board);
        let victim = Bitboard::from(en_passant_victim(from, to));
        let occupied = board.occupied() ^ from ^ to ^ victim;
        (board.attackers(self.king(us), !us, occupied) & !victim).is_empty()
    }

    /// Where one pawn can go, en passant and its king's safety aside.
    #[inline]
    pub(crate) fn pawn_reach(&self, from: Square) -> Bitboard {
        let (us, empty) = (self.side_to_move, !self.board.occupied());
        let single = Bitboard::from(from).step(us.forward()) & empty;
        let double = (single & Rank::Third.relative_to(us)).step(us.forward()) & empty;
        single | double | attacks::pawn(us, from) & self.board.by_color(!us)
    }

    #[inline]
    fn leaves_king_safe(&self, mv: Move) -> bool {
        let (us, board) = (self.side_to_move, &self.board);
        let king = if mv.kind() == King { mv.to() } else { self.king(us) };
        let occupied = board.occupied() ^ mv.from() | mv.to();
        (board.attackers(king, !us, occupied) & !Bitboard::from(mv.to())).is_empty()
    }
}

/// The square of the pawn that a capture en passant takes.
#[inline]
pub(crate) fn en_passant_victim(from: Square, to: Square) -> Square {
    Square::new(to.file(), from.rank())
}
