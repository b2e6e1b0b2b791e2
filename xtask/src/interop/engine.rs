//! python-chess drives our engine, and `analyse` drives Debian's.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Context;
use crate::process::{Run, program};

/// A knight forks the king and the queen.
const FORK: &str = "q3k3/8/8/3N4/8/8/7P/4K3 w - - 0 1";

pub(super) fn run(context: &Context) -> Result<()> {
    context.script("engine_client.py")?.arg(context.product.engine()).run()?;

    // Some of these ignore `go nodes`, and must be stopped.
    for name in ["stockfish", "ethereal-chess", "glaurung", "toga2"] {
        let mut analyse = context.product.command(["analyse", "--json", "--fen", FORK]);
        analyse.args(["--nodes", "20000", "--multipv", "2", "--engine"]).arg(program(name, name)?);
        let analysis: Value = analyse.json()?;
        let has_two_lines = analysis["lines"].as_array().is_some_and(|lines| lines.len() == 2);
        ensure!(
            analysis["lines"][0]["pv"][0] == "d5c7" && has_two_lines,
            "{name} gives {analysis:#}"
        );
        println!("analyse reads two lines from {name}");
    }
    Ok(())
}
