//! The workspace's own tasks. They drive the release build of the CLI, and hold no chess logic.

mod bench;
mod conformance;
mod interop;
mod labelled;
mod parts;
mod peers;
mod positions;
mod process;
mod product;
mod stockfish;
mod timing;
mod trials;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

use crate::product::Product;

/// The workspace's own tasks.
#[derive(Debug, Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask", max_term_width = 100)]
struct Cli {
    /// Use the release builds as they stand, so that nothing compiles during a measurement
    #[arg(long, global = true)]
    no_build: bool,

    #[command(subcommand)]
    task: Task,
}

#[derive(Debug, clap::Subcommand)]
enum Task {
    /// Run the suites in bench-suites/ against their known counts
    Perft {
        /// Paths and flags for `plyforge suite`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    Bench(bench::Args),
    Peers(peers::Args),
    Conformance(conformance::Args),
    Interop(interop::Args),
    Trials(trials::Args),
    #[command(hide = true)]
    Slowed(trials::slowed::Args),
}

fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(cli: Cli) -> Result<ExitCode> {
    let product = Product::of_working_tree(!cli.no_build)?;
    match cli.task {
        Task::Perft { arguments } => return perft(&product, &arguments),
        Task::Bench(args) => bench::run(args, product),
        Task::Peers(args) => peers::run(args, product),
        Task::Conformance(args) => conformance::run(args, product),
        Task::Interop(args) => interop::run(args, product),
        Task::Trials(args) => trials::run(&args, &product),
        Task::Slowed(args) => trials::slowed::run(&args),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// The suites are embedded afresh by each build, so the built-in ones are those on disk.
fn perft(product: &Product, arguments: &[OsString]) -> Result<ExitCode> {
    let mut suite = product.command(["suite"]);
    let status = suite.args(arguments).status().context("cannot run plyforge")?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}
