//! Whether a side can mate, beside chasolver, on positions from Lichess games.
//!
//! Each program is timed from start to end on one thread: it reads the FENs, answers for both
//! sides, and prints a line for each position.

use std::process::Command;

use anyhow::{Result, ensure};

use super::Context;
use crate::labelled::{LICHESS, Labelled};
use crate::process::Run;
use crate::timing::{interleave, timed};

pub(super) fn run(context: &Context) -> Result<()> {
    let data = context.data()?;
    let peer = context.peer("winnable")?;
    println!("{:8}{:>10}{:>12}{:>12}{:>8}", "mode", "queries", "chasolver", "plyforge", "ratio");
    for (mode, step) in [("quick", 1), ("full", if context.quick { 8 } else { 1 })] {
        let Labelled { labels, fens } = Labelled::read(data, LICHESS, step)?;
        let unwinnable = labels.as_flattened().iter().filter(|&&can_mate| !can_mate).count();
        let times = interleave(context.rounds, &["chasolver", "plyforge"], |&name| {
            let mut command = Command::new(&peer);
            if name == "chasolver" {
                command.arg(mode);
            } else {
                command = context.product.command(["winnable", "--threads", "1"]);
                command.args((mode == "quick").then_some("--quick"));
            }
            let (answers, seconds) = timed(|| command.arg(fens.path()).text())?;
            let proved = answers.split_whitespace().filter(|&word| word == "no").count();
            ensure!(proved == unwinnable, "{name} proves {proved} of {unwinnable} unwinnable");
            Ok(seconds)
        })?;
        let (theirs, ours, queries) = (&times[0], &times[1], 2 * labels.len());
        let ratio = ours.speed_over(theirs);
        println!(
            "{mode:8}{queries:>10}{:>10.3} s{:>10.3} s{ratio:>8.2}",
            theirs.median(),
            ours.median()
        );
    }
    Ok(())
}
