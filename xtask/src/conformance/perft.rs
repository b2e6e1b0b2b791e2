//! The public perft suites and the published tables, on every back end.

use std::fs;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use super::Context;
use crate::positions::{KIWIPETE, POSITION_3, POSITION_4, START};
use crate::process::Run;

/// The columns of tables/cpw-breakdown.csv from the third on, as paths into our JSON.
const BREAKDOWN: [&str; 9] = [
    "/nodes",
    "/stats/captures",
    "/stats/en_passant",
    "/stats/castles",
    "/stats/promotions",
    "/stats/checks",
    "/stats/discovered_checks",
    "/stats/double_checks",
    "/stats/checkmates",
];

pub(super) fn run(context: &Context) -> Result<()> {
    for (rank, backend) in context.product.backends()?.into_iter().enumerate() {
        suites(context, backend)?;
        let is_worth_the_time = rank == 0 || context.full;
        breakdowns(context, backend, if is_worth_the_time { 10_000_000_000 } else { 200_000_000 })?;
    }
    from_the_start(context)
}

fn suites(context: &Context, backend: &str) -> Result<()> {
    let budget = ["--max-nodes", "2M"];
    let limits = if context.full { &[["--max-depth", "5"], budget][..] } else { &[budget] };
    for limit in limits {
        let mut suite = context.product.command(["suite", "--json", "--backend", backend]);
        let report: Value = suite.args(limit).arg(context.dir.join("perft")).json()?;
        let (passed, nodes, limit) = (&report["passed"], &report["nodes"], limit.join(" "));
        println!("{backend}: {passed} counts of {nodes} nodes agree ({limit})");
    }
    Ok(())
}

fn breakdowns(context: &Context, backend: &str, max_nodes: u64) -> Result<()> {
    let mut checked = 0;
    for row in rows(context, "cpw-breakdown.csv")? {
        let [name, depth, figures @ ..] = &row[..] else { continue };
        if figures[0].parse::<u64>()? > max_nodes {
            continue;
        }
        let tree =
            [START, KIWIPETE, POSITION_3, POSITION_4].into_iter().find(|tree| tree.name == name);
        let fen = tree.with_context(|| format!("the table names an unknown position, {name}"))?.fen;
        let counted = perft(context, &[depth, "--stats", "--backend", backend, "--fen", fen])?;
        for (field, published) in BREAKDOWN.iter().zip(figures).filter(|(_, cell)| !cell.is_empty())
        {
            expect(&counted, field, published)?;
        }
        checked += 1;
    }
    ensure!(checked > 0, "the table of breakdowns is empty");
    println!("{backend}: {checked} published breakdowns agree");
    Ok(())
}

fn from_the_start(context: &Context) -> Result<()> {
    let (counted_plies, unique_plies) = if context.full { (10, 7) } else { (8, 5) };
    let table = rows(context, "start-deep.csv")?;
    ensure!(table.len() > counted_plies, "the table of deep counts ends early");
    for (ply, row) in table.iter().enumerate().take(counted_plies + 1) {
        if ply <= unique_plies {
            expect(&perft(context, &[&row[0], "--unique"])?, "/unique", &row[2])?;
        }
        expect(&perft(context, &[&row[0]])?, "/nodes", &row[1])?;
    }
    println!("start: counts to ply {counted_plies} and distinct positions to {unique_plies} agree");
    Ok(())
}

fn perft(context: &Context, arguments: &[&str]) -> Result<Value> {
    context.product.command(["perft", "--json"]).args(arguments).json()
}

fn expect(counted: &Value, field: &str, published: &str) -> Result<()> {
    let ours = counted.pointer(field).and_then(Value::as_u64);
    ensure!(ours == Some(published.parse()?), "{field} should be {published} in {counted}");
    Ok(())
}

/// The cells of a table in tables/, below its header.
fn rows(context: &Context, name: &str) -> Result<Vec<Vec<String>>> {
    let path = context.dir.join("tables").join(name);
    let text =
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect())
}
