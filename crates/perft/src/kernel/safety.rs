//! What one side's king allows: checks, pins, safe squares, castling and en passant.

use plyforge_movegen::Direction::{self, East};
use plyforge_movegen::{Bitboard, Castling, Color, Rank, Square, Wing};

use super::batch::Batch;
use super::each_direction;
use super::sets::{Sets, axis, pawn_captures};
use super::threats::Threats;
use crate::backend::Lanes;

pub(super) struct Safety<L> {
    color: Color,
    pub(super) king: Sets<L>,
    /// What the enemy attacks, or would if the king stepped back along a check.
    pub(super) attacked: Sets<L>,
    pub(super) checkers: Sets<L>,
    /// Where pieces other than the king may land: not on their own, and so as to answer a check.
    pub(super) allowed: Sets<L>,
    pub(super) pinned: Sets<L>,
    /// Indexed by [`axis`].
    pinned_along: [Sets<L>; 4],
}

/// The squares of one castling move, whether or not it is legal now.
pub(super) struct CastlingSquares<L> {
    /// Empty where there is no right.
    pub(super) rook: Sets<L>,
    pub(super) landing: Bitboard,
    pub(super) king_path: Sets<L>,
    pub(super) must_be_empty: Sets<L>,
}

impl<L: Lanes> Safety<L> {
    #[inline(always)]
    pub(super) fn new(batch: &Batch<L>, color: Color) -> Self {
        Self::under(Threats::new(batch, color), batch, color)
    }

    #[inline(always)]
    pub(super) fn under(threats: Threats<L>, batch: &Batch<L>, color: Color) -> Self {
        let Threats { mut attacked, mut checkers, meetings: [a, b, c, d] } = threats;
        let (own, enemy, king) = (batch.side(color), batch.side(!color), batch.king(color));
        let (pawns, knights) = (enemy & batch.pawns, enemy & batch.knights);
        attacked |= pawns.pawn_attacks(!color) | batch.king(!color).king_attacks();
        checkers |= king.pawn_attacks(color) & pawns;
        if knights.any() {
            attacked |= knights.knight_attacks();
            checkers |= king.knight_attacks() & knights;
        }

        let met = a | b | c | d;
        let answers = (met & !batch.occupied() | checkers).unless(checkers.without_first());
        let allowed = answers | (!own).unless(checkers);
        let (pinned, pinned_along) = (met & own, [a & own, b & own, c & own, d & own]);
        Self { color, king, attacked, checkers, allowed, pinned, pinned_along }
    }

    /// Those of `pieces` that no pin keeps from moving in `direction`.
    #[inline(always)]
    pub(super) fn free(&self, pieces: Sets<L>, direction: Direction) -> Sets<L> {
        pieces & (!self.pinned | self.pinned_along[axis(direction)])
    }

    #[inline(always)]
    pub(super) fn king_steps(&self, batch: &Batch<L>) -> Sets<L> {
        self.king.king_attacks() & !(batch.side(self.color) | self.attacked)
    }

    #[inline(always)]
    pub(super) fn castling_rooks(&self, batch: &Batch<L>) -> Sets<L> {
        batch.rights & Bitboard::rank(self.color.back_rank())
    }

    #[inline(always)]
    pub(super) fn castling_squares(&self, batch: &Batch<L>, wing: Wing) -> CastlingSquares<L> {
        let (corner, side_of_king) = match wing {
            Wing::Kingside => (Square::H1, !self.king.below()),
            Wing::Queenside => (Square::A1, self.king.below()),
        };
        let usual =
            Castling::new(Square::E1.relative_to(self.color), corner.relative_to(self.color));
        let (king_to, rook_to) = (Bitboard::from(usual.king_to()), Bitboard::from(usual.rook_to()));

        let rook = self.castling_rooks(batch) & side_of_king;
        let king_path = self.king.span(king_to.into());
        let must_be_empty = (king_path | rook.span(rook_to.into())) & !(self.king | rook);
        CastlingSquares { rook, landing: king_to | rook_to, king_path, must_be_empty }
    }

    /// The rook, in the lanes where this castling is legal.
    #[inline(always)]
    pub(super) fn may_castle(&self, batch: &Batch<L>, squares: &CastlingSquares<L>) -> Sets<L> {
        // In Chess960 the rook may be all that shields the king's path along the back rank.
        let hindrances =
            squares.must_be_empty & batch.occupied() | squares.king_path & self.attacked;
        (squares.rook & !self.pinned_along[axis(East)]).unless(hindrances)
    }

    /// The square on which this side may try to capture en passant.
    #[inline(always)]
    pub(super) fn en_passant_square(&self, batch: &Batch<L>) -> Sets<L> {
        batch.rights & Bitboard::rank(Rank::Sixth.relative_to(self.color))
    }

    /// The pawns that attack that square.
    #[inline(always)]
    pub(super) fn en_passant_takers(&self, batch: &Batch<L>) -> Sets<L> {
        self.en_passant_square(batch).pawn_attacks(!self.color)
            & batch.pawns
            & batch.side(self.color)
    }

    /// `taker`, in the lanes where its capture en passant is legal. Two pawns leave their squares
    /// at once, so pins do not tell: this looks at the board afterwards.
    #[inline(always)]
    pub(super) fn may_take_en_passant(&self, batch: &Batch<L>, taker: Sets<L>) -> Sets<L> {
        let to = self.en_passant_square(batch);
        let victim = to.step((!self.color).forward());
        let occupied = batch.occupied() ^ taker ^ to ^ victim;
        let mut checkers = self.checkers & (batch.pawns | batch.knights) & !victim;
        each_direction!(in batch.lines(!self.color), |way| {
            checkers |= self.king.rays(way, occupied) & batch.sliders(!self.color, way);
        });
        taker.unless(checkers)
    }

    /// Where the pawns can go, en passant aside: one step, two steps, and the two captures.
    #[inline(always)]
    pub(super) fn pawn_targets(&self, batch: &Batch<L>) -> [Sets<L>; 4] {
        let (forward, [west, east]) = (self.color.forward(), pawn_captures(self.color));
        let (pawns, empty) = (batch.pawns & batch.side(self.color), !batch.occupied());
        let single = self.free(pawns, forward).step(forward) & empty;
        let double = (single & Bitboard::rank(Rank::Third.relative_to(self.color))).step(forward);
        let prey = batch.side(!self.color) & self.allowed;
        [
            single & self.allowed,
            double & empty & self.allowed,
            self.free(pawns, west).step(west) & prey,
            self.free(pawns, east).step(east) & prey,
        ]
    }
}
