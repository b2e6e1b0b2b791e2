//! The product beside itself on ten times the input, with 1 GiB of memory.

use std::fs::File;
use std::io::Write;
use std::process::Command;

use anyhow::Result;

use super::Context;
use crate::process::{Run, program};
use crate::timing::{interleave, timed};

const CASE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - ;D2 2039\n";
const GAME: &str = "[Event \"Scaling\"]\n[Result \"0-1\"]\n\n\
    1. e4 e5 2. Nf3 Nc6 3. Bc4 {Italian} Nd4 4. Nxe5 Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3# 0-1\n\n";

pub(super) fn run(context: &Context) -> Result<()> {
    let scratch = tempfile::tempdir_in(&context.product.target)?;
    let games_in_a_gigabyte = 1_000_000_000 / GAME.len();
    for (command, record, records) in [
        ("suite", CASE, 1_000_000),
        ("suite --junit report.xml", CASE, 1_000_000),
        ("pgn check", GAME, games_in_a_gigabyte),
    ] {
        let tenth = record.repeat(records / if context.quick { 100 } else { 10 });
        let files = [1, 10].map(|tenths| (scratch.path().join(tenths.to_string()), tenths));
        for (path, tenths) in &files {
            let mut file = File::create(path)?;
            (0..*tenths).try_for_each(|_| file.write_all(tenth.as_bytes()))?;
        }
        let times = interleave(context.rounds, &files, |(path, _)| {
            let mut capped = Command::new(program("prlimit", "util-linux")?);
            capped.arg("--as=1073741824").arg(context.product.cli()).args(command.split(' '));
            capped.args(["--threads", "2"]).arg(path).current_dir(&scratch);
            Ok(timed(|| capped.text())?.1)
        })?;
        let (seconds, ratio) = (times[1].median(), times[0].speed_over(&times[1]));
        let megabytes = tenth.len() / 100_000;
        println!(
            "{command}: {megabytes} MB in {seconds:.1} s, {ratio:.1} times as long as a tenth"
        );
    }
    Ok(())
}
