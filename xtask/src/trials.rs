//! How often `plyforge compare` is right when the truth is known.

pub(crate) mod slowed;

use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, hint, thread};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::parts;
use crate::process::Run;
use crate::product::Product;

/// Tally compare's verdicts on an engine against itself, and on a planted 2% slowdown, while a
/// second core is kept busy; each run takes up to a minute
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The sets to run [default: both]
    #[arg(value_parser = ["same", "slower"])]
    sets: Vec<String>,

    /// The number of comparisons in each set
    #[arg(long, value_name = "N", default_value_t = 20)]
    runs: usize,

    /// The engine's program [default: our own]
    #[arg(long, value_name = "PATH")]
    engine: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Compared {
    verdict: String,
    outcome: String,
    speed: Speed,
    rounds: u32,
    shared_rounds: u32,
    seconds: f64,
}

#[derive(Debug, Deserialize)]
struct Speed {
    ratio: f64,
    low: f64,
    high: Option<f64>,
}

pub(crate) fn run(args: &Args, product: &Product) -> Result<()> {
    let engine = args.engine.clone().unwrap_or_else(|| product.engine().display().to_string());
    let in_twenty = |runs: usize| 20.0 * runs as f64 / args.runs as f64;
    let mut on_target = true;
    if parts::is_chosen("same", &args.sets) {
        // Two files, as in a real comparison, since each has its own place in memory.
        let folder = tempfile::tempdir_in(&product.target)?;
        let copy = folder.path().join("copy");
        fs::copy(&engine, &copy).with_context(|| format!("cannot copy {engine}"))?;
        let runs = trials(product, [engine.clone(), copy.display().to_string()], args.runs)?;
        let called = |verdict| runs.iter().filter(|run| run.verdict == verdict).count();
        let (same, wrong) = (called("same"), called("slower") + called("faster"));
        println!("against itself: {same} same, {wrong} slower or faster, {}\n", times(&runs));
        on_target &= in_twenty(same) >= 16.0 && wrong == 0;
    }
    if parts::is_chosen("slower", &args.sets) {
        let engines = [slowed::command(0, &engine)?, slowed::command(2, &engine)?];
        let runs = trials(product, engines, args.runs)?;
        let caught = runs.iter().filter(|run| run.outcome == "failed").count();
        println!("2% slower: {caught} caught, {}\n", times(&runs));
        on_target &= in_twenty(caught) >= 18.0;
    }
    ensure!(on_target, "in 20 runs, the targets are 16 same, none wrong, and 18 caught");
    Ok(())
}

fn trials(product: &Product, engines: [String; 2], runs: usize) -> Result<Vec<Compared>> {
    let trial = |_| -> Result<_> {
        let mut compare = product.command(["compare", "--json"]);
        let run: Compared = compare.args(&engines).json_exiting_with(&[0, 1, 3])?;
        let Compared { verdict, speed: Speed { ratio, low, high }, rounds, seconds, .. } = &run;
        let (high, shared) = (high.unwrap_or(f64::INFINITY), run.shared_rounds);
        println!(
            "{verdict:<12}  {ratio:.4} ({low:.4} to {high:.4})  {seconds:4.1} s, {rounds} rounds, \
             {shared} on a shared core"
        );
        Ok(run)
    };
    while_a_core_is_busy(|| (0..runs).map(trial).collect())
}

fn while_a_core_is_busy<T>(work: impl FnOnce() -> T) -> T {
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    IS_DONE.store(false, Ordering::Relaxed);
    thread::spawn(|| {
        // It streams through memory, and so also fights for the cache that the cores share.
        let mut memory = vec![0_u8; 64 << 20];
        while !IS_DONE.load(Ordering::Relaxed) {
            memory.iter_mut().step_by(64).for_each(|byte| *byte = byte.wrapping_add(1));
            hint::black_box(&memory);
        }
    });
    let result = work();
    IS_DONE.store(true, Ordering::Relaxed);
    result
}

fn times(runs: &[Compared]) -> String {
    let seconds = runs.iter().map(|run| run.seconds);
    let mean = seconds.clone().sum::<f64>() / runs.len() as f64;
    let longest = seconds.fold(0.0, f64::max);
    format!("of {} runs; {mean:.1} s on average, {longest:.1} s at most", runs.len())
}
