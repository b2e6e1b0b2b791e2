//! Generating White's legal moves, a piece of each lane at a time.

use plyforge_movegen::Color::White;
use plyforge_movegen::Direction::{North, NorthEast, NorthWest, South};
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Direction, Rank, Wing};

use super::batch::Batch;
use super::each_direction;
use super::move_stack::{Arrival, MoveStack};
use super::safety::Safety;
use super::sets::Sets;
use super::sliders::{reach, slides_towards};
use crate::backend::Lanes;

/// Settles whichever moves it can without making them. Each method is given targets, and returns
/// those that must still be made. Castling and en passant are always made.
pub(super) trait Sieve<L> {
    /// The moves of one piece.
    fn piece(&mut self, mover: &Mover<L>, targets: Sets<L>) -> Sets<L>;
    /// The moves of all the pawns that step in one way, and arrive as one kind of piece.
    fn pawns(&mut self, step: PawnStep, becomes: PieceKind, targets: Sets<L>) -> Sets<L>;
}

/// The sieve that settles nothing.
pub(super) struct MakeAll;

impl<L> Sieve<L> for MakeAll {
    #[inline(always)]
    fn piece(&mut self, _mover: &Mover<L>, targets: Sets<L>) -> Sets<L> {
        targets
    }

    #[inline(always)]
    fn pawns(&mut self, _step: PawnStep, _becomes: PieceKind, targets: Sets<L>) -> Sets<L> {
        targets
    }
}

/// A piece in each lane that has one left.
pub(super) struct Mover<L> {
    pub(super) kind: PieceKind,
    pub(super) from: Sets<L>,
    /// What it attacks, whether or not it may go there.
    pub(super) reach: Sets<L>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PawnStep {
    Single,
    Double,
    Capture(Direction),
}

impl PawnStep {
    #[inline(always)]
    pub(super) fn targets<L: Lanes>(self, origins: Sets<L>) -> Sets<L> {
        match self {
            Self::Single => origins.step(North),
            Self::Double => origins.step(North).step(North),
            Self::Capture(direction) => origins.step(direction),
        }
    }

    #[inline(always)]
    pub(super) fn origins<L: Lanes>(self, targets: Sets<L>) -> Sets<L> {
        match self {
            Self::Single => targets.step(South),
            Self::Double => targets.step(South).step(South),
            Self::Capture(direction) => targets.step(direction.opposite()),
        }
    }
}

/// Stacks every legal move of White's that `sieve` does not settle.
#[inline(always)]
pub(super) fn generate<L: Lanes>(
    batch: &Batch<L>,
    sieve: &mut impl Sieve<L>,
    stack: &mut MoveStack,
) {
    let mut generator = Generator { batch, safety: Safety::new(batch, White), sieve, stack };
    generator.pawns();
    generator.pieces(Knight, batch.knights);
    generator.pieces(Bishop, batch.diagonal & !batch.straight);
    generator.pieces(Rook, batch.straight & !batch.diagonal);
    generator.pieces(Queen, batch.diagonal & batch.straight);
    generator.king();
    generator.castling();
    generator.en_passant();
    stack.seal::<L>();
}

struct Generator<'a, 'storage, L, S> {
    batch: &'a Batch<L>,
    safety: Safety<L>,
    sieve: &'a mut S,
    stack: &'a mut MoveStack<'storage>,
}

impl<L: Lanes, S: Sieve<L>> Generator<'_, '_, L, S> {
    #[inline(always)]
    fn pawns(&mut self) {
        let [single, double, west, east] = self.safety.pawn_targets(self.batch);
        self.pawn_steps(PawnStep::Single, single);
        self.pawn_steps(PawnStep::Double, double);
        self.pawn_steps(PawnStep::Capture(NorthWest), west);
        self.pawn_steps(PawnStep::Capture(NorthEast), east);
    }

    #[inline(always)]
    fn pawn_steps(&mut self, step: PawnStep, targets: Sets<L>) {
        let last_rank = Bitboard::rank(Rank::Eighth);
        self.pawn_arrivals(step, Pawn, targets & !last_rank);
        if step != PawnStep::Double && (targets & last_rank).any() {
            for kind in PieceKind::PROMOTIONS {
                self.pawn_arrivals(step, kind, targets & last_rank);
            }
        }
    }

    #[inline(always)]
    fn pawn_arrivals(&mut self, step: PawnStep, becomes: PieceKind, targets: Sets<L>) {
        let mut targets = self.sieve.pawns(step, becomes, targets);
        while let Some(to) = targets.pop() {
            self.stack.push(step.origins(to), to, Arrival::of(becomes));
        }
    }

    #[inline(always)]
    fn pieces(&mut self, kind: PieceKind, of_either_color: Sets<L>) {
        let (mut pieces, occupied) = (of_either_color & self.batch.white, self.batch.occupied());
        while let Some(from) = pieces.pop() {
            let mover = Mover { kind, from, reach: reach(kind, from, occupied) };
            let mut targets = mover.reach.unless(from & self.safety.pinned);
            if (from & self.safety.pinned).any() {
                each_direction!(|way| if slides_towards(kind, way) {
                    targets |= from.rays(way, occupied).when(self.safety.free(from, way));
                });
            }
            self.piece(&mover, targets & self.safety.allowed);
        }
    }

    #[inline(always)]
    fn king(&mut self) {
        let from = self.safety.king;
        let mover = Mover { kind: King, from, reach: from.king_attacks() };
        self.piece(&mover, self.safety.king_steps(self.batch));
    }

    #[inline(always)]
    fn piece(&mut self, mover: &Mover<L>, targets: Sets<L>) {
        let mut targets = self.sieve.piece(mover, targets);
        while let Some(to) = targets.pop() {
            self.stack.push(mover.from, to, Arrival::of(mover.kind));
        }
    }

    #[inline(always)]
    fn castling(&mut self) {
        if self.safety.castling_rooks(self.batch).any() {
            for wing in Wing::ALL {
                let squares = self.safety.castling_squares(self.batch, wing);
                let rook = self.safety.may_castle(self.batch, &squares);
                let landing = Sets::from(squares.landing).when(rook);
                self.stack.push(self.safety.king | rook, landing, Arrival::CASTLING);
            }
        }
    }

    #[inline(always)]
    fn en_passant(&mut self) {
        let mut takers = self.safety.en_passant_takers(self.batch);
        while let Some(taker) = takers.pop() {
            let from = self.safety.may_take_en_passant(self.batch, taker);
            let to = self.safety.en_passant_square(self.batch).when(from);
            self.stack.push(from | to.step(South), to, Arrival::of(Pawn));
        }
    }
}
