//! Debian's engines play each other, and python-chess replays their games.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::Context;
use crate::process::{Run, program};

#[derive(Debug, Deserialize)]
struct Report {
    games_played: u64,
    players: Vec<Player>,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
struct Player {
    name: String,
    wins: u64,
    losses: u64,
    draws: u64,
}

/// Each program, which is also its package, and the options that make it a fair opponent.
const ENGINES: [(&str, &[&str]); 4] = [
    ("ethereal-chess", &[]),
    ("glaurung", &["option.Threads=1", "option.OwnBook=false"]),
    ("stockfish", &[]),
    ("toga2", &["option.OwnBook=false"]),
];

/// A title, how many of the engines play, and the flags.
const MATCHES: [(&str, usize, &str); 3] = [
    ("to a depth", 4, "-each depth=3 -rounds 3"),
    ("on the clock", 4, "-each tc=0.3+0.003 timemargin=20000 -rounds 1 -games 1"),
    ("Chess960", 3, "-each depth=3 -rounds 2 -variant fischerandom"),
];

pub(super) fn run(context: &Context) -> Result<()> {
    for (title, engines, flags) in MATCHES {
        let folder = tempfile::tempdir()?;
        let mut command = context.product.command(["match", "--json", "-concurrency", "2"]);
        for (name, options) in &ENGINES[..engines] {
            let program = format!("cmd={}", program(name, name)?.display());
            command.args(["-engine", &program, "option.Hash=8"]).args(*options);
        }
        command.args("-openings format=generated -srand 1 -pgnout file=games.pgn".split(' '));
        let report: Report = command.args(flags.split(' ')).current_dir(&folder).json()?;

        let mut replay = context.script("replay_match.py")?;
        let replayed: Vec<Player> = replay.arg(folder.path().join("games.pgn")).json()?;
        ensure!(report.players == replayed, "{title}: {report:?}, but python-chess: {replayed:?}");
        println!("{title}: {} games replay to the same results", report.games_played);
    }
    Ok(())
}
