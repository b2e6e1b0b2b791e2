use plyforge_movegen::PieceKind::Pawn;
use plyforge_movegen::{Castling, Position, Rank, UciMove, attacks};

use crate::Query;
use crate::explain::{self, Attempt};

/// The known gaps of an unfinished generator. The default is to have none.
///
/// Moves within a gap may be missing, extra or right. Since nobody can say what a count through
/// such moves should be, the positions on the way are asked about one by one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scope {
    /// Castling is not checked.
    pub skip_castling: bool,
    /// En passant is not checked.
    pub skip_en_passant: bool,
    /// A pawn's moves to the last rank are not checked.
    pub skip_promotion: bool,
    /// Moves that leave the king in check, or castle through one, may be listed too.
    pub pseudo_legal: bool,
}

impl Scope {
    /// Whether a move, legal or not, is of a sort that is not checked.
    pub(crate) fn skips(self, position: &Position, mv: UciMove) -> bool {
        self != Self::default()
            && match Attempt::of(position, mv) {
                Attempt::Castling(_) => self.skip_castling,
                Attempt::EnPassant => self.skip_en_passant,
                Attempt::Promotion => self.skip_promotion,
                Attempt::Ordinary => false,
            }
    }

    /// Whether an illegal move may be listed.
    pub(crate) fn allows(self, position: &Position, mv: UciMove) -> bool {
        self.skips(position, mv)
            || self.pseudo_legal && explain::extra(position, mv).rule.guards_the_king()
    }

    /// Whether the moves of `query` are outside the gaps, and its answer can be judged.
    pub(crate) fn admits(self, query: &Query) -> bool {
        !query.plies().any(|(position, mv)| self.skips(&position, position.uci(mv)))
            && (query.depth == 1 || !self.blurs(&query.end(), query.depth))
    }

    /// Whether a gap leaves the count at this depth open.
    pub(crate) fn blurs(self, position: &Position, depth: u32) -> bool {
        let blurs_child = |mv| self.blurs(&position.after(mv), depth - 1);
        self != Self::default()
            && (self.has_gap(position)
                || depth > 1 && position.legal_moves().into_iter().any(blurs_child))
    }

    fn has_gap(self, position: &Position) -> bool {
        let (us, board) = (position.side_to_move(), position.board());
        let pawns = board.pieces(us, Pawn);
        let has_room = |rook| {
            (Castling::new(position.king(us), rook).must_be_empty() & board.occupied()).is_empty()
        };
        let rooks = position.castling_rooks() & board.by_color(us);
        self.skip_castling && rooks.into_iter().any(has_room)
            || self.skip_en_passant && (attacks::pawns(us, pawns) & position.skipped_square()).any()
            || self.skip_promotion && (pawns & Rank::Seventh.relative_to(us)).any()
            || self.pseudo_legal
                && explain::near_misses(position).into_iter().any(|mv| self.allows(position, mv))
    }
}
