//! Counting the replies to White's calm moves without making them.
//!
//! A move is calm if it captures nothing and leaves Black's king as it was: the same pins, the
//! same safe squares, the same castling. Black then has the replies that it would have if White
//! passed, give or take those of pawns and sliders that the piece lets go by leaving one square
//! and obstructs by landing on another. Those two corrections add up, a whole set of moves at a time.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::Direction::{East, North, South, SouthEast, SouthWest, West};
use plyforge_movegen::{Bitboard, PieceKind, Rank, Wing};

use super::batch::Batch;
use super::each_direction;
use super::generate::{PawnStep, Sieve};
use super::replies::Replies;
use super::safety::Safety;
use super::sets::{Counts, Sets, is_diagonal};
use crate::backend::Lanes;

pub(super) struct CalmMoves<'a, L> {
    batch: &'a Batch<L>,
    /// Black's replies to a pass.
    replies: Replies<L>,
    /// The squares that one of Black's sliders can move to.
    swept: Sets<L>,
    pawns: PawnContacts<L>,
    tripwires: Tripwires<L>,
    /// How many calm moves land on each square, in binary.
    landings: [Sets<L>; 2],
    /// The replies to the calm moves so far, not yet corrected for their landings.
    count: Counts<L>,
}

impl<'a, L: Lanes> CalmMoves<'a, L> {
    #[inline(always)]
    pub(super) fn new(batch: &'a Batch<L>) -> Self {
        let replies = Replies::new(batch);
        let mut swept = Sets::none();
        each_direction!(|way| swept |= replies.slides[way as usize]);
        let pawns = PawnContacts::new(batch, &replies.safety);
        let mut tripwires = Tripwires::new(batch, &replies.safety);
        // A promotion is four replies, which the corrections would count as one.
        tripwires.any_piece |=
            (pawns.west | pawns.east | pawns.blocks_one) & Bitboard::rank(Rank::First);
        let (landings, count) = ([Sets::none(); 2], Counts::zero());
        Self { batch, replies, swept, pawns, tripwires, landings, count }
    }

    /// The number of replies to all the calm moves.
    #[inline(always)]
    pub(super) fn replies(&self) -> Counts<L> {
        let [ones, twos] = self.landings;
        let (mut once, mut twice) = (self.pawns.gain(ones), self.pawns.gain(twos));
        // A piece that lands on a ray cuts off the rest: count that a square further each turn.
        each_direction!(in self.batch, Black, |way| {
            let slides = self.replies.slides[way as usize];
            let mut shadowing = slides & slides.step(way.opposite());
            while (shadowing & (ones | twos)).any() {
                once -= (shadowing & ones).len();
                twice -= (shadowing & twos).len();
                shadowing = shadowing & shadowing.step(way.opposite());
            }
        });
        self.count + once + twice + twice
    }

    /// Takes on the moves to `targets` that land calmly and that the counters have room for.
    #[inline(always)]
    fn land(&mut self, kind: PieceKind, targets: Sets<L>) -> Sets<L> {
        let [ones, twos] = self.landings;
        let calm = targets & !(self.batch.black | self.tripwires.of(kind) | ones & twos);
        self.landings = [ones ^ calm, twos | ones & calm];
        calm
    }

    /// The squares that Black's sliders gain when `from` is emptied, and the squares where the
    /// piece would land on one of the same rays, so that the two corrections would not add up.
    #[inline(always)]
    fn uncovered(&self, from: Sets<L>) -> (Sets<L>, Sets<L>) {
        let (mut beyond, mut before) = (Sets::none(), Sets::none());
        each_direction!(in self.batch, Black, |way| {
            let slides = self.replies.slides[way as usize];
            beyond |= (from & slides).rays(way, self.batch.occupied());
            before |= slides.when(from & slides);
        });
        (beyond & !self.batch.black, beyond | before)
    }
}

impl<L: Lanes> Sieve<L> for CalmMoves<'_, L> {
    #[inline(always)]
    fn piece(&mut self, kind: PieceKind, from: Sets<L>, targets: Sets<L>) -> Sets<L> {
        let mut candidates = targets.unless(from & self.tripwires.of(kind));
        let mut replies = self.replies.count - self.pawns.gain_on_one(from);
        if (from & self.swept).when(candidates).any() {
            let (gained, same_ray) = self.uncovered(from);
            replies += gained.len();
            candidates = candidates & !same_ray;
        }
        let calm = self.land(kind, candidates & !self.pawns.same_runway(from));
        self.count += calm.len() * replies;
        targets ^ calm
    }

    #[inline(always)]
    fn pawns(&mut self, step: PawnStep, targets: Sets<L>) -> Sets<L> {
        let entangled = match step {
            PawnStep::Capture(_) => return targets,
            PawnStep::Single => self.pawns.runway_starts,
            PawnStep::Double => {
                let black_pawns = self.batch.black & self.batch.pawns;
                black_pawns.step(East) | black_pawns.step(West)
            }
        };
        let stirring = self.tripwires.of(PieceKind::Pawn) | self.swept;
        let calm = self.land(PieceKind::Pawn, targets & !(entangled | step.targets(stirring)));
        self.count += calm.len() * self.replies.count - self.pawns.gain(step.origins(calm));
        targets ^ calm
    }
}

/// The squares on which a white piece changes the number of Black's pawn moves.
struct PawnContacts<L> {
    /// A piece here can be taken towards the west.
    west: Sets<L>,
    /// A piece here can be taken towards the east.
    east: Sets<L>,
    /// A piece here blocks a push.
    blocks_one: Sets<L>,
    /// A piece here blocks a double step as well.
    blocks_two: Sets<L>,
    /// The first of the two squares before each pawn that has yet to move.
    runway_starts: Sets<L>,
}

impl<L: Lanes> PawnContacts<L> {
    #[inline(always)]
    fn new(batch: &Batch<L>, safety: &Safety<L>) -> Self {
        let (pawns, empty) = (batch.black & batch.pawns, !batch.occupied());
        let ahead = safety.free(pawns, South).step(South);
        let runway_starts = ahead & Bitboard::rank(Rank::Sixth);
        Self {
            west: safety.free(pawns, SouthWest).step(SouthWest),
            east: safety.free(pawns, SouthEast).step(SouthEast),
            blocks_one: ahead | (runway_starts & empty).step(South),
            blocks_two: runway_starts & empty.step(North),
            runway_starts,
        }
    }

    /// The pawn moves gained by a white piece on each of `squares` in turn, added up.
    #[inline(always)]
    fn gain(&self, squares: Sets<L>) -> Counts<L> {
        (squares & self.west).len() + (squares & self.east).len()
            - (squares & self.blocks_one).len()
            - (squares & self.blocks_two).len()
    }

    /// [`Self::gain`] for at most one square a lane.
    #[inline(always)]
    fn gain_on_one(&self, square: Sets<L>) -> Counts<L> {
        (square & self.west).one_if_any() + (square & self.east).one_if_any()
            - (square & self.blocks_one).one_if_any()
            - (square & self.blocks_two).one_if_any()
    }

    /// The square, if any, that is on the same pawn's double step as `from`.
    #[inline(always)]
    fn same_runway(&self, from: Sets<L>) -> Sets<L> {
        (from & self.runway_starts).step(South) | from.step(North) & self.runway_starts
    }
}

/// The squares that a white piece cannot leave or land on without, perhaps, changing what Black's
/// king allows.
struct Tripwires<L> {
    any_piece: Sets<L>,
    /// The squares about the king on which an attack matters.
    zone: Sets<L>,
    diagonal: Sets<L>,
    straight: Sets<L>,
}

impl<L: Lanes> Tripwires<L> {
    #[inline(always)]
    fn new(batch: &Batch<L>, safety: &Safety<L>) -> Self {
        let occupied = batch.occupied();
        let mut zone = safety.king | safety.king.king_attacks() & !batch.black;
        let [mut any_piece, mut diagonal, mut straight] = [Sets::none(); 3];

        if safety.castling_rooks(batch).any() {
            for wing in Wing::ALL {
                let castling = safety.castling_squares(batch, wing);
                let unhindered = castling.rook.unless(castling.must_be_empty & batch.black);
                zone |= castling.king_path.when(unhindered);
                any_piece |= castling.must_be_empty.when(unhindered);
            }
        }

        each_direction!(in batch, White, |way| {
            let (outward, back) = (safety.king_rays[way as usize], way.opposite());
            let inward = safety.enemy_rays[back as usize];
            // From these squares a slider attacks the zone, or pins a piece that the king sees.
            let posts = (zone | outward & batch.black).rays_from_anywhere(way, occupied);
            *(if is_diagonal(way) { &mut diagonal } else { &mut straight }) |= posts;
            // On these, any piece comes between a slider and that target, or between the king and
            // a piece that a slider attacks.
            any_piece |= posts & inward | outward & (inward & batch.black).rays(back, occupied);
        });
        Self { any_piece, zone, diagonal, straight }
    }

    #[inline(always)]
    fn of(&self, kind: PieceKind) -> Sets<L> {
        self.any_piece
            | match kind {
                PieceKind::Pawn => self.zone.pawn_attacks(Black),
                PieceKind::Knight => self.zone.knight_attacks(),
                PieceKind::Bishop => self.diagonal,
                PieceKind::Rook => self.straight,
                PieceKind::Queen => self.diagonal | self.straight,
                PieceKind::King => self.zone.king_attacks(),
            }
    }
}
