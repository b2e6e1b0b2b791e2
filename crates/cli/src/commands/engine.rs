//! `plyforge engine`, by which the other commands start our own engine.

use std::ffi::OsString;

use crate::exit::{Blame, Outcome, Verdict};

/// Be our own UCI engine, as plyforge-engine is
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  plyforge engine bench")]
pub(crate) struct Args {
    /// The arguments of plyforge-engine
    arguments: Vec<OsString>,
}

pub(crate) fn run(args: Args) -> Outcome {
    plyforge_engine::run(args.arguments).bad_input()?;
    Ok(Verdict::Pass)
}
