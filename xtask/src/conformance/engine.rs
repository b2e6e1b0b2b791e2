//! The engine on public test suites: tactics, and mates of known length.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::Context;
use crate::process::Run;

#[derive(Deserialize)]
struct Summary {
    solved: usize,
    total: usize,
    seconds: f64,
    positions: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    fen: String,
    expected: String,
    solved: bool,
    mate: Option<i32>,
    no_mate_within: u32,
}

pub(super) fn run(context: &Context) -> Result<()> {
    tactics(context)?;
    mates(context)?;

    let positions = |file| -> Result<Vec<_>> {
        let rows = solve(context, file, ["--depth", "1"])?.positions;
        Ok(rows.into_iter().map(|row| row.fen).collect())
    };
    let (clean, malformed) = ("bratko-kopec.epd", "bratko-kopec-malformed.epd");
    ensure!(positions(clean)?.len() == positions(malformed)?.len(), "{malformed} loses positions");
    Ok(())
}

/// A node limit gives the same answers on any machine, however busy.
fn tactics(context: &Context) -> Result<()> {
    let (limit, least) =
        if context.full { (["--time", "1s"], 290) } else { (["--nodes", "50000"], 225) };
    let Summary { solved, total, .. } = solve(context, "wacnew.epd", limit)?;
    println!("wacnew.epd: {solved} of {total} solved with {}", limit.join(" "));
    ensure!(solved >= least, "at least {least} must be solved");
    Ok(())
}

fn mates(context: &Context) -> Result<()> {
    let longest = if context.full { "5" } else { "3" };
    let summary = solve(context, "mates2000.epd", ["--mate", longest])?;
    for Row { fen, expected, solved, mate, no_mate_within } in &summary.positions {
        ensure!(*solved, "{fen} {expected}: the proof gives {mate:?}");
        let is_shortest = mate.map(i32::unsigned_abs) == Some(no_mate_within + 1);
        ensure!(is_shortest, "{fen} {expected}: a shorter mate is not ruled out");
    }
    let Summary { total, seconds, .. } = summary;
    println!(
        "mates2000.epd: all {total} mates in up to {longest} proved shortest, in {seconds:.1} s"
    );
    Ok(())
}

fn solve(context: &Context, file: &str, limit: [&str; 2]) -> Result<Summary> {
    let mut command = context.product.command(["solve", "--json"]);
    command.args(limit).arg(context.dir.join("epd").join(file)).json_exiting_with(&[0, 1])
}
