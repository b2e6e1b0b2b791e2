//! The `plyforge` command: arguments in, reports and exit codes out.

mod commands;
mod exit;
mod interrupt;
mod options;
mod report;

use std::env;
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, FromArgMatches, Parser};
use plyforge_movegen::Backend;

use crate::exit::{Failure, Outcome, Verdict};

static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} ({} back end)", env!("CARGO_PKG_VERSION"), Backend::best()));

/// The workbench for people who write chess programs.
#[derive(Debug, Parser)]
#[command(name = "plyforge", version = VERSION.as_str(), max_term_width = 100)]
#[command(after_help = "\
Examples:
  plyforge verify --engine ./mine
  plyforge compare ./old ./new
  plyforge match ./old ./new")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    plyforge_system::raise_open_file_limit();
    exit_code(parse().command.run())
}

/// Declaring every command's flags takes as long as a small count, so that waits until none is
/// named and all may have to be listed.
fn parse() -> Cli {
    let mut cli = Cli::command();
    if env::args_os().nth(1).and_then(|name| cli.find_subcommand(name)).is_none() {
        cli.build();
    }
    Cli::from_arg_matches(&cli.get_matches_mut()).unwrap_or_else(|it| it.format(&mut cli).exit())
}

/// Prints the failure, if there is one, and gives the exit code.
fn exit_code(outcome: Outcome) -> ExitCode {
    let (code, error) = match outcome {
        Ok(Verdict::Pass) => return ExitCode::SUCCESS,
        Ok(Verdict::Fail) => return ExitCode::from(1),
        Err(Failure::BadInput(error)) => (2, error),
        Err(Failure::CannotRun(error)) => (3, error),
    };
    report::output::error(format_args!("{error:#}"));
    ExitCode::from(code)
}
