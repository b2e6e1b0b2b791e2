//! The main commands, on a build for any system. They need no other program.

use std::ffi::OsString;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::process::Run;
use crate::product::Product;

const GAMES: &str = "--nodes 2000 -rounds 12 -srand 1 -concurrency 1 -startup-ms 60000";

/// The textbook counts of the start position, as Notepad saves them.
const SUITE: &str =
    "\u{feff}rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - ;D1 20 ;D4 197281\r\n";

pub(super) struct Tour {
    /// The words that start `plyforge`.
    cli: Vec<OsString>,
    /// Our engine's path, as that build would spell it.
    engine: String,
    pub(super) folder: TempDir,
}

impl Tour {
    pub(super) fn new(cli: Vec<OsString>, engine: String) -> Result<Self> {
        Ok(Self { cli, engine, folder: TempDir::with_prefix("my engines ")? })
    }

    /// `ordinary` plays the match that must be repeated.
    pub(super) fn take(&self, ordinary: &Product) -> Result<()> {
        fs::write(self.folder.path().join("my suite.epd"), SUITE)?;
        for words in [
            "suite --max-depth 5 --junit report.xml",
            "suite my_suite.epd --engine ENGINE --junit report.xml",
            "verify --engine ENGINE --time 5s",
            "check --engine ENGINE --only protocol,rules,legality,keys --time 5s --timeout 30s",
            "compare ENGINE ENGINE --depth 4 --max-slowdown 25 --expect-same --html report.html",
        ] {
            self.command(words).text()?;
            println!("  ok: {words}");
        }

        self.start_match("match ENGINE ENGINE -pgnout file=my_games.pgn", 5).and_then(kill)?;
        let resumed: Value = self.command("match --resume --json").json()?;
        let mut whole = ordinary.command(["match", "--json", "-autosaveinterval", "0"]);
        whole.args([ordinary.engine(), ordinary.engine()]).args(GAMES.split(' '));
        let whole: Value = whole.current_dir(&self.folder).json()?;
        let written: Value = self.command("pgn check my_games.pgn --json").json()?;
        let totals = |result: &Value| ["games", "penta", "plies"].map(|it| result[it].clone());
        ensure!(totals(&resumed) == totals(&whole), "it gives {resumed}, and not {whole}");
        ensure!(written["games"] == 24, "the PGN has {} games", written["games"]);
        println!("  ok: a match that is killed and resumed ends as an unbroken one does here");
        Ok(())
    }

    /// `plyforge` with these words, in which `_` is a space.
    pub(super) fn command(&self, words: &str) -> Command {
        let word = |word: &str| word.replace('_', " ").replace("ENGINE", &self.engine);
        let mut command = Command::new(&self.cli[0]);
        command.args(&self.cli[1..]).args(words.split(' ').map(word)).current_dir(&self.folder);
        command
    }

    /// Starts a match, and waits until so many games are finished.
    pub(super) fn start_match(&self, words: &str, games: usize) -> Result<Child> {
        let mut command = self.command(&format!("{words} {GAMES}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let lines = BufReader::new(child.stdout.as_mut().context("it has no output")?).lines();
        let finished = lines.map_while(Result::ok).filter(|line| line.starts_with("Finished game"));
        ensure!(finished.take(games).count() == games, "{command:?} has ended early");
        Ok(child)
    }
}

pub(super) fn kill(mut child: Child) -> Result<()> {
    child.kill()?;
    ensure!(!child.wait()?.success(), "the match ended before it was killed");
    Ok(())
}
