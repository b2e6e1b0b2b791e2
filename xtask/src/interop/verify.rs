//! `plyforge verify` on Debian's engines, on python-chess, and on each planted fault.

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;

use super::Context;
use super::stand_ins::{faulty, quoted};
use crate::process::{Run, program};
use crate::product::root;

#[derive(Debug, Deserialize)]
struct Verification {
    positions: u64,
    complete: bool,
    coverage: Coverage,
    findings: Vec<Finding>,
}

#[derive(Debug, Deserialize)]
struct Coverage {
    reached: usize,
    total: usize,
}

#[derive(Debug, Deserialize)]
struct Finding {
    kind: String,
    rule: String,
    fen: String,
    explanation: String,
    seconds: f64,
}

pub(super) fn run(context: &Context) -> Result<()> {
    let faulty = faulty(context)?;
    let debian = |name| program(name, name).map(|path| quoted(&path));
    let stockfish = debian("stockfish")?;

    let is_complete = clean(context, "stockfish", &["--engine", &stockfish])?;
    ensure!(is_complete, "a default run on Stockfish is incomplete");
    for (name, engine) in [
        ("stockfish", &stockfish),
        ("fairy-stockfish", &debian("fairy-stockfish")?),
        ("ethereal-chess", &debian("ethereal-chess")?),
        ("the test engine", &format!("{} uci", quoted(&faulty))),
    ] {
        if name != "stockfish" {
            clean(context, name, &["--engine", engine, "--time", "2s"])?;
        }
        clean(
            context,
            &format!("{name}, Chess960"),
            &["--engine", engine, "--time", "1s", "--chess960"],
        )?;
    }
    let adapter = format!(
        "{} {}",
        quoted(&context.python()?),
        quoted(&root().join("xtask/interop/moves.py"))
    );
    clean(context, "python-chess", &["--lines", &adapter, "--time", "2s"])?;

    let suite = ["suite", "--chess960", "--max-nodes", "1M", "--engine", &stockfish];
    context.product.command(suite).text()?;
    let refusal =
        context.product.command(["verify", "--engine", &debian("glaurung")?]).exits_with(&[3])?;
    let refusal = String::from_utf8_lossy(&refusal.stderr);
    ensure!(refusal.contains("has no perft command"), "glaurung got this:\n{refusal}");

    planted_faults(context, &faulty)
}

fn verify(context: &Context, flags: &[&str]) -> Result<Verification> {
    context.product.command(["verify", "--json"]).args(flags).json_exiting_with(&[0, 1])
}

/// Tells whether the run was complete.
fn clean(context: &Context, name: &str, flags: &[&str]) -> Result<bool> {
    let Verification { positions, complete, coverage, findings } = verify(context, flags)?;
    ensure!(findings.is_empty(), "{name} is blamed: {findings:#?}");
    println!(
        "{name}: clean in {positions} positions, {} of {} classes",
        coverage.reached, coverage.total
    );
    Ok(complete)
}

/// Each run has the default settings, but ends with its first finding.
fn planted_faults(context: &Context, faulty: &Path) -> Result<()> {
    let (mut times, mut sizes) = (Vec::new(), Vec::new());
    for line in Command::new(faulty).arg("--list").text()?.lines() {
        let (name, expected) = line.split_once(' ').context("a fault has a kind and a rule")?;
        let engine = format!("{} uci {name}", quoted(faulty));
        let report = verify(context, &["--engine", &engine, "--max-findings", "1"])?;
        let Finding { kind, rule, fen, explanation, seconds } =
            report.findings.first().with_context(|| format!("{name} was not found"))?;
        ensure!(
            format!("{kind} {rule}") == expected,
            "{name} is called {kind} {rule}: {explanation} ({fen})"
        );
        let pieces =
            fen.chars().take_while(|&letter| letter != ' ').filter(char::is_ascii_alphabetic);
        sizes.extend((kind == "moves").then(|| pieces.count()));
        times.push(*seconds);
    }
    times.sort_by(f64::total_cmp);
    sizes.sort_unstable();
    let (time, slowest, size) =
        (times[times.len() / 2], times[times.len() - 1], sizes[sizes.len() / 2]);
    println!(
        "{} planted faults found and named: median {time:.3} s, slowest {slowest:.2} s",
        times.len()
    );
    println!("{} wrong move lists: median {size} pieces", sizes.len());
    ensure!(time <= 2.0 && size <= 5, "the median fault must take at most 2 s and 5 pieces");
    Ok(())
}
