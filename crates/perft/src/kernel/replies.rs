//! Counting Black's legal moves without listing them.

use plyforge_movegen::Color::Black;
use plyforge_movegen::{Bitboard, Rank, Wing};

use super::batch::Batch;
use super::each_direction;
use super::safety::Safety;
use super::sets::{Counts, Sets};
use crate::backend::Lanes;

pub(super) struct Replies<L> {
    pub(super) safety: Safety<L>,
    /// By direction, where the sliders can go.
    pub(super) slides: [Sets<L>; 8],
    pub(super) count: Counts<L>,
}

impl<L: Lanes> Replies<L> {
    #[inline(always)]
    pub(super) fn new(batch: &Batch<L>) -> Self {
        let safety = Safety::new(batch, Black);
        let mut count = safety.king_steps(batch).len();

        // Two sliders never reach one square from the same direction, so no move is missed.
        let mut slides = [Sets::none(); 8];
        each_direction!(in batch, Black, |way| {
            let sliders = safety.free(batch.sliders(Black, way), way);
            let targets = sliders.rays(way, batch.occupied()) & safety.allowed;
            count += targets.len();
            slides[way as usize] = targets;
        });

        let mut knights = batch.knights & batch.black & !safety.pinned;
        while let Some(knight) = knights.pop() {
            count += (knight.knight_attacks() & safety.allowed).len();
        }

        // Pushes and captures land on different squares, and so do single and double steps.
        let [single, double, west, east] = safety.pawn_targets(batch);
        count += (single | double | west).len() + east.len();
        let last_rank = Bitboard::rank(Rank::First);
        if ((single | west | east) & last_rank).any() {
            let promotions = ((single | west) & last_rank).len() + (east & last_rank).len();
            count += promotions + promotions + promotions;
        }

        let mut takers = safety.en_passant_takers(batch);
        while let Some(taker) = takers.pop() {
            count += safety.may_take_en_passant(batch, taker).one_if_any();
        }

        if safety.castling_rooks(batch).any() {
            for wing in Wing::ALL {
                count +=
                    safety.may_castle(batch, &safety.castling_squares(batch, wing)).one_if_any();
            }
        }
        Self { safety, slides, count }
    }
}
