//! The mates and stalemates that can be put together from the squares that the pieces may reach.

use plyforge_movegen::PieceKind::{Knight, Pawn};
use plyforge_movegen::{Bitboard, Color, Square, attacks};

use super::survey::{Survey, Unit};
use crate::winnable::geometry::subsets;

impl Survey {
    /// Whether the loser's king may be in check somewhere with every flight taken away.
    pub(super) fn allows_mate(&self) -> bool {
        let (winner, loser) = (self.winner.index(), (!self.winner).index());
        let attacks = |unit: &Unit| self.attacks(unit.piece, unit.reach);
        let hit: Bitboard = self.army(self.winner).map(attacks).collect();
        // A king can be on a guarded square only now, and this is not mate.
        let checks = self.kings[loser] & hit & !self.guarded[winner];
        let flights = |king| attacks::king(king) & !self.fixed[loser] & !hit;
        checks.into_iter().any(|king| self.may_close(king, flights(king)))
    }

    /// The squares on which `us`'s king would leave the opponent no move, and not mate.
    pub(super) fn stalemating_squares(&self, us: Color) -> Bitboard {
        let (ours, theirs) = (self.kings[us.index()], self.kings[(!us).index()]);
        // A king that counts as fixed may be all that holds a piece back.
        let is_freed = |unit: &Unit| match unit.piece.kind {
            Pawn => (unit.reach.step((!us).forward()) & ours & self.fixed[us.index()]).any(),
            _ => (self.attacks(unit.piece, unit.reach) & ours).any(),
        };
        // A king that castles does not stop on the square that it passes over.
        if self.may_castle || self.army(!us).any(|unit| unit.may_move() || is_freed(unit)) {
            return Bitboard::EMPTY;
        }
        let open = !self.fixed[(!us).index()] & !self.guarded[us.index()];
        let mut squares = Bitboard::FULL;
        for king in theirs {
            let covering = (attacks::king(king) & open).into_iter().map(attacks::king);
            let mut stalemating = covering.fold(Bitboard::FULL, |all, one| all & one);
            if us == self.winner && stalemating.any() {
                stalemating &= !attacks::kings(ours & self.screens(king));
            }
            squares &= stalemating | attacks::king(king) | king;
        }
        squares
    }

    /// The squares from which the winner's king might uncover a check on `king`.
    fn screens(&self, king: Square) -> Bitboard {
        let is_slider = |unit: &&Unit| !matches!(unit.piece.kind, Pawn | Knight);
        let checks = |unit: &Unit| unit.reach & self.attacks(unit.piece, king.into());
        let sliders: Bitboard = self.army(self.winner).filter(is_slider).map(checks).collect();
        let screens: Bitboard =
            sliders.into_iter().map(|from| attacks::between(from, king)).collect();
        screens & !attacks::king(king)
    }

    /// Whether the winner's king and the loser's own pieces may take all these flights away.
    fn may_close(&self, king: Square, flights: Bitboard) -> bool {
        let posts = self.kings[self.winner.index()] & !(attacks::king(king) | king);
        let mut near = (posts & attacks::kings(flights)).into_iter();
        posts.any() && self.may_block(flights)
            || near.any(|post| self.may_block(flights & !attacks::king(post)))
    }

    /// Whether each square can have one of the loser's pieces to itself. By Hall's theorem it can,
    /// unless some of the squares are reached by fewer pieces than they number.
    fn may_block(&self, squares: Bitboard) -> bool {
        subsets(squares).all(|subset| {
            let blockers = self.army(!self.winner).filter(|unit| (unit.reach & subset).any());
            blockers.count() >= subset.len()
        })
    }
}
