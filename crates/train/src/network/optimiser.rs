//! Gradient descent by Adam's rule with weight decay, over weights that are partly shared.
//!
//! Each row of the model is the sum of a part of its own and of parts that it has in common with
//! its like: a piece's rank, a piece's file, or a half of the output. A rare square or bucket then
//! starts from what its neighbours have learnt, which counts for much while games are few.

use fastrand::Rng;
use plyforge_eval::tuning::{HIDDEN, MOST_OUTPUT_WEIGHT, PIECE_INPUTS, with_vectors};

use super::model::{BIASES, Model, OUTPUT_BIASES, OUTPUTS, ROWS, Row};

/// The step rises to its largest over this share of the run, and then falls to nothing.
const WARM_UP: f32 = 0.03;
const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.995;
/// A shared part is pulled to zero so many times less hard than a row's own.
const SHARED_LENIENCE: f32 = 10.0;
/// A threat's row has one part where a piece's has three, so it takes as many steps in one.
const THREAT_HASTE: f32 = 3.0;
const SHARED_OUTPUT_DECAY: f32 = 0.3;

/// Where the shared parts start, after each row's own.
const RANKS: usize = ROWS;
const FILES: usize = RANKS + PIECE_INPUTS / 8;
const HALVES: usize = FILES + PIECE_INPUTS / 8;
const PARTS: usize = HALVES + 2;

pub(super) struct Optimiser {
    model: Model,
    parts: Vec<Part>,
    steps_taken: u64,
    steps: u64,
    largest_step: f32,
    decay: f32,
}

#[derive(Clone)]
struct Part {
    weights: Row,
    slopes: Row,
    /// Running means of the slopes, and of their squares.
    means: Row,
    squares: Row,
}

impl Optimiser {
    pub(super) fn new(steps: u64, largest_step: f32, decay: f32, rng: &mut Rng) -> Self {
        let part = |index| {
            let spread = match index {
                RANKS..HALVES => 0.04,
                HALVES.. => 0.1,
                _ => 0.0,
            };
            let centre = if index == BIASES { 0.2 } else { 0.0 };
            let weights = Row([(); HIDDEN].map(|()| centre + spread * (2.0 * rng.f32() - 1.0)));
            Part { weights, slopes: Row::ZERO, means: Row::ZERO, squares: Row::ZERO }
        };
        let parts = (0..PARTS).map(part).collect();
        let mut optimiser =
            Self { model: Model::zero(), parts, steps_taken: 0, steps, largest_step, decay };
        optimiser.add_up();
        optimiser
    }

    /// Starts from what `known` has learnt. Each shared part takes the mean of its rows.
    pub(super) fn adopt(&mut self, known: &Model) {
        self.parts.iter_mut().zip(&known.0).for_each(|(part, row)| part.weights = *row);
        for shared in ROWS..PARTS {
            let rows =
                Vec::from_iter((0..ROWS).filter(|&row| parts_of(row).any(|it| it == shared)));
            let mut mean = Row::ZERO;
            for &row in &rows {
                mean.add(&Row(self.parts[row].weights.0.map(|weight| weight / rows.len() as f32)));
            }
            self.parts[shared].weights = mean;
            for &row in &rows {
                self.parts[row].weights.add(&Row(mean.0.map(|weight| -weight)));
            }
        }
        self.add_up();
    }

    pub(super) fn model(&self) -> &Model {
        &self.model
    }

    pub(super) fn step(&mut self, slopes: &Model) {
        self.steps_taken += 1;
        let done = self.steps_taken as f32 / self.steps as f32;
        let step = self.largest_step * (done / WARM_UP).min(1.0 - done);
        with_vectors(
            #[inline(always)]
            || {
                for (row, slopes) in slopes.0.iter().enumerate() {
                    parts_of(row).for_each(|part| self.parts[part].slopes.add(slopes));
                }
                for (index, part) in self.parts.iter_mut().enumerate() {
                    let is_threat = (PIECE_INPUTS..BIASES).contains(&index);
                    let step = if is_threat { step * THREAT_HASTE } else { step };
                    part.descend(step, decay_of(index, self.decay));
                }
                self.add_up();
            },
        );
    }

    #[inline(always)]
    fn add_up(&mut self) {
        for (row, sum) in self.model.0.iter_mut().enumerate() {
            *sum = Row::ZERO;
            parts_of(row).for_each(|part| sum.add(&self.parts[part].weights));
        }
        for row in OUTPUTS..OUTPUT_BIASES {
            for (sum, own) in self.model.0[row].0.iter_mut().zip(&mut self.parts[row].weights.0) {
                let allowed = sum.clamp(-MOST_OUTPUT_WEIGHT, MOST_OUTPUT_WEIGHT);
                *own += allowed - *sum;
                *sum = allowed;
            }
        }
    }
}

impl Part {
    #[inline(always)]
    fn descend(&mut self, step: f32, decay: f32) {
        // It keeps unused weights' means from sinking to denormal numbers, which are slow.
        const TINY: f32 = 1e-12;
        for neuron in 0..HIDDEN {
            let slope = std::mem::take(&mut self.slopes.0[neuron]) + TINY;
            let (mean, square) = (&mut self.means.0[neuron], &mut self.squares.0[neuron]);
            *mean = MEAN_MEMORY * *mean + (1.0 - MEAN_MEMORY) * slope;
            *square = SQUARE_MEMORY * *square + (1.0 - SQUARE_MEMORY) * slope * slope;
            let weight = &mut self.weights.0[neuron];
            *weight -= step * (*mean / (square.sqrt() + 1e-4) + decay * *weight);
        }
    }
}

#[inline(always)]
fn decay_of(part: usize, own: f32) -> f32 {
    match part {
        BIASES | OUTPUT_BIASES | RANKS..HALVES => own / SHARED_LENIENCE,
        HALVES.. => SHARED_OUTPUT_DECAY,
        _ => own,
    }
}

/// The parts that a row is the sum of. An input's row has the square in its lowest six bits.
#[inline(always)]
fn parts_of(row: usize) -> impl Iterator<Item = usize> {
    let shared = match row {
        ..PIECE_INPUTS => [Some(RANKS + row / 8), Some(FILES + row / 64 * 8 + row % 8)],
        PIECE_INPUTS..OUTPUTS | OUTPUT_BIASES.. => [None, None],
        _ => [Some(HALVES + (row - OUTPUTS) % 2), None],
    };
    shared.into_iter().flatten().chain([row])
}

#[cfg(test)]
mod tests {
    use plyforge_eval::Network;

    use super::*;

    #[test]
    fn an_adopted_network_is_as_it_was() {
        let mut optimiser = Optimiser::new(1, 0.01, 0.0, &mut Rng::with_seed(5));
        optimiser.adopt(&Model::of(&Network::built_in()));
        assert_eq!(optimiser.model().quantise(), Network::built_in());
    }
}
