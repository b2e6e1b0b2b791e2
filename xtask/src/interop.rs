//! Checks that need outside programs.

mod action;
mod check;
mod dist;
mod engine;
mod install;
mod limits;
mod manual;
mod matches;
mod pages;
mod perft;
mod pgn;
mod platforms;
mod slurm;
mod speed;
mod stand_ins;
mod tour;
mod verify;

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::parts::{self, Part};
use crate::product::Product;

/// Check the product with outside programs; a missing one is a failure
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The parts to run [default: all but dist and platforms]
    #[arg(value_parser = parts::names(&[PARTS, ON_REQUEST].concat()))]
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
    ("action", action::run),
    ("slurm", slurm::run),
    ("pages", pages::run),
    ("limits", limits::run),
    ("manual", manual::run),
    ("install", install::run),
];

/// Each builds the whole product again, for which CI has no time.
const ON_REQUEST: &[Part<Context>] = &[("dist", dist::run), ("platforms", platforms::run)];

pub(crate) fn run(args: Args, product: Product) -> Result<()> {
    let more = if args.parts.is_empty() { &[] } else { ON_REQUEST };
    parts::run(&[PARTS, more].concat(), &args.parts, &Context { product })
}

impl Context {
    fn script(&self, name: &str) -> Result<Command> {
        self.product.script(name)
    }

    fn python(&self) -> Result<PathBuf> {
        self.product.python()
    }
}
