//! Trains a network, on one core. The same games and flags give the same file.

mod example;
mod model;
mod optimiser;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use plyforge_eval::{Evaluator, Network, Neural};
use plyforge_io::FileKind;
use plyforge_movegen::Position;

use self::example::Example;
use self::model::Model;
use self::optimiser::Optimiser;
use crate::lessons::{self, Course, Curve, Lesson};
use crate::{files, progress};

const NETWORK: FileKind = FileKind::new("a network", |head| head.starts_with("PLYFNNUE"));
const BATCH: usize = 4096;
/// If rounding to integers moves the scores by more than this on average, something overflowed.
const MOST_ROUNDING_CENTIPAWNS: f64 = 20.0;

/// Train a network on games
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    lessons: lessons::Args,
    /// Where to write the network
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many times each position is taught
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Start from this network, and not from random weights
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The largest learning rate; the lower, the more is kept of --from
    #[arg(long, default_value_t = 0.01)]
    rate: f32,
    /// How hard weights are pulled to zero; the fewer the games, the more it takes
    #[arg(long, default_value_t = 0.5)]
    decay: f32,
    /// Decides the first weights, and the order of the positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    ensure!((0.0..=50.0).contains(&args.decay), "--decay takes a number from 0 to 50");
    ensure!(args.rate > 0.0 && args.rate <= 1.0, "--rate takes a number over 0, and up to 1");
    let read = |path| files::read(path, Network::MOST_BYTES, Network::from_bytes);
    let known = args.from.as_deref().map(read).transpose()?;
    files::claim_output(&args.out, NETWORK)?;
    let mut course = args.lessons.load(|lesson: Lesson| Some(Example::new(&lesson)))?;
    let model = train(&mut course, known.as_ref(), args);
    let network = model.quantise();

    let Course { held_out, curve, .. } = &course;
    let positions: Vec<_> = held_out.iter().map(Example::position).collect();
    let exact: Vec<_> = held_out.iter().map(|example| model.centipawns(example)).collect();
    let rounded = scores(Neural::new(network.clone()), &positions);
    let built_in = scores(Neural::new(Network::built_in()), &positions);
    println!("\nheld-out loss  by target  by result");
    for (name, scores) in [("built-in", &built_in), ("floats", &exact), ("integers", &rounded)] {
        let by_target = loss(held_out, scores, *curve, |example| example.target);
        let by_result = loss(held_out, scores, *curve, |example| example.result);
        println!("{name:13}  {by_target:9.6}  {by_result:9.6}");
    }
    let rounding = mean(exact.iter().zip(&rounded).map(|(a, b)| (a - b).abs()));
    println!("the integers' scores are {rounding:.1} centipawns from the floats' on average");
    ensure!(rounding <= MOST_ROUNDING_CENTIPAWNS, "the network does not survive quantisation");
    files::write(&args.out, &network.to_bytes())
}

fn train(course: &mut Course<Example>, known: Option<&Network>, args: &Args) -> Model {
    let (epochs, rng) = (args.epochs, &mut Rng::with_seed(args.seed));
    let Course { taught, held_out, curve } = course;
    let steps = u64::from(epochs) * taught.len().div_ceil(BATCH) as u64;
    let (mut optimiser, progress) =
        (Optimiser::new(steps, args.rate, args.decay, rng), progress(steps, "batches"));
    if let Some(known) = known {
        optimiser.adopt(&Model::of(known));
    }
    let mut slopes = Model::zero();
    for epoch in 1..=epochs {
        rng.shuffle(taught);
        let mut total = 0.0;
        for batch in taught.chunks(BATCH) {
            total += f64::from(optimiser.model().learn(batch, *curve, &mut slopes));
            optimiser.step(&slopes);
            progress.inc(1);
        }
        let scores: Vec<_> =
            held_out.iter().map(|each| optimiser.model().centipawns(each)).collect();
        let (seen, unseen) =
            (total / taught.len() as f64, loss(held_out, &scores, *curve, |each| each.target));
        progress.suspend(|| println!("epoch {epoch:2}: loss {seen:.6}, held out {unseen:.6}"));
    }
    optimiser.model().clone()
}

/// What the engine would make of each position.
fn scores(mut evaluator: impl Evaluator, positions: &[Position]) -> Vec<f32> {
    let score = |position| {
        evaluator.reset(position);
        evaluator.evaluate(position) as f32
    };
    positions.iter().map(score).collect()
}

fn loss(examples: &[Example], scores: &[f32], curve: Curve, truth: fn(&Example) -> f32) -> f64 {
    mean(examples.iter().zip(scores).map(|(each, &score)| (curve.at(score) - truth(each)).powi(2)))
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f64 {
    let count = values.len() as f64;
    values.map(f64::from).sum::<f64>() / count
}
