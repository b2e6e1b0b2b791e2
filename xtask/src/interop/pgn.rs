//! Random annotated games from python-chess, converted by us, and read by it and by pgn-extract.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use super::Context;
use crate::process::{Run, program};

const GAMES: usize = 200;

pub(super) fn run(context: &Context) -> Result<()> {
    let pgn_extract = program("pgn-extract", "pgn-extract")?;
    let scratch = tempfile::tempdir()?;
    let [theirs, ours] = ["theirs.pgn", "ours.pgn"].map(|name| scratch.path().join(name));
    context.script("pgn_games.py")?.args(["write", &GAMES.to_string()]).arg(&theirs).run()?;
    let convert = |flags: &[&str]| {
        context.product.command(["pgn", "convert"]).arg(&theirs).args(flags).text()
    };

    let ends = convert(&["--to", "fen"])?;
    for flags in [&["--long"][..], &[]] {
        fs::write(&ours, convert(flags)?)?;
        let mut extract = Command::new(&pgn_extract);
        let read = extract.args(["--quiet", "--allownullmoves"]).arg(&ours).exits_with(&[0])?;
        let complaints = String::from_utf8_lossy(&read.stderr);
        ensure!(complaints.trim().is_empty(), "pgn-extract complains:\n{complaints}");
        let games = String::from_utf8_lossy(&read.stdout).matches("[Event \"").count();
        ensure!(games == GAMES, "pgn-extract finds {games} games, not {GAMES}");
    }
    println!("pgn-extract accepts all {GAMES} games, in short and in long notation");

    let fens = scratch.path().join("ends.fen");
    fs::write(&fens, ends)?;
    context.script("pgn_games.py")?.arg("compare").args([theirs, ours, fens]).run()
}
