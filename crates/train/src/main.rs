//! Plays the engine against itself, and fits its evaluations to the games. `cargo xtask train`
//! builds and runs it.

mod classical;
mod data;
mod files;
mod lessons;
mod network;
mod self_play;

use std::process::ExitCode;

use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Make training games, and fit an evaluation to them.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask train", max_term_width = 100)]
enum Cli {
    Play(self_play::Args),
    Network(network::Args),
    Classical(classical::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse() {
        Cli::Play(args) => self_play::run(&args),
        Cli::Network(args) => network::run(&args),
        Cli::Classical(args) => classical::run(&args),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

/// A bar on standard error, if that is a terminal.
fn progress(total: u64, noun: &'static str) -> ProgressBar {
    let template = "{bar:24.cyan/dim} {human_pos}/{human_len} {prefix}, ETA {eta}";
    let style = ProgressStyle::with_template(template).expect("the template is right");
    ProgressBar::new(total)
        .with_style(style)
        .with_prefix(noun)
        .with_finish(ProgressFinish::AndClear)
}
