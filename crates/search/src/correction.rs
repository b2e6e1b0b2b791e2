//! Correction history: how far the search has lately disagreed with the evaluation in positions
//! that have something in common with this one.

use plyforge_movegen::{Color, PieceKind, Position};

use crate::history::{Arrival, nudge, zeroed};
use crate::params::{CORRECTION_LIMIT, CORRECTION_PER_CENTIPAWN, correction_bonus};
use crate::{Depth, Score};

const INDEX_BITS: u32 = 14;
const FEATURES: usize = 4;

/// By the feature, and its hash together with the side to move.
pub(crate) struct Corrections(Box<[[i16; 1 << INDEX_BITS]; FEATURES]>);

impl Corrections {
    pub(crate) fn new() -> Self {
        Self(zeroed())
    }

    #[inline]
    pub(crate) fn get(&self, position: &Position, recent: [Arrival; 2]) -> Score {
        let values = self.0.iter().zip(indices(position, recent)).map(|(row, index)| row[index]);
        Score(values.map(i32::from).sum::<i32>() / CORRECTION_PER_CENTIPAWN)
    }

    pub(crate) fn learn(
        &mut self,
        position: &Position,
        recent: [Arrival; 2],
        error: Score,
        depth: Depth,
    ) {
        let bonus = correction_bonus(error, depth);
        for (row, index) in self.0.iter_mut().zip(indices(position, recent)) {
            nudge(&mut row[index], bonus, CORRECTION_LIMIT);
        }
    }
}

/// The features are the pawns, White's pieces, Black's pieces, and the last two moves.
#[inline]
fn indices(position: &Position, recent: [Arrival; 2]) -> [usize; FEATURES] {
    let board = position.board();
    let pawns = board.by_kind(PieceKind::Pawn);
    let [white, black] = Color::ALL.map(|color| board.by_color(color));
    let pieces = |side| (!pawns & side).0 ^ (board.straight_sliders() & side).0.rotate_left(29);
    let features = [
        (pawns & white).0 ^ (pawns & black).0.rotate_left(29),
        pieces(white),
        pieces(black),
        (recent[0].index() * Arrival::COUNT + recent[1].index()) as u64,
    ];
    features.map(|bits| {
        let hash = (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - INDEX_BITS);
        hash as usize ^ position.side_to_move().index()
    })
}
