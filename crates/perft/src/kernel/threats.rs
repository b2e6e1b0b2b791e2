//! What the enemy's sliders do to one side's king: attacks, checks and pins.

use plyforge_movegen::Direction::{East, North, NorthEast, NorthWest};
use plyforge_movegen::{Bitboard, Color, Square, attacks};

use super::batch::{Batch, Lines};
use super::each_direction;
use super::sets::{Sets, axis};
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
