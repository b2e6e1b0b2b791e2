//! The network's arithmetic, as plain loops that the compiler turns into each back end's vectors.
//!
//! Sums wrap, so that a piece's weights can always be taken away again, whatever the network.

use plyforge_movegen::{Board, Color, Move, PieceKind, Position};

use crate::change;
use crate::network::quantise::{HIDDEN_ONE, OUTPUT_ONE};
use crate::network::shape::{CENTIPAWNS, HIDDEN, View, bucket, input};
use crate::network::threats::Threats;
use crate::network::{Row, Weights};

/// The inputs that a move turns off, and on. Only a capture or castling has a second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    inputs: [[u16; 2]; 2],
    counts: [u8; 2],
}

impl Change {
    pub(super) const NONE: Self = Self { inputs: [[0; 2]; 2], counts: [0; 2] };

    #[inline(always)]
    pub(super) fn new(before: &Position, mv: Move) -> Self {
        let mut change = Self::NONE;
        change::for_each(before, mv, |piece, square, sign| {
            let way = usize::from(sign > 0);
            change.inputs[way][usize::from(change.counts[way])] = input(piece, square);
            change.counts[way] += 1;
        });
        change
    }
}

impl Weights {
    /// One side's sums, from nothing.
    #[inline(always)]
    pub(super) fn sum(&self, board: &Board, view: View) -> Row {
        let mut sums = self.biases;
        for color in Color::ALL {
            for kind in PieceKind::ALL {
                for square in board.pieces(color, kind) {
                    sums = sums.plus(&self.inputs[view.row(input(kind.of(color), square))]);
                }
            }
        }
        sums
    }

    /// One side's sums after a move, from those before it.
    #[inline(always)]
    pub(super) fn update(&self, before: &Row, change: &Change, view: View, after: &mut Row) {
        let row = |input| &self.inputs[view.row(input)];
        let [off, on] = change.inputs;
        let mut sums = before.minus(row(off[0])).plus(row(on[0]));
        if change.counts[0] > 1 {
            sums = sums.minus(row(off[1]));
            if change.counts[1] > 1 {
                sums = sums.plus(row(on[1]));
            }
        }
        *after = sums;
    }

    /// The mover's sums with the threats, which are found afresh in each position.
    #[inline(always)]
    pub(super) fn with_threats(&self, mut sums: Row, position: &Position) -> Row {
        if self.sees_threats {
            let (board, is_white) = (position.board(), position.side_to_move() == Color::White);
            let threats = Threats::of(&if is_white { *board } else { board.swap_sides() });
            for &row in threats.rows() {
                sums = sums.plus(&self.inputs[usize::from(row)]);
            }
        }
        sums
    }

    /// Centipawns for the side whose sums come first.
    #[inline(always)]
    pub(super) fn output(&self, [ours, theirs]: [&Row; 2], pieces: usize) -> i32 {
        let bucket = bucket(pieces);
        let [for_ours, for_theirs] = &self.outputs[bucket];
        let weighed = i64::from(ours.weigh(for_ours)) + i64::from(theirs.weigh(for_theirs));
        let unit = i64::from(HIDDEN_ONE) * i64::from(OUTPUT_ONE);
        let total = weighed + unit * i64::from(self.output_biases[bucket]);
        (total * i64::from(CENTIPAWNS) / (unit * i64::from(HIDDEN_ONE))) as i32
    }
}

impl Row {
    #[inline(always)]
    fn plus(mut self, other: &Self) -> Self {
        for neuron in 0..HIDDEN {
            self.0[neuron] = self.0[neuron].wrapping_add(other.0[neuron]);
        }
        self
    }

    #[inline(always)]
    fn minus(mut self, other: &Self) -> Self {
        for neuron in 0..HIDDEN {
            self.0[neuron] = self.0[neuron].wrapping_sub(other.0[neuron]);
        }
        self
    }

    /// The sum of each clipped neuron, squared, times its weight. The weight comes between the two
    /// factors because that product still fits in 16 bits, where a vector holds twice as many.
    #[inline(always)]
    fn weigh(&self, weights: &Self) -> i32 {
        let mut sum = 0;
        for neuron in 0..HIDDEN {
            let clipped = self.0[neuron].clamp(0, HIDDEN_ONE);
            sum += i32::from(clipped * weights.0[neuron]) * i32::from(clipped);
        }
        sum
    }
}
