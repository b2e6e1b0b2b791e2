//! The squares on which a white piece changes the number of Black's pawn moves.

use plyforge_movegen::Color::White;
use plyforge_movegen::Direction::{self, North, NorthEast, NorthWest, South, SouthEast, SouthWest};
use plyforge_movegen::{Bitboard, Rank};

use super::landings::{Effects, Landings};
use crate::backend::Lanes;
use crate::kernel::batch::Batch;
use crate::kernel::safety::Safety;
use crate::kernel::sets::{Counts, Sets};

pub(super) struct PawnContacts<L> {
    pawns: Sets<L>,
    /// The pawns a step from promotion.
    promoting: Sets<L>,
    /// A piece here can be taken towards the west.
    west: Sets<L>,
    /// A piece here can be taken towards the east.
    east: Sets<L>,
    /// A piece here stops a push: it blocks the pawn, or has captured it.
    stops_one: Sets<L>,
    /// A piece here stops a double step as well.
    stops_two: Sets<L>,
    /// The pawns that have a capture towards the west, and towards the east.
    takers: [Sets<L>; 2],
    /// The first of the two squares before each pawn that has yet to move.
    pub(super) runway_starts: Sets<L>,
}

impl<L: Lanes> PawnContacts<L> {
    #[inline(always)]
    pub(super) fn new(batch: &Batch<L>, safety: &Safety<L>) -> Self {
        let (pawns, empty) = (batch.black & batch.pawns, !batch.occupied());
        let ahead = safety.free(pawns, South).step(South) & !batch.black;
        let runway_starts = ahead & Bitboard::rank(Rank::Sixth);
        let runway_ends = (runway_starts & empty).step(South) & !batch.black;
        let blocks_two = runway_starts & empty.step(North);
        let west = safety.free(pawns, SouthWest).step(SouthWest);
        let east = safety.free(pawns, SouthEast).step(SouthEast);
        Self {
            pawns,
            promoting: pawns & Bitboard::rank(Rank::Second),
            west,
            east,
            stops_one: ahead | runway_ends | (ahead & empty).step(North),
            stops_two: blocks_two | (blocks_two & empty).step(North),
            takers: [(west & batch.white).step(NorthEast), (east & batch.white).step(NorthWest)],
            runway_starts,
        }
    }

    #[inline(always)]
    pub(super) fn taken_towards(&self, direction: Direction) -> Sets<L> {
        if direction == SouthWest { self.west } else { self.east }
    }

    /// What a landing does to Black's pawn moves, taking a promotion for one move.
    #[inline(always)]
    pub(super) fn add_effects(&self, effects: &mut Effects<L>) {
        effects.add(self.west, [self.stops_one, self.stops_two]);
        effects.add(self.east, self.takers);
    }

    /// What the landings do to the other three moves of each promotion.
    #[inline(always)]
    pub(super) fn weigh_underpromotions(&self, landings: &Landings<L>) -> Counts<L> {
        if !self.promoting.any() {
            return Counts::zero();
        }
        let last_rank = Bitboard::rank(Rank::First);
        let gained = landings.on(self.west & last_rank) + landings.on(self.east & last_rank);
        let lost = landings.on(self.stops_one & (self.promoting | last_rank))
            + landings.on(self.takers[0] & self.promoting)
            + landings.on(self.takers[1] & self.promoting);
        (gained - lost).thrice()
    }

    /// The pawn moves that Black owes to the white pawns on `squares`.
    #[inline(always)]
    pub(super) fn gain(&self, squares: Sets<L>) -> Counts<L> {
        (squares & self.west).len() + (squares & self.east).len()
            - (squares & self.stops_one).len()
            - (squares & self.stops_two).len()
    }

    /// The same for any one piece. Only this can be about a promotion, which is four moves.
    #[inline(always)]
    pub(super) fn gain_on_one(&self, square: Sets<L>) -> Counts<L> {
        let gain = (square & self.west).one_if_any() + (square & self.east).one_if_any()
            - (square & self.stops_one).one_if_any()
            - (square & self.stops_two).one_if_any();
        if self.promoting.any() {
            return gain + gain.thrice() * (square & Bitboard::rank(Rank::First)).one_if_any();
        }
        gain
    }

    /// The squares that bear on the same pawn move as `from` does: the pawn's own, and the other
    /// square of its double step.
    #[inline(always)]
    pub(super) fn entangled_with(&self, from: Sets<L>) -> Sets<L> {
        let (above, runway_start) = (from.step(North), from.step(North) & self.runway_starts);
        (above | from.pawn_attacks(White) | runway_start.step(North)) & self.pawns
            | runway_start
            | (from & self.runway_starts).step(South)
    }
}
