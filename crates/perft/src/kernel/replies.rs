//! Counting Black's legal moves without listing them.

use plyforge_movegen::Color::Black;
use plyforge_movegen::{Bitboard, PieceKind, Rank, Wing};

use super::batch::Batch;
use super::safety::Safety;
use super::sets::Counts;
use super::sliders::{count_slides, reach};
use crate::backend::Lanes;

#[inline(always)]
pub(super) fn count_replies<L: Lanes>(batch: &Batch<L>, safety: &Safety<L>) -> Counts<L> {
    count_slides(batch, safety) + count_all_but_slides(batch, safety)
}

#[inline(always)]
pub(super) fn count_all_but_slides<L: Lanes>(batch: &Batch<L>, safety: &Safety<L>) -> Counts<L> {
    let mut count = safety.king_steps(batch).len();

    let mut knights = batch.knights & batch.side(Black) & !safety.pinned;
    while let Some(knight) = knights.pop() {
        count += (reach(PieceKind::Knight, knight, batch.occupied()) & safety.allowed).len();
    }

    // Pushes and captures land on different squares, and so do single and double steps.
    let [single, double, west, east] = safety.pawn_targets(batch);
    count += (single | double | west).len() + east.len();
    let last_rank = Bitboard::rank(Rank::First);
    if ((single | west | east) & last_rank).any() {
        let promotions = ((single | west) & last_rank).len() + (east & last_rank).len();
        count += promotions.thrice();
    }

    let mut takers = safety.en_passant_takers(batch);
    while let Some(taker) = takers.pop() {
        count += safety.may_take_en_passant(batch, taker).one_if_any();
    }

    if safety.castling_rooks(batch).any() {
        for wing in Wing::ALL {
            count += safety.may_castle(batch, &safety.castling_squares(batch, wing)).one_if_any();
        }
    }
    count
}
