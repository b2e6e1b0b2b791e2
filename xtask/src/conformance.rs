//! Checks against public test files, which are kept outside the project.

mod engine;
mod jobs;
mod perft;
mod pgn;
mod sprt;
mod tablebase;
mod winnable;

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use crate::parts::{self, Part};
use crate::product::Product;

/// Check the product against the public test files in a folder
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The folder, which holds perft/, tables/, pgn/ and the rest
    dir: PathBuf,

    /// The parts to run [default: all]
    #[arg(value_parser = parts::names(PARTS))]
    parts: Vec<String>,

    /// Check everything, not only as much as suits CI
    #[arg(long)]
    full: bool,
}

#[derive(Debug)]
struct Context {
    product: Product,
    dir: PathBuf,
    full: bool,
}

const PARTS: &[Part<Context>] = &[
    ("perft", perft::run),
    ("pgn", pgn::run),
    ("winnable", winnable::run),
    ("engine", engine::run),
    ("tablebase", tablebase::run),
    ("sprt", sprt::run),
    ("jobs", jobs::run),
];

pub(crate) fn run(args: Args, product: Product) -> Result<()> {
    let dir = args.dir.canonicalize();
    let dir = dir.with_context(|| format!("cannot open the folder {}", args.dir.display()))?;
    parts::run(PARTS, &args.parts, &Context { product, dir, full: args.full })
}
