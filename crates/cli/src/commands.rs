//! One module a command. Each has its `Args`, whose doc comment is its help, and a `run`.

mod analyse;
mod bench;
mod book;
mod check;
mod compare;
mod elo;
mod engine;
mod history;
mod job;
mod manual;
mod matches;
mod perft;
mod pgn;
mod play;
mod position;
mod profile;
mod solve;
mod suite;
mod tune;
mod verify;
mod winnable;

use crate::exit::Outcome;

#[derive(Debug, clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    Perft(perft::Args),
    Suite(suite::Args),
    Verify(verify::Args),
    Check(check::Args),
    Position(position::Args),
    Winnable(winnable::Args),
    Pgn(pgn::Args),
    Analyse(analyse::Args),
    Solve(solve::Args),
    Play(Box<play::Args>),
    Bench(bench::Args),
    Profile(profile::Args),
    Compare(compare::Args),
    History(history::Args),
    Match(matches::Args),
    Tune(Box<tune::Args>),
    Elo(elo::Args),
    Book(book::Args),
    Job(job::Args),
    Completions(manual::Completions),
    Man(manual::Man),
    #[command(hide = true)]
    Engine(engine::Args),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Perft(args) => perft::run(args),
            Self::Suite(args) => suite::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Check(args) => check::run(args),
            Self::Position(args) => position::run(args),
            Self::Winnable(args) => winnable::run(args),
            Self::Pgn(args) => pgn::run(args),
            Self::Analyse(args) => analyse::run(args),
            Self::Solve(args) => solve::run(args),
            Self::Play(args) => play::run(*args),
            Self::Bench(args) => bench::run(args),
            Self::Profile(args) => profile::run(args),
            Self::Compare(args) => compare::run(args),
            Self::History(args) => history::run(args),
            Self::Match(args) => matches::run(args),
            Self::Tune(args) => tune::run(*args),
            Self::Elo(args) => elo::run(args),
            Self::Book(args) => book::run(args),
            Self::Job(args) => job::run(args),
            Self::Completions(args) => manual::completions(&args),
            Self::Man(args) => manual::man(&args),
            Self::Engine(args) => engine::run(args),
        }
    }
}
