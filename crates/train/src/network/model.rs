//! The network in floating point: its score, and the slope of its loss.

use plyforge_eval::Network;
use plyforge_eval::tuning::{
    BUCKETS, CENTIPAWNS, HIDDEN, INPUTS, Layers, bucket, dequantise, with_vectors,
};

use super::example::{Example, Rows};
use crate::lessons::Curve;

/// Where each layer starts among a model's rows. The output's biases are the start of the last.
pub(super) const BIASES: usize = INPUTS;
pub(super) const OUTPUTS: usize = BIASES + 1;
pub(super) const OUTPUT_BIASES: usize = OUTPUTS + 2 * BUCKETS;
pub(super) const ROWS: usize = OUTPUT_BIASES + 1;

/// A number for each hidden neuron, aligned for the widest vectors.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Row(pub(super) [f32; HIDDEN]);

/// A number for each weight: its value, or the slope of the loss along it.
#[derive(Clone, Debug)]
pub(super) struct Model(pub(super) Vec<Row>);

/// What the way back needs to know of the way forward.
struct Pass {
    rows: Rows,
    /// Each half of the hidden layer, clipped but not yet squared.
    clipped: [Row; 2],
    bucket: usize,
    centipawns: f32,
}

impl Row {
    pub(super) const ZERO: Self = Self([0.0; HIDDEN]);

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        for neuron in 0..HIDDEN {
            self.0[neuron] += other.0[neuron];
        }
    }
}

impl Model {
    pub(super) fn zero() -> Self {
        Self(vec![Row::ZERO; ROWS])
    }

    pub(super) fn of(network: &Network) -> Self {
        Self(dequantise(network).into_iter().map(Row).collect())
    }

    pub(super) fn centipawns(&self, example: &Example) -> f32 {
        with_vectors(
            #[inline(always)]
            || self.forward(example).centipawns,
        )
    }

    /// Returns the batch's summed squared error, and puts its gradient in `slopes`.
    pub(super) fn learn(&self, batch: &[Example], curve: Curve, slopes: &mut Self) -> f32 {
        slopes.0.fill(Row::ZERO);
        with_vectors(
            #[inline(always)]
            || {
                let mut loss = 0.0;
                for example in batch {
                    let pass = self.forward(example);
                    let expected = curve.at(pass.centipawns);
                    let miss = expected - example.target;
                    loss += miss * miss;
                    let steepness = expected * (1.0 - expected) * CENTIPAWNS as f32 / curve.width;
                    self.backward(&pass, 2.0 * miss * steepness, slopes);
                }
                loss
            },
        )
    }

    pub(super) fn quantise(&self) -> Network {
        let rows: Vec<_> = self.0.iter().map(|row| row.0).collect();
        let layers = Layers {
            inputs: rows.first_chunk().expect("the inputs come first"),
            biases: &rows[BIASES],
            outputs: rows[OUTPUTS..].as_chunks().0.first_chunk().expect("two rows a bucket"),
            output_biases: rows[OUTPUT_BIASES].first_chunk().expect("a row has room for them"),
        };
        layers.quantise()
    }

    #[inline(always)]
    fn forward(&self, example: &Example) -> Pass {
        let rows = example.rows();
        let bucket = bucket(rows.pieces);
        let mut clipped = [Row::ZERO; 2];
        // Sixteen sums, since the compiler may not reorder one to fill a vector.
        let mut lanes = [0.0; 16];
        for (half, clipped) in clipped.iter_mut().enumerate() {
            let mut sums = self.0[BIASES];
            for group in rows.of_half(half) {
                for &row in group {
                    sums.add(&self.0[usize::from(row)]);
                }
            }
            let weights = &self.0[OUTPUTS + 2 * bucket + half];
            let mut terms = Row::ZERO;
            for neuron in 0..HIDDEN {
                clipped.0[neuron] = sums.0[neuron].clamp(0.0, 1.0);
                terms.0[neuron] = clipped.0[neuron] * clipped.0[neuron] * weights.0[neuron];
            }
            for terms in terms.0.as_chunks::<16>().0 {
                lanes.iter_mut().zip(terms).for_each(|(lane, term)| *lane += term);
            }
        }
        let output = lanes.iter().sum::<f32>() + self.0[OUTPUT_BIASES].0[bucket];
        Pass { rows, clipped, bucket, centipawns: output * CENTIPAWNS as f32 }
    }

    /// Adds to `slopes` what follows from the loss having this slope along the output.
    #[inline(always)]
    fn backward(&self, pass: &Pass, slope: f32, slopes: &mut Self) {
        slopes.0[OUTPUT_BIASES].0[pass.bucket] += slope;
        for (half, clipped) in pass.clipped.iter().enumerate() {
            let output = OUTPUTS + 2 * pass.bucket + half;
            let (mut along_weights, mut along_sums) = (Row::ZERO, self.0[output]);
            for neuron in 0..HIDDEN {
                let value = clipped.0[neuron];
                along_weights.0[neuron] = slope * value * value;
                along_sums.0[neuron] *= if value < 1.0 { 2.0 * slope * value } else { 0.0 };
            }
            slopes.0[output].add(&along_weights);
            slopes.0[BIASES].add(&along_sums);
            for group in pass.rows.of_half(half) {
                for &row in group {
                    slopes.0[usize::from(row)].add(&along_sums);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use plyforge_eval::{Evaluator, Neural};
    use plyforge_movegen::Position;

    use super::*;
    use crate::lessons::Lesson;

    const CURVE: Curve = Curve { width: 200.0 };

    /// Some neurons are off, some in their range and some clipped. None is near the bend at 1,
    /// where the loss has no slope.
    fn random_model(rng: &mut Rng) -> Model {
        let mut model = Model::zero();
        for (index, row) in model.0.iter_mut().enumerate() {
            row.0.fill_with(|| match index {
                BIASES => [-1.0, 0.2, 0.5, 2.0][rng.usize(..4)],
                OUTPUTS.. => 0.2 * (rng.f32() - 0.5),
                _ => 0.05 * (rng.f32() - 0.5),
            });
        }
        model
    }

    /// Every third position of a random game, with random targets.
    fn random_lessons(rng: &mut Rng) -> Vec<Lesson> {
        let mut position = Position::START;
        let next = |_| {
            for _ in 0..3 {
                position = position.after(rng.choice(position.legal_moves())?);
            }
            Some(Lesson { position, target: rng.f32(), result: 0.5 })
        };
        (0..20).map_while(next).collect()
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        const NUDGE: f32 = 0.004;
        let rng = &mut Rng::with_seed(3);
        let (model, mut slopes) = (random_model(rng), Model::zero());
        let batch: Vec<_> = random_lessons(rng).iter().map(Example::new).collect();
        model.learn(&batch, CURVE, &mut slopes);

        for layer in [0..BIASES, BIASES..OUTPUTS, OUTPUTS..OUTPUT_BIASES, OUTPUT_BIASES..ROWS] {
            // A step along a random direction tests all the weights of the layer at once.
            let mut direction = Model::zero();
            for row in &mut direction.0[layer.clone()] {
                row.0.fill_with(|| rng.f32() - 0.5);
            }
            let loss_at = |distance: f32| {
                let mut moved = model.clone();
                for (row, along) in moved.0.iter_mut().zip(&direction.0) {
                    row.add(&Row(along.0.map(|each| distance * each)));
                }
                moved.learn(&batch, CURVE, &mut Model::zero())
            };
            let measured = (loss_at(NUDGE) - loss_at(-NUDGE)) / (2.0 * NUDGE);
            let numbers = |model: &Model| model.0.iter().flat_map(|row| row.0).collect::<Vec<_>>();
            let products = numbers(&slopes).into_iter().zip(numbers(&direction));
            let derived: f32 = products.map(|(slope, along)| slope * along).sum();
            assert!((derived / measured - 1.0).abs() < 0.005, "{layer:?}: {derived}, {measured}");
        }
    }

    #[test]
    fn the_engine_scores_in_integers_as_the_trainer_does_in_floats() {
        let rng = &mut Rng::with_seed(4);
        let mut model = random_model(rng);
        // With weights that rounding leaves alone, only the score's own rounding is left.
        for (index, row) in model.0.iter_mut().enumerate() {
            let one = if (OUTPUTS..OUTPUT_BIASES).contains(&index) { 64.0 } else { 255.0 };
            row.0 = row.0.map(|weight| (weight * one).round() / one);
        }
        let mut engine = Neural::new(model.quantise());
        for lesson in random_lessons(rng) {
            engine.reset(&lesson.position);
            let rounded = engine.evaluate(&lesson.position) as f32;
            let exact = model.centipawns(&Example::new(&lesson));
            assert!((exact - rounded).abs() < 1.1, "{}: {exact}, {rounded}", lesson.position);
        }
    }
}
