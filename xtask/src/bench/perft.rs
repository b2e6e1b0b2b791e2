//! Perft's known counts on each back end, and its speed beside another revision's.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::Context;
use crate::process::Run;

#[derive(Debug, Deserialize)]
struct Checked {
    passed: u64,
    failed: u64,
    nodes: u128,
    seconds: f64,
}

pub(super) fn run(context: &Context) -> Result<()> {
    let suite =
        ["suite", "--max-nodes", "200M", "--tag", "classic", "--threads", "1", "--hash", "0"];
    for backend in context.product.backends()? {
        let suite = || context.product.command(suite.into_iter().chain(["--backend", backend]));
        let checked: Checked = suite().arg("--json").json_exiting_with(&[0, 1])?;
        let Checked { passed, failed, nodes, seconds } = checked;
        if failed > 0 {
            // Once more, for the report that people read.
            suite().status()?;
        }
        ensure!(failed == 0, "{failed} counts have changed on {backend}");
        let speed = nodes as f64 / seconds / 1e6;
        println!("{backend:<8}  {passed} counts hold: {nodes} nodes at {speed:.0} M/s");
    }
    context.compare(&["--perft", "--expect-same"])
}
