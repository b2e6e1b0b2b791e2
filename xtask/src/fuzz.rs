//! Runs the targets of `xtask/fuzz` under cargo-fuzz, with the address sanitiser.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::parts::{self, Part};
use crate::process::Run;
use crate::product::{root, target_folder};

/// Fuzz the parsers; it needs a nightly toolchain, cargo-fuzz and a C++ compiler
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The targets to run [default: all]
    #[arg(value_parser = parts::names(PARTS))]
    parts: Vec<String>,
    /// How long to run each
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
}

const PARTS: &[Part<Args>] = &[
    ("fen", |args| fuzz("fen", args)),
    ("san", |args| fuzz("san", args)),
    ("epd", |args| fuzz("epd", args)),
    ("pgn", |args| fuzz("pgn", args)),
    ("suite", |args| fuzz("suite", args)),
    ("uci", |args| fuzz("uci", args)),
    ("job", |args| fuzz("job", args)),
    ("network", |args| fuzz("network", args)),
];

pub(crate) fn run(args: &Args) -> Result<()> {
    // Only rustup's own `cargo` takes a toolchain.
    let version = Command::new("cargo").args(["+nightly", "fuzz", "--version"]).text();
    version.context("run: rustup toolchain install nightly && cargo install cargo-fuzz")?;
    parts::run(PARTS, &args.parts, args)
}

/// What the fuzzer grows and finds stays in the target folder. The seeds are only read.
fn fuzz(name: &str, args: &Args) -> Result<()> {
    let (package, work) = (root().join("xtask/fuzz"), target_folder()?.join("fuzz"));
    let corpus = work.join("corpus").join(name);
    fs::create_dir_all(&corpus)?;
    let mut cargo = Command::new("cargo");
    cargo.current_dir(&package).args(["+nightly", "fuzz", "run", name, "--fuzz-dir", "."]);
    cargo.args(["--codegen-units", "16", "--target-dir"]).arg(&work);
    cargo.arg(corpus).arg(package.join("seeds").join(name));
    cargo.args(["--", "-timeout=10", "-verbosity=0", "-print_final_stats=1"]);
    cargo.arg(format!("-max_total_time={}", args.seconds));
    cargo.arg(format!("-artifact_prefix={}-", work.join(name).display())).run()
}
