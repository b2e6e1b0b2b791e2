//! Generating White's legal moves, a piece of each lane at a time.

use plyforge_movegen::Color::White;
use plyforge_movegen::Direction::{North, NorthEast, NorthWest, South};
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Direction, Rank, Wing};

use super::batch::Batch;
use super::each_direction;
use super::move_stack::{Arrival, MoveStack};
use super::safety::Safety;
use super::sets::{Sets, is_diagonal};
use crate::backend::Lanes;

/// Settles whichever moves it can without making them. Each method is given targets, and returns
/// those that must still be made. Promotions, castling and en passant are always made.
pub(super) trait Sieve<L> {
    /// The moves of one piece.
    fn piece(&mut self, kind: PieceKind, from: Sets<L>, targets: Sets<L>) -> Sets<L>;
    /// The moves of all the pawns that step in one way.
    fn pawns(&mut self, step: PawnStep, targets: Sets<L>) -> Sets<L>;
}

/// The sieve that settles nothing.
pub(super) struct MakeAll;

impl<L> Sieve<L> for MakeAll {
    #[inline(always)]
    fn piece(&mut self, _kind: PieceKind, _from: Sets<L>, targets: Sets<L>) -> Sets<L> {
        targets
    }

    #[inline(always)]
    fn pawns(&mut self, _step: PawnStep, targets: Sets<L>) -> Sets<L> {
        targets
    }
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
    generator.knights();
    generator.sliders(Bishop, batch.diagonal & !batch.straight);
    generator.sliders(Rook, batch.straight & !batch.diagonal);
    generator.sliders(Queen, batch.diagonal & batch.straight);
    generator.piece(King, generator.safety.king, generator.safety.king_steps(batch));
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
        let mut steps = self.sieve.pawns(step, targets & !last_rank);
        while let Some(to) = steps.pop() {
            self.stack.push(step.origins(to), to, Arrival::of(Pawn));
        }
        let mut promotions = targets & last_rank;
        while let Some(to) = promotions.pop() {
            for kind in PieceKind::PROMOTIONS {
                self.stack.push(step.origins(to), to, Arrival::of(kind));
            }
        }
    }

    #[inline(always)]
    fn knights(&mut self) {
        let mut knights = self.batch.knights & self.batch.white & !self.safety.pinned;
        while let Some(from) = knights.pop() {
            self.piece(Knight, from, from.knight_attacks() & self.safety.allowed);
        }
    }

    #[inline(always)]
    fn sliders(&mut self, kind: PieceKind, of_either_color: Sets<L>) {
        let mut sliders = of_either_color & self.batch.white;
        while let Some(from) = sliders.pop() {
            let mut targets = Sets::none();
            each_direction!(|way| {
                if kind == Queen || is_diagonal(way) == (kind == Bishop) {
                    targets |= self.safety.free(from, way).rays(way, self.batch.occupied());
                }
            });
            self.piece(kind, from, targets & self.safety.allowed);
        }
    }

    #[inline(always)]
    fn piece(&mut self, kind: PieceKind, from: Sets<L>, targets: Sets<L>) {
        let mut targets = self.sieve.piece(kind, from, targets);
        while let Some(to) = targets.pop() {
            self.stack.push(from, to, Arrival::of(kind));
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
