//! The workspace's own tasks. They drive the release build of the CLI, and hold no chess logic.

mod bench;
mod conformance;
mod dist;
mod fuzz;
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
use std::process::{Command, ExitCode};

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
    /// Make games by self-play, and fit an evaluation to them
    #[command(disable_help_flag = true)]
    Train {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Make a wheel and an archive for this system, in target/dist; it needs Python 3
    Dist,
    Bench(bench::Args),
    Peers(peers::Args),
    Conformance(conformance::Args),
    Interop(interop::Args),
    Trials(trials::Args),
    Fuzz(fuzz::Args),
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
    let product = || Product::of_working_tree(!cli.no_build);
    match cli.task {
        // The suites are embedded afresh by each build, so the built-in ones are those on disk.
        Task::Perft { arguments } => {
            return hand_over(product()?.command(["suite"]).args(arguments));
        }
        Task::Train { arguments } => return hand_over(trainer().args(arguments)),
        Task::Dist => dist::build(&product::target_folder()?).map(drop),
        Task::Bench(args) => bench::run(args, product()?),
        Task::Peers(args) => peers::run(args, product()?),
        Task::Conformance(args) => conformance::run(args, product()?),
        Task::Interop(args) => interop::run(args, product()?),
        Task::Trials(args) => trials::run(&args, &product()?),
        Task::Fuzz(args) => fuzz::run(&args),
        Task::Slowed(args) => trials::slowed::run(&args),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// A program apart, so that only those who train have to build it.
fn trainer() -> Command {
    let mut cargo = process::cargo();
    cargo.args(["run", "--release", "--package", "plyforge-train", "--manifest-path"]);
    cargo.arg(product::root().join("Cargo.toml")).arg("--");
    cargo
}

/// Runs a program on our terminal, and ends as it did.
fn hand_over(command: &mut Command) -> Result<ExitCode> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}
