//! `perft --divide` beside Stockfish's, line for line.

use anyhow::{Result, ensure};

use super::Context;
use crate::positions::{HEADLINE, POSITION_3, POSITION_4};
use crate::process::Run;
use crate::stockfish;

pub(super) fn run(context: &Context) -> Result<()> {
    for tree in HEADLINE.into_iter().chain([POSITION_3, POSITION_4]).map(|tree| tree.at_depth(4)) {
        let mut theirs = stockfish::divide(tree)?;
        let total = theirs.len() - 1;
        theirs[..total].sort();
        let ours = context.product.command(["perft", "4", "--divide", "--fen", tree.fen]).text()?;
        let ours: Vec<_> = ours.lines().filter(|line| !line.is_empty()).collect();
        ensure!(ours == theirs, "{}: we print {ours:?}, and Stockfish {theirs:?}", tree.name);
        println!("{}: {} lines agree", tree.name, ours.len());
    }
    Ok(())
}
