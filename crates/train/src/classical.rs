//! Texel's method: fits the weights of the classical evaluation, which is linear in them.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use plyforge_eval::tuning::{self, TERMS, Trace};
use plyforge_io::FileKind;

use crate::files;
use crate::lessons::{self, Curve};

/// The cost of moving a weight by a centipawn, squared, against the summed squared error. It keeps
/// a weight that the games say little about near its old value.
const INERTIA: f32 = 0.0015;
const EPOCHS: usize = 24;
const BATCH: usize = 8192;
const FIRST_STEP: f32 = 1.0;

/// Fit the classical evaluation's weights to games
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    lessons: lessons::Args,
    /// Where to write the new `crates/eval/src/classical/weights.rs`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

type Weights = Vec<[f32; 2]>;

struct Example {
    trace: Trace,
    target: f32,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    files::claim_output(&args.out, WEIGHTS)?;
    let mut course = args.lessons.load(|lesson| {
        Some(Example { trace: Trace::new(&lesson.position)?, target: lesson.target })
    })?;
    ensure!(course.taught.len() >= BATCH, "the positions are too few; play more games");
    let old: Weights = tuning::weights().iter().map(|pair| pair.map(|w| w as f32)).collect();
    let new = descend(&mut course.taught, &old, course.curve);
    let [before, after] = [&old, &new].map(|each| mean_error(&course.held_out, each, course.curve));
    println!("held-out loss: {before:.6} before, {after:.6} after");
    files::write(&args.out, source_code(&new)?.as_bytes())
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

const WEIGHTS: FileKind =
    FileKind::new("a table of weights", |head| head.contains("static WEIGHTS"));

const HEADER: &str = "\
//! Written by `cargo xtask train classical`. `terms.rs` says what each weight is for.

use super::weight::Weight;

const fn w(middlegame: i32, endgame: i32) -> Weight {
    Weight::new(middlegame, endgame)
}

#[rustfmt::skip]
";

fn source_code(weights: &Weights) -> Result<String> {
    let mut code = format!("{HEADER}pub(crate) static WEIGHTS: [Weight; {}] = [\n", weights.len());
    for term in TERMS {
        writeln!(code, "    // {}", term.name)?;
        let row_length = if term.len % 8 == 0 { 4 } else { 6 };
        for row in weights[term.start..][..term.len].chunks(row_length) {
            let row = row.iter().map(|pair| pair.map(|weight| weight.round() as i32));
            let row: Vec<_> = row.map(|[early, late]| format!("w({early:4}, {late:4}),")).collect();
            writeln!(code, "    {}", row.join(" "))?;
        }
    }
    Ok(code + "];\n")
}
