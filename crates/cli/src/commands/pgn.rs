//! `plyforge pgn`.

mod check;
mod convert;
mod harvest;
mod in_order;
mod main_line;
mod source;

use crate::exit::Outcome;

/// Check and convert PGN files
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge pgn check games.pgn.zst --results
  plyforge pgn convert partien.pgn --lang de --to pgn > games.pgn")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Check(check::Args),
    Convert(convert::Args),
}

pub(crate) fn run(args: Args) -> Outcome {
    match args.command {
        Command::Check(args) => check::run(&args),
        Command::Convert(args) => convert::run(&args),
    }
}
