//! Texel's method: fits the weights so that the evaluation predicts how the games ended.

use plyforge_eval::tuning::{self, Trace};

use crate::{Result, Sample};

/// A result is a noisy teacher, so the rest of the target is what the search expected.
const RESULT_SHARE: f32 = 0.25;
/// The cost of moving a weight by a centipawn, squared, against the summed squared error. It keeps
/// a weight that the games say little about near its old value.
const INERTIA: f32 = 0.0015;
const EPOCHS: usize = 24;
const BATCH: usize = 8192;
const FIRST_STEP: f32 = 1.0;

type Weights = Vec<[f32; 2]>;

struct Example {
    trace: Trace,
    target: f32,
}

/// Turns centipawns into an expected result.
#[derive(Clone, Copy)]
struct Curve {
    width: f32,
}

pub(crate) fn fit<'a>(samples: impl Iterator<Item = &'a Sample> + Clone) -> Result<Weights> {
    let curve = Curve::fitted_to(samples.clone());
    let example = |sample: &Sample| {
        let expected = curve.at(sample.centipawns as f32);
        let target = RESULT_SHARE * sample.result + (1.0 - RESULT_SHARE) * expected;
        Some(Example { trace: Trace::new(&sample.position)?, target })
    };
    let mut examples: Vec<_> = samples.filter_map(example).collect();
    if examples.len() < BATCH {
        return Err(format!("{} positions are too few; play more games", examples.len()).into());
    }
    // The last games are kept out, to show whether the fit holds for games that it has not seen.
    let unseen = examples.split_off(examples.len() / 20 * 19);

    let old: Weights = tuning::weights().iter().map(|pair| pair.map(|w| w as f32)).collect();
    let new = descend(&mut examples, &old, curve);
    let [before, after] = [&old, &new].map(|weights| mean_error(&unseen, weights, curve));
    eprintln!("{} positions, curve width {}", examples.len(), curve.width);
    eprintln!("mean squared error on unseen games: {before:.5} before, {after:.5} after");
    Ok(new)
}

/// Gradient descent by Adam's rule, with a step that shrinks to nothing.
fn descend(examples: &mut [Example], old: &Weights, curve: Curve) -> Weights {
    let mut weights = old.clone();
    let mut moments = vec![(0.0, 0.0); 2 * old.len()];
    let pull = INERTIA / examples.len() as f32;
    let mut rng = fastrand::Rng::with_seed(1);
    for epoch in 0..EPOCHS {
        let step = FIRST_STEP * (1.0 - epoch as f32 / EPOCHS as f32).powi(2);
        rng.shuffle(examples);
        for batch in examples.chunks_exact(BATCH) {
            let slopes = slopes(batch, &weights, curve);
            for (index, weight) in weights.as_flattened_mut().iter_mut().enumerate() {
                let drift = *weight - old.as_flattened()[index];
                let slope = slopes.as_flattened()[index] + pull * drift;
                let (mean, square): &mut (f32, f32) = &mut moments[index];
                *mean += 0.1 * (slope - *mean);
                *square += 0.01 * (slope * slope - *square);
                *weight -= step * *mean / (square.sqrt() + f32::MIN_POSITIVE);
            }
        }
    }
    weights
}

/// Half the gradient of the mean squared error.
fn slopes(batch: &[Example], weights: &Weights, curve: Curve) -> Weights {
    let mut slopes = vec![[0.0; 2]; weights.len()];
    for Example { trace, target } in batch {
        let expected = curve.at(evaluate(trace, weights));
        let slope = (expected - target) * expected * (1.0 - expected) / curve.width;
        let [early, late] = trace.shares.map(|share| share * slope / batch.len() as f32);
        for &(index, count) in &trace.counts {
            slopes[usize::from(index)][0] += early * f32::from(count);
            slopes[usize::from(index)][1] += late * f32::from(count);
        }
    }
    slopes
}

fn evaluate(trace: &Trace, weights: &Weights) -> f32 {
    let term = |&(index, count): &(u16, i16)| {
        let [early, late] = weights[usize::from(index)];
        (early * trace.shares[0] + late * trace.shares[1]) * f32::from(count)
    };
    trace.counts.iter().map(term).sum()
}

fn mean_error(examples: &[Example], weights: &Weights, curve: Curve) -> f64 {
    let error = |each: &Example| curve.at(evaluate(&each.trace, weights)) - each.target;
    examples.iter().map(|each| f64::from(error(each)).powi(2)).sum::<f64>() / examples.len() as f64
}

impl Curve {
    /// The curve by which the search's scores best predict the results. Fitting the weights to that
    /// one keeps their scale, which the search's margins rely on.
    fn fitted_to<'a>(samples: impl Iterator<Item = &'a Sample> + Clone) -> Self {
        let error = |curve: Self| -> f64 {
            let miss = |sample: &Sample| curve.at(sample.centipawns as f32) - sample.result;
            samples.clone().map(|sample| f64::from(miss(sample)).powi(2)).sum()
        };
        let curves = (16..80).map(|width| Self { width: 5.0 * width as f32 });
        let scored = curves.map(|curve| (error(curve), curve));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are curves").1
    }

    fn at(self, centipawns: f32) -> f32 {
        1.0 / (1.0 + (-centipawns / self.width).exp())
    }
}
