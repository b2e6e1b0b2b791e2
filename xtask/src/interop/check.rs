//! `plyforge check` on Debian's engines, whose faults are known, and on our own.

use std::path::Path;
use std::thread;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::Context;
use super::stand_ins::quoted;
use crate::process::{Run, program};

#[derive(Debug, Deserialize)]
struct Checkup {
    checks: Vec<Check>,
    findings: Vec<serde_json::Value>,
}

#[derive(Debug, Deserialize)]
struct Check {
    id: String,
    status: String,
}

/// Each engine, and the checks that it fails.
const KNOWN_FAULTS: [(&str, &str); 3] = [
    ("ethereal-chess", "infinite,nodes,searchmoves,hundredth-ply-mate"),
    ("glaurung", "ready-in-search,infinite,fifty-moves"),
    ("toga2", "nodes,searchmoves"),
];

pub(super) fn run(context: &Context) -> Result<()> {
    // They run together, so that each is judged on a busy machine.
    thread::scope(|scope| {
        let faulty = scope.spawn(|| KNOWN_FAULTS.iter().try_for_each(|it| fails(context, it)));
        let ours = scope.spawn(|| passes(context, &context.product.engine()));
        passes(context, &program("stockfish", "stockfish")?)?;
        [faulty, ours].into_iter().try_for_each(|run| run.join().expect("a run does not panic"))
    })
}

fn check(context: &Context, engine: &Path, flags: [&str; 2]) -> Result<Checkup> {
    let mut command = context.product.command(["check", "--json", "--engine", &quoted(engine)]);
    command.args(flags).json_exiting_with(&[0, 1])
}

fn passes(context: &Context, engine: &Path) -> Result<()> {
    let Checkup { checks, findings } = check(context, engine, ["--time", "3s"])?;
    let count = |status| checks.iter().filter(|check| check.status == status).count();
    let name = engine.file_name().unwrap_or_default().display();
    ensure!(count("fail") == 0, "{name} is blamed: {findings:#?}");
    // A busy machine may leave perft, memory and the five timings undecided; ours prints no key.
    ensure!(count("skipped") <= 11, "{name} is hardly checked: {checks:?}");
    println!("{name}: {} checks pass, and none fails", count("pass"));
    Ok(())
}

fn fails(context: &Context, &(name, faults): &(&str, &str)) -> Result<()> {
    let Checkup { checks, .. } = check(context, &program(name, name)?, ["--only", faults])?;
    for id in faults.split(',') {
        let is_found = checks.iter().any(|check| check.id == id && check.status == "fail");
        ensure!(is_found, "{name} should fail {id}: {checks:?}");
    }
    println!("{name} fails {faults}, as it should");
    Ok(())
}
