//! `bench`, `compare` and `profile`, with Debian's engines, valgrind and perf.

use std::fs;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use super::Context;
use crate::process::{Run, program};
use crate::trials::slowed;

pub(super) fn run(context: &Context) -> Result<()> {
    let stockfish = program("stockfish", "stockfish")?.display().to_string();
    let ethereal = program("ethereal-chess", "ethereal-chess")?.display().to_string();
    native_bench(context, &stockfish)?;
    for engine in [&stockfish, &ethereal] {
        signature(context, engine)?;
    }
    planted_slowdown(context, &ethereal)?;
    instructions(context)?;
    profile(context, &ethereal)
}

/// Stockfish's own total is the independent figure.
fn native_bench(context: &Context, stockfish: &str) -> Result<()> {
    let arguments = ["bench", "16", "1", "5"];
    let printed = Command::new(stockfish).args(arguments).exits_with(&[0])?.stderr;
    let engine = format!("{stockfish} {} default depth mixed", arguments.join(" "));
    let bench: Value =
        context.product.command(["bench", "--native", "--json", "--engine", &engine]).json()?;
    let line = format!("Nodes searched  : {}\n", bench["nodes"]);
    ensure!(String::from_utf8_lossy(&printed).contains(&line), "Stockfish did not print {line}");
    println!("Stockfish's own bench is read: {} nodes", bench["nodes"]);
    Ok(())
}

/// `bench` and `compare` agree on the signature, and an option that changes the search is seen.
fn signature(context: &Context, engine: &str) -> Result<()> {
    let common = ["--depth", "5", "--json"];
    let bench: Value =
        context.product.command(["bench", "--engine", engine]).args(common).json()?;
    let mut compare =
        context.product.command(["compare", engine, engine, "--time", "1s", "--no-profile"]);
    compare.args(common).args(["--new-option", "MultiPV=2"]);
    // A second is too short for any outcome to be sure.
    let found: Value = compare.json_exiting_with(&[0, 1, 3])?;
    ensure!(found["signature"]["base"] == bench["nodes"], "the signatures differ: {found}");
    ensure!(found["functional_change"] == true, "MultiPV is no change: {found}");
    ensure!(found["perft"]["passed"].as_u64() > Some(0), "perft was not checked: {found}");
    println!("{engine}: signature {}, which MultiPV changes", bench["nodes"]);
    Ok(())
}

/// So large that no load can hide it; `cargo xtask trials` plants a small one.
fn planted_slowdown(context: &Context, engine: &str) -> Result<()> {
    let engines = [slowed::command(0.0, engine)?, slowed::command(100.0, engine)?];
    let mut compare =
        context.product.command(["compare", "--depth", "5", "--no-profile", "--json"]);
    let found: Value = compare.args(engines).json_exiting_with(&[1])?;
    ensure!(found["outcome"] == "failed" && found["functional_change"] == false, "{found}");
    ensure!(found["own_bench"]["result"] == "same", "its own bench was not read: {found}");
    println!("twice the work is caught: {}", found["summary"]);
    Ok(())
}

fn instructions(context: &Context) -> Result<()> {
    program("valgrind", "valgrind")?;
    let bench = |depth| {
        let mut bench = context.product.command(["bench", "--instructions", "--depth", depth]);
        bench.args(["--option", "Hash=1"]);
        bench
    };
    let count = |found: &Value| found["instructions"].as_u64().context("nothing was counted");
    let mut baseline: Value = bench("5").args(["--save", "-"]).json()?;
    let first = count(&baseline)?;

    // A baseline with 2% fewer instructions must fail the gate.
    baseline["instructions"] = (first - first / 50).into();
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, baseline.to_string())?;
    let mut gate = bench("5");
    let second =
        count(&gate.args(["--json", "--baseline"]).arg(file.path()).json_exiting_with(&[1])?)?;

    let shallower = count(&bench("2").arg("--json").json()?)?;
    ensure!(first == second, "the instructions were {first}, and then {second}");
    ensure!(shallower < first / 4, "start-up is counted: {shallower} of {first} at depth 2");
    println!("valgrind counts {first} instructions, twice");
    Ok(())
}

fn profile(context: &Context, stripped_engine: &str) -> Result<()> {
    program("perf", "linux-perf")?;
    let folder = tempfile::tempdir()?;
    let svg = folder.path().join("flame.svg");
    let profile = || context.product.command(["profile", "--time", "1s", "--depth", "7", "--json"]);
    let found: Value = profile().arg("--svg").arg(&svg).json()?;
    let functions = found["functions"].as_array().context("there are no functions")?;
    let ours = functions.iter().filter(|it| it["name"].to_string().contains("plyforge"));
    let share: f64 = ours.filter_map(|function| function["share"].as_f64()).sum();
    ensure!((0.5..=1.0001).contains(&share), "our own functions have {share} of the time");
    ensure!(found["statistics"]["branching_factor"].as_f64() > Some(1.0), "{found}");
    ensure!(fs::read_to_string(svg)?.contains("plyforge_search"), "the graph lacks the search");

    let engine = context.product.engine().display().to_string();
    let engines = [slowed::command(0.0, &engine)?, slowed::command(100.0, &engine)?];
    let found: Value = profile().args(engines).json()?;
    let grown = found["functions"][0]["name"].to_string();
    ensure!(grown.contains("planted_work"), "twice the work is put down to {grown}");

    let refused = profile().args(["--engine", stripped_engine]).exits_with(&[2])?.stderr;
    ensure!(String::from_utf8_lossy(&refused).contains("is stripped"), "no word of stripping");
    println!("perf finds {:.0}% of the time in our own functions", 100.0 * share);
    Ok(())
}
