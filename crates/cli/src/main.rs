//! The `plyforge` command: arguments in, reports and exit codes out.

mod commands;
mod exit;
mod interrupt;
mod options;
mod report;

use std::process::ExitCode;

use clap::Parser;

/// The workbench for people who write chess programs.
#[derive(Debug, Parser)]
#[command(name = "plyforge", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    exit::code(Cli::parse().command.run())
}
