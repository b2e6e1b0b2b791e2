//! The search's node signature, and its speed.

use anyhow::{Context as _, Result};

use super::Context;
use crate::process::Run;
use crate::product::root;

const BASELINE: &str = "bench-suites/search/baseline.json";

pub(super) fn run(context: &Context) -> Result<()> {
    let mut bench = context.product.command(["bench", "--baseline", BASELINE]);
    bench.current_dir(root()).run().with_context(|| {
        format!("if the search was meant to change, announce it: plyforge bench --save {BASELINE}")
    })?;
    context.compare(&[])
}
