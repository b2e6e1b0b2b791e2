//! The regression benchmarks.

mod perft;
mod search;

use anyhow::Result;

use crate::parts::{self, Part};
use crate::process::Run;
use crate::product::Product;

/// Run the regression benchmarks; a changed node count is a failure
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The parts to run [default: all]
    #[arg(value_parser = parts::names(PARTS))]
    parts: Vec<String>,

    /// Also build this git revision, and fail unless `plyforge compare` passes us or
    /// rules out a slowdown of 5%
    #[arg(long, value_name = "REV")]
    against: Option<String>,
}

#[derive(Debug)]
struct Context {
    product: Product,
    against: Option<Product>,
}

const PARTS: &[Part<Context>] = &[("perft", perft::run), ("search", search::run)];

pub(crate) fn run(args: Args, product: Product) -> Result<()> {
    let against = args.against.map(|revision| product.of_revision(&revision)).transpose()?;
    parts::run(PARTS, &args.parts, &Context { product, against })
}

impl Context {
    /// With `--against`, has `plyforge compare` judge our engine beside that revision's.
    fn compare(&self, flags: &[&str]) -> Result<()> {
        let Some(against) = &self.against else { return Ok(()) };
        let mut compare = self.product.command(["compare"]);
        compare.args([against.engine(), self.product.engine()]).args(flags).run()
    }
}
