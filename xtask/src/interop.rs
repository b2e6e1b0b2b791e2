//! Checks that need outside programs.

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

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context as _, Result};

use crate::parts::{self, Part};
use crate::process::Run;
use crate::product::{Product, root};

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
    /// A command that runs a script of xtask/interop/, in a Python that has python-chess.
    fn script(&self, name: &str) -> Result<Command> {
        let mut command = Command::new(self.python()?);
        command.arg(root().join("xtask/interop").join(name));
        Ok(command)
    }

    /// The Python that `PLYFORGE_PYTHON` names, or the one that CI sets up, or the system's.
    fn python(&self) -> Result<PathBuf> {
        let of_ci = Some(self.product.target.join("venv/bin/python")).filter(|path| path.exists());
        let python = env::var_os("PLYFORGE_PYTHON").map(PathBuf::from).or(of_ci);
        let python = python.unwrap_or_else(|| "python3".into());
        let import = Command::new(&python).args(["-c", "import chess"]).text();
        import
            .context("python-chess is not installed: pip install chess, or set PLYFORGE_PYTHON")?;
        Ok(python)
    }
}
