//! Checks that need outside programs.

mod check;
mod engine;
mod install;
mod limits;
mod manual;
mod matches;
mod pages;
mod perft;
mod pgn;
mod slurm;
mod speed;
mod stand_ins;
mod verify;

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::parts::{self, Part};
use crate::product::Product;

/// Check the product with outside programs; a missing one is a failure
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The parts to run [default: all]
    #[arg(value_parser = parts::names(PARTS))]
    parts: Vec<String>,
}

#[derive(Debug)]
struct Context {
    product: Product,
}

const PARTS: &[Part<Context>] = &[
    ("perft", perft::run),
    ("pgn", pgn::run),
    ("verify", verify::run),
    ("check", check::run),
    ("engine", engine::run),
    ("matches", matches::run),
    ("speed", speed::run),
    ("slurm", slurm::run),
    ("pages", pages::run),
    ("limits", limits::run),
    ("manual", manual::run),
    ("install", install::run),
];

pub(crate) fn run(args: Args, product: Product) -> Result<()> {
    parts::run(PARTS, &args.parts, &Context { product })
}

impl Context {
    fn script(&self, name: &str) -> Result<Command> {
        self.product.script(name)
    }

    fn python(&self) -> Result<PathBuf> {
        self.product.python()
    }
}
