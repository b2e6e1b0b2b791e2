use plyforge_movegen::{Position, UciMove};
use plyforge_uci::perft::Query;

use crate::feature::Feature;
use crate::legality::{self, Attempt};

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
    /// Chess960 is not checked in an engine that declares it.
    pub skip_chess960: bool,
    /// Moves that leave the king in check, or castle through one, may be listed too.
    pub pseudo_legal: bool,
}

impl Scope {
    /// Whether any move of standard chess goes unchecked.
    pub(crate) fn has_gaps(self) -> bool {
        Self { skip_chess960: false, ..self } != Self::default()
    }

    /// Whether a move, legal or not, is of a sort that is not checked.
    pub(crate) fn skips(self, position: &Position, mv: UciMove) -> bool {
        self.has_gaps()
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
            || self.pseudo_legal && legality::extra(position, mv).rule.guards_the_king()
    }

    /// Whether the moves of `query` are outside the gaps, and its answer can be judged.
    pub(crate) fn admits(self, query: &Query) -> bool {
        !query.plies().any(|(position, mv)| self.skips(&position, position.uci(mv)))
            && (query.depth == 1 || !self.blurs(&query.end(), query.depth))
    }

    /// Whether a gap leaves the count at this depth open.
    pub(crate) fn blurs(self, position: &Position, depth: u32) -> bool {
        let blurs_child = |mv| self.blurs(&position.after(mv), depth - 1);
        self.has_gaps()
            && (self.shows_gap(position)
                || depth > 1 && position.legal_moves().into_iter().any(blurs_child))
    }

    fn shows_gap(self, position: &Position) -> bool {
        self.skip_castling && Feature::Castling.is_in(position)
            || self.skip_en_passant && Feature::EnPassant.is_in(position)
            || self.skip_promotion && Feature::Promotion.is_in(position)
            || self.pseudo_legal
                && legality::near_misses(position).into_iter().any(|mv| self.allows(position, mv))
    }
}
