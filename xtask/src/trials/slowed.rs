//! A wrapper that plants a slowdown of known size in any engine.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs, hint, thread};

use anyhow::{Context, Result};

/// Run an engine, and add work to each search in proportion to the time that it took
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    percent: f64,
    engine: String,
    /// The engine's arguments, such as `bench`
    arguments: Vec<String>,
}

/// The command of `engine`, slowed by `percent`. Zero gives the wrapper's own cost alone.
pub(crate) fn command(percent: f64, engine: &str) -> Result<String> {
    Ok(format!("'{}' --no-build slowed {percent} '{engine}'", env::current_exe()?.display()))
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut command = Command::new(&args.engine);
    let engine = command.args(&args.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut engine = engine.with_context(|| format!("cannot start {}", args.engine))?;
    let (mut input, output) = engine.stdin.take().zip(engine.stdout.take()).context("no pipes")?;

    let (id, (searches, starts)) = (engine.id(), mpsc::channel());
    thread::spawn(move || -> Result<()> {
        for line in io::stdin().lines() {
            let line = line? + "\n";
            if line.starts_with("go depth") {
                searches.send((Instant::now(), processor_time(id)))?;
            }
            input.write_all(line.as_bytes())?;
        }
        Ok(())
    });
    for line in BufReader::new(output).lines() {
        let line = line?;
        if line.starts_with("bestmove")
            && let Ok((start, before)) = starts.try_recv()
        {
            // On a shared core, a share of the wall time would be a larger share of the work.
            let worked = before.and_then(|before| processor_time(id)?.checked_sub(before));
            planted_work(worked.unwrap_or(start.elapsed()).mul_f64(args.percent / 100.0));
        }
        writeln!(io::stdout(), "{line}")?;
    }
    engine.wait()?;
    Ok(())
}

/// The clock is read seldom, so that a profile finds the time in this function's own code.
#[inline(never)]
fn planted_work(time: Duration) {
    let (end, mut state) = (Instant::now() + time, 1_u64);
    while Instant::now() < end {
        let mut steps = 0;
        while steps < 300 {
            (state, steps) = (state ^ state << 7 ^ state >> 9, steps + 1);
        }
        hint::black_box(state);
    }
}

/// What the threads of a process have used, where Linux's scheduler tells.
fn processor_time(process: u32) -> Option<Duration> {
    let of_thread = |thread: io::Result<fs::DirEntry>| {
        let figures = fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
        figures.split(' ').next()?.parse().ok().map(Duration::from_nanos)
    };
    fs::read_dir(format!("/proc/{process}/task")).ok()?.map(of_thread).sum()
}
