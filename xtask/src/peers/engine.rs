//! The engine's speed beside Stockfish's, its memory, and how soon it obeys `stop`.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context as _, Result};

use super::Context;
use crate::process::{Run, program};
use crate::timing::{interleave, timed};

const HASH_MIB: u64 = 64;
const STOPS: usize = 50;

pub(super) fn run(context: &Context) -> Result<()> {
    speed(context)?;

    let mut engine = Conversation::start(context)?;
    engine.ask(&format!("setoption name Hash value {HASH_MIB}\nucinewgame\nisready"), "readyok")?;
    let mut slowest = 0.0_f64;
    for round in 0..STOPS {
        engine.ask("ucinewgame\ngo infinite", &format!("info depth {}", 4 + round % 8))?;
        slowest = slowest.max(timed(|| engine.ask("stop", "bestmove"))?.1);
    }
    println!("stop: the slowest of {STOPS} answers took {:.2} ms", slowest * 1000.0);

    engine.ask("setoption name Prove Mate value true\ngo mate 4", "bestmove")?;
    match engine.peak_mib() {
        Some(peak) => println!("memory: Hash plus {} MiB, with a proof", peak - HASH_MIB),
        None => println!("memory: not measured, as this system has no /proc"),
    }
    // Waiting closes its input, which ends it.
    engine.child.wait()?;
    Ok(())
}

/// Each engine's own `bench`, by its own account. Both count a node for each move made.
fn speed(context: &Context) -> Result<()> {
    let depth = if context.quick { "10" } else { "13" };
    let benches = [
        (program("stockfish", "stockfish")?, vec!["bench", "16", "1", depth]),
        (context.product.engine(), vec!["bench"]),
    ];
    let times = interleave(context.rounds, &benches, |(engine, arguments)| {
        let output = Command::new(engine).args(arguments).exits_with(&[0])?;
        let text = String::from_utf8([output.stdout, output.stderr].concat())?;
        // In both reports, the speed is the last number.
        let speed = text.split_whitespace().rev().find_map(|word| word.parse::<f64>().ok());
        Ok(1e6 / speed.context("the bench gives no speed")?)
    })?;
    let [theirs, ours] = [&times[0], &times[1]].map(|times| 1.0 / times.median());
    let ratio = times[1].speed_over(&times[0]);
    println!("bench: {ours:.2} million nodes a second, {ratio:.2}x Stockfish's {theirs:.2}");
    Ok(())
}

struct Conversation {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Conversation {
    fn start(context: &Context) -> Result<Self> {
        let mut command = Command::new(context.product.engine());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let replies = BufReader::new(child.stdout.take().context("no pipe")?).lines();
        Ok(Self { child, replies })
    }

    /// Sends lines, and reads up to a reply that starts with `last`.
    fn ask(&mut self, commands: &str, last: &str) -> Result<()> {
        self.child
            .stdin
            .as_mut()
            .context("no pipe")?
            .write_all(format!("{commands}\n").as_bytes())?;
        while !self.replies.next().context("the engine has ended")??.starts_with(last) {}
        Ok(())
    }

    fn peak_mib(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let kib = status.split("VmHWM:").nth(1)?.split_whitespace().next()?;
        Some(kib.parse::<u64>().ok()?.div_ceil(1024))
    }
}
