//! The work on bishops, rooks and queens. Fills serve all lanes at once; with a single lane, the
//! attack tables are faster.

use plyforge_movegen::Color::Black;
use plyforge_movegen::Direction::{North, NorthEast};
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Color, Direction, attacks};

use super::batch::Batch;
use super::each_direction;
use super::safety::Safety;
use super::sets::{Counts, Sets, is_diagonal};
use super::threats::ByDirection;
use crate::backend::Lanes;

/// The number of legal moves of Black's sliders.
#[inline(always)]
pub(super) fn count_slides<L: Lanes>(batch: &Batch<L>, safety: &Safety<L>) -> Counts<L> {
    if L::WIDTH > 1 || (safety.pinned & (batch.diagonal | batch.straight)).any() {
        return slides(batch, safety).0;
    }
    let mut count = Counts::zero();
    for (kind, way) in [(Bishop, NorthEast), (Rook, North)] {
        let mut sliders = batch.sliders(Black, way);
        while let Some(slider) = sliders.pop() {
            count += (reach(kind, slider, batch.occupied()) & safety.allowed).len();
        }
    }
    count
}

/// The same number, and what those sliders attack in the directions that their pins leave them.
#[inline(always)]
pub(super) fn slides<L: Lanes>(
    batch: &Batch<L>,
    safety: &Safety<L>,
) -> (Counts<L>, ByDirection<L>) {
    let (mut count, mut rays) = (Counts::zero(), [Sets::none(); 8]);
    // Two sliders never reach one square from the same direction, so no move is missed.
    each_direction!(in batch.lines(Black), |way| {
        rays[way as usize] = safety.free(batch.sliders(Black, way), way).rays(way, batch.occupied());
        count += (rays[way as usize] & safety.allowed).len();
    });
    (count, rays)
}

/// What a white piece on `square` attacks. A lane may be without one only if there are others.
#[inline(always)]
pub(super) fn reach<L: Lanes>(kind: PieceKind, square: Sets<L>, occupied: Sets<L>) -> Sets<L> {
    if L::WIDTH == 1 {
        let piece = kind.of(Color::White);
        return attacks::of(piece, square.only_square(), occupied.only_lane()).into();
    }
    match kind {
        Pawn => square.pawn_attacks(Color::White),
        Knight => square.knight_attacks(),
        King => square.king_attacks(),
        Bishop | Rook | Queen => {
            let mut reach = Sets::none();
            each_direction!(|way| if slides_towards(kind, way) {
                reach |= square.rays(way, occupied);
            });
            reach
        }
    }
}

#[inline(always)]
pub(super) fn slides_towards(kind: PieceKind, direction: Direction) -> bool {
    kind == Queen || kind == if is_diagonal(direction) { Bishop } else { Rook }
}
