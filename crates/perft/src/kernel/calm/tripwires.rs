//! The squares on which a white piece bears on Black's king.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::Direction::{self, NorthEast, NorthWest};
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::Wing;

use crate::backend::Lanes;
use crate::kernel::batch::Batch;
use crate::kernel::each_direction;
use crate::kernel::generate::Mover;
use crate::kernel::safety::Safety;
use crate::kernel::sets::{Sets, is_diagonal};
use crate::kernel::sliders::{reach, slides_towards};
use crate::kernel::threats::{ByDirection, Rays};

pub(super) struct Tripwires<L> {
    /// A move from or to these is not calm, whatever the piece.
    any_piece: Sets<L>,
    /// The same for the squares between a white slider and a step, by the slider's direction.
    before_steps: ByDirection<L>,
    /// Those in all directions together.
    before_any_step: Sets<L>,
    /// Where a piece gives check, pins, or hinders castling.
    against_king: Posts<L>,
    /// Where a piece attacks a square that the king might step to.
    against_steps: Posts<L>,
    /// The king's steps that one white piece alone attacks.
    pub(super) barred_by_one: Sets<L>,
}

/// The squares from which each kind of piece attacks some targets.
struct Posts<L> {
    targets: Sets<L>,
    diagonal: Sets<L>,
    straight: Sets<L>,
}

impl<L: Lanes> Tripwires<L> {
    #[inline(always)]
    pub(super) fn new(batch: &Batch<L>, safety: &Safety<L>, rays: &Rays<L>) -> Self {
        let (occupied, neighbours) = (batch.occupied(), safety.king.king_attacks());
        let mut against_king = Posts::new(safety.king);
        let mut against_steps = Posts::new(neighbours & !batch.black);
        // A capture on these gives the king a step, or takes a right.
        let mut any_piece = neighbours & batch.black | safety.castling_rooks(batch);

        let mut castling_paths = Sets::none();
        if safety.castling_rooks(batch).any() {
            for wing in Wing::ALL {
                let castling = safety.castling_squares(batch, wing);
                let unhindered = castling.rook.unless(castling.must_be_empty & batch.black);
                castling_paths |= castling.king_path.when(unhindered);
                any_piece |= castling.must_be_empty.when(unhindered);
            }
        }
        against_king.targets |= castling_paths;

        let may_castle = castling_paths.any();
        let (mut before_steps, mut before_any_step) = ([Sets::none(); 8], Sets::none());
        each_direction!(in batch.lines_after_a_move(), |way| {
            let (seen, inward) = (rays.of_king[way as usize], rays.of_enemy[way.opposite() as usize]);
            let beyond = (seen & occupied).rays(way, occupied);
            let pinning = beyond.when(seen & batch.black);
            let mut posts = seen | pinning;
            if may_castle {
                posts |= castling_paths.rays(way, occupied);
            }
            let facing_steps = against_steps.targets.rays(way, occupied);
            against_king.add(way, posts);
            against_steps.add(way, facing_steps);

            // Here a piece comes between a slider and its target, or between the king and a piece
            // that a slider attacks. A capture changes neither, as its square stays occupied.
            let would_be_pinned = (seen | beyond ^ pinning) & inward & batch.black;
            any_piece |= (posts & inward | seen.when(would_be_pinned)) & !batch.black;
            let before_a_step = facing_steps & inward & !batch.black;
            before_steps[way.opposite() as usize] = before_a_step;
            before_any_step |= before_a_step;
        });
        let barred_by_one = against_steps.targets & attacked_once(batch, rays);
        Self {
            any_piece,
            before_steps,
            before_any_step,
            against_king,
            against_steps,
            barred_by_one,
        }
    }

    /// The squares that a piece of this kind neither leaves nor lands on in a calm move.
    #[inline(always)]
    pub(super) fn of(&self, kind: PieceKind) -> Sets<L> {
        self.any_piece | self.before_any_step | self.against_king.of(kind)
    }

    /// The squares that this piece does not land on in a calm move. There are fewer, since a slider
    /// that moves towards a step is not in its own way.
    #[inline(always)]
    pub(super) fn ahead_of(&self, mover: &Mover<L>, occupied: Sets<L>) -> Sets<L> {
        let Mover { kind, from, .. } = *mover;
        if !matches!(kind, Bishop | Rook | Queen) || !(from & self.facing_steps(kind)).any() {
            return self.of(kind);
        }
        let mut squares = self.any_piece | self.against_king.of(kind);
        each_direction!(|way| {
            let mut before_a_step = self.before_steps[way as usize];
            if slides_towards(kind, way) && (L::WIDTH > 1 || before_a_step.any()) {
                before_a_step = before_a_step & !from.rays(way, occupied);
            }
            squares |= before_a_step;
        });
        squares
    }

    /// The squares from which a piece of this kind attacks one of the king's steps.
    #[inline(always)]
    pub(super) fn facing_steps(&self, kind: PieceKind) -> Sets<L> {
        self.against_steps.of(kind)
    }
}

impl<L: Lanes> Posts<L> {
    #[inline(always)]
    fn new(targets: Sets<L>) -> Self {
        Self { targets, diagonal: Sets::none(), straight: Sets::none() }
    }

    #[inline(always)]
    fn add(&mut self, way: Direction, posts: Sets<L>) {
        *(if is_diagonal(way) { &mut self.diagonal } else { &mut self.straight }) |= posts;
    }

    #[inline(always)]
    fn of(&self, kind: PieceKind) -> Sets<L> {
        match kind {
            Pawn => self.targets.pawn_attacks(Black),
            Knight => self.targets.knight_attacks(),
            Bishop => self.diagonal,
            Rook => self.straight,
            Queen => self.diagonal | self.straight,
            King => self.targets.king_attacks(),
        }
    }
}

/// The squares that exactly one white piece attacks.
#[inline(always)]
fn attacked_once<L: Lanes>(batch: &Batch<L>, rays: &Rays<L>) -> Sets<L> {
    let pawns = batch.pawns & batch.white;
    let (mut once, mut twice) = (batch.king(White).king_attacks(), Sets::none());
    for attacks in [pawns.step(NorthWest), pawns.step(NorthEast)] {
        (once, twice) = (once | attacks, twice | once & attacks);
    }
    for attacks in rays.of_enemy {
        (once, twice) = (once | attacks, twice | once & attacks);
    }
    let mut knights = batch.knights & batch.white;
    while let Some(knight) = knights.pop() {
        let attacks = reach(Knight, knight, batch.occupied());
        (once, twice) = (once | attacks, twice | once & attacks);
    }
    once ^ twice
}
