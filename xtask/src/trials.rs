//! How often `compare`, `history` and `profile` are right when the truth is known.

pub(crate) mod slowed;

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, hint, thread};

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::parts::{self, Part};
use crate::process::Run;
use crate::product::Product;

/// Tally the verdicts on an engine against itself and on planted slowdowns, while a second core is
/// kept busy; a comparison takes up to a minute or two, and a history ten
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The sets to run
    #[arg(value_parser = parts::names(SETS), default_values = ["same", "slower"])]
    sets: Vec<String>,

    /// The number of runs in each set
    #[arg(long, value_name = "N", default_value_t = 20)]
    runs: usize,

    /// The engine's program [default: our own]
    #[arg(long, value_name = "PATH")]
    engine: Option<String>,

    /// Follow each comparison with one by this git revision's Plyforge, and give both times
    #[arg(long, value_name = "REV")]
    against: Option<String>,
}

struct Context {
    product: Product,
    against: Option<Product>,
    engine: String,
    runs: usize,
}

#[derive(Debug, Deserialize)]
struct Compared {
    verdict: String,
    /// An older Plyforge gives none.
    outcome: Option<String>,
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

const SETS: &[Part<Context>] = &[
    ("same", same),
    ("slower", |context| slower(context, 2.0, "60s", 0.95)),
    ("one-percent", |context| slower(context, 1.0, "60s", 0.95)),
    ("half-percent", |context| slower(context, 0.5, "2m", 0.8)),
    ("history", history),
    ("function", function),
];

pub(crate) fn run(args: &Args, product: &Product) -> Result<()> {
    let context = Context {
        product: product.clone(),
        against: args.against.as_ref().map(|it| product.of_revision(it)).transpose()?,
        engine: args.engine.clone().unwrap_or_else(|| product.engine().display().to_string()),
        runs: args.runs,
    };
    while_a_core_is_busy(|| parts::run(SETS, &args.sets, &context))
}

fn same(context: &Context) -> Result<()> {
    // Two files, as in a real comparison, since each has its own place in memory.
    let (engine, folder) = (&context.engine, tempfile::tempdir_in(&context.product.target)?);
    let copy = folder.path().join("copy");
    fs::copy(engine, &copy).with_context(|| format!("cannot copy {engine}"))?;
    let runs = context.compare(&[engine, &copy.display().to_string()])?;
    let called = |verdict| runs.iter().filter(|run| run.verdict == verdict).count();
    context.tally("no false alarm", runs.len() - called("slower") - called("faster"), 1.0)?;
    context.tally("same", called("same"), 0.8)
}

/// Half of the slowdown is allowed.
fn slower(context: &Context, percent: f64, time: &str, target: f64) -> Result<()> {
    let [base, new] = [0.0, percent].map(|percent| slowed::command(percent, &context.engine));
    let allowed = (percent / 2.0).to_string();
    let runs = context.compare(&[&base?, &new?, "--max-slowdown", &allowed, "--time", time])?;
    let caught = runs.iter().filter(|run| run.outcome.as_deref() == Some("failed"));
    context.tally("caught", caught.count(), target)
}

/// Of 32 commits, one is 3% slower, one 5% faster, and one does not build.
fn history(context: &Context) -> Result<()> {
    let trial = |run: usize| -> Result<bool> {
        let mut places: Vec<_> = (1..32).collect();
        fastrand::Rng::with_seed(run as u64).shuffle(&mut places);
        let (folder, mut time) = (tempfile::tempdir()?, 1.1);
        git(folder.path(), &["init", "--quiet"])?;
        for at in 0..32 {
            let (subject, speed) = match places.iter().position(|&place| place == at) {
                Some(0) => ("slower", 0.97),
                Some(1) => ("faster", 1.05),
                Some(2) => ("broken", 1.0),
                _ => ("even", 1.0),
            };
            time /= speed;
            let engine = slowed::command(100.0 * (time - 1.0), &context.engine)?;
            let script = folder.path().join("script");
            fs::write(&script, format!("#!/bin/sh\nexec {engine}\n"))?;
            if subject == "broken" {
                fs::remove_file(script)?;
            }
            git(folder.path(), &["add", "--all"])?;
            git(folder.path(), &["commit", "--allow-empty", "--message", subject])?;
        }
        let mut history = context.product.command(["history", "HEAD", "--json"]);
        history.args(["--build", "install script engine", "--binary", "engine"]);
        history.args(["--build-cache", "0"]).current_dir(&folder);
        let found: Value = history.json_exiting_with(&[0, 3])?;
        let steps = found["steps"].as_array().context("there is no list of steps")?;
        let mut named: Vec<_> = steps.iter().filter_map(|step| step["subject"].as_str()).collect();
        named.sort_unstable();
        println!("{named:?}, and a drift of {}", found["drift"]["ratio"]);
        Ok(named == ["faster", "slower"])
    };
    context.tally("both steps and no other", context.count(trial)?, 0.9)
}

/// One function that both engines have grows by 5% of the whole.
fn function(context: &Context) -> Result<()> {
    let trial = |_| -> Result<bool> {
        let [base, new] = [10.0, 15.5].map(|percent| slowed::command(percent, &context.engine));
        let found: Value = context.product.command(["profile", &base?, &new?, "--json"]).json()?;
        let first = &found["functions"][0];
        println!("{first}");
        Ok(first["name"].as_str().is_some_and(|name| name.ends_with("planted_work")))
    };
    context.tally("ranked first", context.count(trial)?, 0.9)
}

impl Context {
    fn compare(&self, arguments: &[&str]) -> Result<Vec<Compared>> {
        let compare = |product: &Product, more: &[&str]| -> Result<Compared> {
            let mut compare = product.command(["compare", "--json"]);
            compare.args(arguments).args(more).json_exiting_with(&[0, 1, 3])
        };
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..self.runs {
            let run = compare(&self.product, &["--no-profile"])?;
            let Compared { verdict, speed: Speed { ratio, low, high }, rounds, seconds, .. } = &run;
            let (high, shared) = (high.unwrap_or(f64::INFINITY), run.shared_rounds);
            println!(
                "{verdict:<12}  {ratio:.4} ({low:.4} to {high:.4})  {seconds:4.1} s, {rounds} \
                 rounds, {shared} on a shared core"
            );
            ours.push(run);
            theirs.extend(self.against.as_ref().map(|it| compare(it, &[])).transpose()?);
        }
        for (whose, runs) in [("time", &ours), ("that revision's", &theirs)] {
            let seconds = runs.iter().map(|run| run.seconds);
            if let Some(longest) = seconds.clone().reduce(f64::max) {
                let mean = seconds.sum::<f64>() / runs.len() as f64;
                println!("{whose}: {mean:.1} s on average, {longest:.1} s at most");
            }
        }
        Ok(ours)
    }

    fn count(&self, trial: impl Fn(usize) -> Result<bool>) -> Result<usize> {
        (0..self.runs).map(|run| trial(run).map(usize::from)).sum()
    }

    fn tally(&self, what: &str, runs: usize, target: f64) -> Result<()> {
        println!("{what}: {runs} of {}", self.runs);
        let share = runs as f64 / self.runs as f64;
        ensure!(share >= target, "the target is {what} in {}% of the runs", 100.0 * target);
        Ok(())
    }
}

/// Runs git in a repository of our own making.
pub(crate) fn git(folder: &Path, arguments: &[&str]) -> Result<()> {
    let mut git = Command::new("git");
    git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(folder);
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    git.args(arguments).text().map(drop)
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
