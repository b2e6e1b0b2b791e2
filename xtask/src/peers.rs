//! The product beside its peers.

mod engine;
mod gains;
mod matches;
mod movegen;
mod perft;
mod pgn;
mod ratios;
mod scaling;
mod winnable;

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::parts::{self, Part};
use crate::process::{Run, cargo};
use crate::product::{Product, root};

/// Measure the product beside its peers, as ratios of interleaved runs
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The parts to run [default: all]
    #[arg(value_parser = parts::names(PARTS))]
    parts: Vec<String>,

    /// How many times to run each measurement
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,

    /// Use smaller workloads
    #[arg(long)]
    quick: bool,

    /// The groups of rows to measure in the parts `perft` and `gains` [default: all]
    #[arg(long, value_name = "GROUP", value_delimiter = ',')]
    #[arg(value_parser = parts::names(&[perft::GROUPS, gains::GROUPS].concat()))]
    rows: Vec<String>,

    /// The other build for `gains`: the path of its `plyforge`, or a git revision to build
    #[arg(long, value_name = "BUILD")]
    against: Option<String>,

    /// The folder of public test files, for the parts that measure on them
    #[arg(long, value_name = "DIR", default_value = "../shared/data")]
    data: PathBuf,

    /// Build the peers' programs, and measure nothing
    #[arg(long)]
    build_only: bool,
}

#[derive(Debug)]
struct Context {
    product: Product,
    /// The `plyforge` of another build.
    against: Option<PathBuf>,
    rounds: usize,
    quick: bool,
    rows: Vec<String>,
    data: PathBuf,
}

const PARTS: &[Part<Context>] = &[
    ("perft", perft::run),
    ("gains", gains::run),
    ("movegen", movegen::run),
    ("pgn", pgn::run),
    ("winnable", winnable::run),
    ("engine", engine::run),
    ("matches", matches::run),
    ("scaling", scaling::run),
];

/// The parts that have a program of the same name in xtask/peers.
const PROGRAMS: [&str; 4] = ["perft", "movegen", "pgn", "winnable"];

pub(crate) fn run(args: Args, product: Product) -> Result<()> {
    let programs = PROGRAMS.into_iter().filter(|name| parts::is_chosen(name, &args.parts));
    let programs: Vec<_> = programs.flat_map(|name| ["--bin", name]).collect();
    if product.may_build && !programs.is_empty() {
        let mut build = build_peers(&product, "release");
        build.env("RUSTFLAGS", "-C target-cpu=native");
        if parts::is_chosen("winnable", &args.parts) {
            build.args(["--features", "chasolver"]);
        }
        build.args(programs).run()?;
    }
    if product.may_build && parts::is_chosen("movegen", &args.parts) {
        build_peers(&product, "ordinary").args(["--bin", "movegen"]).run()?;
    }
    let against = match args.against {
        Some(path) if Path::new(&path).is_file() => Some(std::path::absolute(path)?),
        Some(revision) => Some(product.of_revision(&revision)?.cli()),
        None => None,
    };
    if args.build_only {
        return Ok(());
    }
    let Args { parts, rounds, quick, rows, data, .. } = args;
    let context = Context { product, against, rounds: rounds.into(), quick, rows, data };
    parts::run(PARTS, &parts, &context)
}

fn build_peers(product: &Product, profile: &str) -> Command {
    let mut build = cargo();
    build.current_dir(root().join("xtask/peers")).args(["build", "--profile", profile]);
    build.arg("--target-dir").arg(product.target.join("peers"));
    build
}

impl Context {
    fn data(&self) -> Result<&Path> {
        let folder = self.data.display();
        ensure!(self.data.is_dir(), "there is no {folder}; pass --data DIR, the public test files");
        Ok(&self.data)
    }

    /// The path of a program of xtask/peers, which was compiled for this very CPU.
    fn peer(&self, name: &str) -> Result<PathBuf> {
        self.built("release", name)
    }

    /// The same program as a plain `cargo build --release` makes it.
    fn ordinary_peer(&self, name: &str) -> Result<PathBuf> {
        self.built("ordinary", name)
    }

    fn built(&self, profile: &str, name: &str) -> Result<PathBuf> {
        let path = self.product.target.join(format!("peers/{profile}/{name}{EXE_SUFFIX}"));
        ensure!(path.is_file(), "{} has not been built", path.display());
        Ok(path)
    }
}
