//! The regression benchmarks.

mod perft;
mod search;

use anyhow::Result;

use crate::parts::{self, Part};
use crate::product::Product;

/// Run the regression benchmarks; a changed node count is a failure
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The parts to run [default: all]
    #[arg(value_parser = parts::names(PARTS))]
    parts: Vec<String>,

    /// Also build this git revision, and give our speed over its speed
    #[arg(long, value_name = "REV")]
    against: Option<String>,

    /// How many times to run each measurement [default: 5 with --against, else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: Option<u16>,
}

#[derive(Debug)]
struct Context {
    product: Product,
    against: Option<Product>,
    rounds: usize,
}

const PARTS: &[Part<Context>] = &[("perft", perft::run), ("search", search::run)];

pub(crate) fn run(args: Args, product: Product) -> Result<()> {
    let against = args.against.map(|revision| product.of_revision(&revision)).transpose()?;
    let rounds = args.rounds.unwrap_or(if against.is_some() { 5 } else { 1 }).into();
    parts::run(PARTS, &args.parts, &Context { product, against, rounds })
}
