//! A task is a list of named parts, which may be run alone.

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;

/// A name, and the work that goes by it.
pub(crate) type Part<Context> = (&'static str, fn(&Context) -> Result<()>);

/// Accepts the name of one of `parts` on the command line.
pub(crate) fn names<Context>(parts: &[Part<Context>]) -> PossibleValuesParser {
    PossibleValuesParser::new(parts.iter().map(|&(name, _)| name))
}

/// Runs the chosen parts, or all if none is chosen. One that fails does not stop the rest.
pub(crate) fn run<Context>(
    parts: &[Part<Context>],
    chosen: &[String],
    context: &Context,
) -> Result<()> {
    let mut failed = Vec::new();
    for &(name, work) in parts.iter().filter(|(name, _)| is_chosen(name, chosen)) {
        println!("== {name}");
        let start = Instant::now();
        match work(context) {
            Ok(()) => println!("== {name}: ok in {:.1} s\n", start.elapsed().as_secs_f64()),
            Err(error) => {
                println!("== {name}: FAILED: {error:#}\n");
                failed.push(name);
            }
        }
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

/// To choose nothing is to choose everything.
pub(crate) fn is_chosen(name: &str, chosen: &[String]) -> bool {
    chosen.is_empty() || chosen.iter().any(|choice| choice == name)
}
