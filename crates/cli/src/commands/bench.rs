//! `plyforge bench`.

use crate::exit::{Failure, Outcome};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args) -> Outcome {
    Err(Failure::CannotRun(anyhow::anyhow!("this command is not built yet")))
}
