//! The work on bishops, rooks and queens. Fills serve all lanes at once; with a single lane, the
//! attack tables are faster.

use plyforge_movegen::Color::Black;
use plyforge_movegen::Direction::{East, North, NorthEast, NorthWest};
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Color, Direction, Square, attacks};

use super::batch::{Batch, Lines};
use super::each_direction;
use super::safety::Safety;
use super::sets::{Counts, Sets, axis, is_diagonal};
use crate::backend::Lanes;

/// A set of squares for each direction.
pub(super) type ByDirection<L> = [Sets<L>; 8];

/// What the enemy's sliders do to one side's king.
pub(super) struct Threats<L> {
    /// What they attack, or would if the king stepped back along a check.
    pub(super) attacked: Sets<L>,
    pub(super) checkers: Sets<L>,
    /// By [`axis`]: each piece that alone shields the king, and the squares that block a check.
    pub(super) meetings: [Sets<L>; 4],
}

/// The rays behind [`Threats`]. They are left empty off the lines that were asked for.
pub(super) struct Rays<L> {
    pub(super) of_king: ByDirection<L>,
    pub(super) of_enemy: ByDirection<L>,
}

impl<L: Lanes> Threats<L> {
    #[inline(always)]
    pub(super) fn new(batch: &Batch<L>, color: Color) -> Self {
        if L::WIDTH == 1 {
            Self::looked_up(batch, color)
        } else {
            Self::with_rays(batch, color, batch.lines(!color)).0
        }
    }

    /// A ray from the king meets an enemy ray coming the other way on just the `meetings`.
    #[inline(always)]
    pub(super) fn with_rays(batch: &Batch<L>, color: Color, lines: Lines) -> (Self, Rays<L>) {
        let (king, occupied, none) = (batch.king(color), batch.occupied(), Sets::none());
        let mut threats = Self { attacked: none, checkers: none, meetings: [none; 4] };
        let mut rays = Rays { of_king: [none; 8], of_enemy: [none; 8] };
        each_direction!(in lines, |way| {
            let (sliders, back) = (batch.sliders(!color, way), way.opposite());
            let (outward, inward) = (king.rays(way, occupied), sliders.rays(back, occupied));
            (rays.of_king[way as usize], rays.of_enemy[back as usize]) = (outward, inward);
            threats.meetings[axis(way)] |= outward & inward;
            threats.checkers |= outward & sliders;
            threats.attacked |= inward | (inward & king).step(back);
        });
        (threats, rays)
    }

    #[inline(always)]
    fn looked_up(batch: &Batch<L>, color: Color) -> Self {
        let (king, occupied) = (batch.king(color).only_square(), batch.occupied().only_lane());
        let diagonal = batch.sliders(!color, NorthEast).only_lane();
        let straight = batch.sliders(!color, North).only_lane();
        let [mut attacked, mut checkers] = [Bitboard::EMPTY; 2];
        for slider in diagonal {
            attacked |= attacks::bishop(slider, occupied ^ king);
        }
        for slider in straight {
            attacked |= attacks::rook(slider, occupied ^ king);
        }
        let mut meetings = [Sets::none(); 4];
        for slider in diagonal & attacks::bishop_rays(king) | straight & attacks::rook_rays(king) {
            let between = attacks::between(king, slider);
            let shields = between & occupied;
            if shields.is_empty() {
                checkers |= slider;
                meetings[axis_through(king, slider)] |= between.into();
            } else if !shields.has_several() {
                meetings[axis_through(king, slider)] |= shields.into();
            }
        }
        Self { attacked: attacked.into(), checkers: checkers.into(), meetings }
    }
}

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

/// The [`axis`] of two squares that share one.
#[inline(always)]
fn axis_through(a: Square, b: Square) -> usize {
    axis(match (a.file().cmp(&b.file()), a.rank().cmp(&b.rank())) {
        (files, _) if files.is_eq() => North,
        (_, ranks) if ranks.is_eq() => East,
        (files, ranks) if files == ranks => NorthEast,
        _ => NorthWest,
    })
}
