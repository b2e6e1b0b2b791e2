//! The game as PGN.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use plyforge_movegen::Color;
use plyforge_notation::pgn;
use plyforge_rules::{Clock, Game, Outcome, Reason};

use crate::exit::{Blame, Failure};
use crate::report::files::OutputFile;
use crate::report::output;

pub(super) struct Record {
    tags: Vec<(&'static str, String)>,
    path: Option<PathBuf>,
    /// The text that the file was last given, which the next replaces.
    saved: Option<String>,
}

impl Record {
    pub(super) fn new(
        path: Option<&Path>,
        [white, black]: [&str; 2],
        clock: &Clock,
    ) -> Result<Self, Failure> {
        let path = path.filter(|path| path.as_os_str() != "-");
        if let Some(path) = path {
            OutputFile::new(path)?;
            earlier_games(path).bad_input()?;
        }
        let mut tags = vec![
            ("Event", "Casual game".to_owned()),
            ("Date", jiff::Zoned::now().strftime("%Y.%m.%d").to_string()),
            ("White", white.to_owned()),
            ("Black", black.to_owned()),
        ];
        match Color::ALL.map(|color| clock.control(color).to_string()) {
            [white, black] if white == black => tags.push(("TimeControl", white)),
            [white, black] => {
                tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)]);
            }
        }
        Ok(Self { tags, path: path.map(Path::to_owned), saved: None })
    }

    /// The game's text. `readings` are the mover's clock after each of its last moves.
    pub(super) fn text(&self, game: &Game, readings: &[Option<Duration>]) -> String {
        let mut record = pgn::Game::new(*game.start());
        self.tags.iter().for_each(|(name, value)| record.set_tag(name, value));
        let untimed = std::iter::repeat_n(&None, game.moves().len() - readings.len());
        for (&mv, reading) in game.moves().iter().zip(untimed.chain(readings)) {
            let node = record.push(mv).expect("a game's moves are legal");
            if let Some(time) = reading {
                node.set_clock(Duration::from_millis(time.as_millis() as u64 / 100 * 100));
            }
        }
        let outcome = game.outcome();
        if let Some(outcome) = outcome {
            record.main_line_mut().add_comment(&outcome.to_string());
        }
        let result =
            outcome.and_then(|outcome| pgn::GameResult::from_text(&outcome.result.to_string()));
        record.set_result(result.unwrap_or_default());
        record.set_tag("Termination", termination(outcome));
        record.to_string()
    }

    /// Brings the file up to date. A pipe or a device cannot be rewritten, so it waits for the end.
    pub(super) fn save(&mut self, text: &str) -> Result<(), Failure> {
        let is_stream = self.path.as_ref().is_some_and(|path| path.exists() && !path.is_file());
        if is_stream { Ok(()) } else { self.write(text) }
    }

    /// Other games in the file stay, even those that were added meanwhile.
    fn write(&mut self, text: &str) -> Result<(), Failure> {
        let Some(path) = &self.path else { return Ok(()) };
        let mut contents = earlier_games(path).cannot_run()?;
        let old = self.saved.as_deref().map(str::as_bytes);
        let at = old.and_then(|old| contents.windows(old.len()).rposition(|part| part == old));
        if let Some((at, old)) = at.zip(old) {
            contents.splice(at..at + old.len(), text.bytes());
        } else {
            while !contents.is_empty() && !contents.ends_with(b"\n\n") {
                contents.push(b'\n');
            }
            contents.extend(text.bytes());
        }
        OutputFile::new(path)?.write_bytes(&contents)?;
        self.saved = Some(text.to_owned());
        Ok(())
    }

    /// Saves the game for the last time. It is printed if it has nowhere else to go.
    pub(super) fn close(mut self, text: &str) -> Result<(), Failure> {
        let saved = self.write(text);
        match (&self.path, &saved) {
            (Some(path), Ok(())) => {
                let path = path.to_string_lossy();
                output::report(format_args!("The game is saved in {}.\n", output::safe(&path)))?;
            }
            _ => output::report(format_args!("\n{text}"))?,
        }
        saved
    }
}

fn earlier_games(path: &Path) -> anyhow::Result<Vec<u8>> {
    let contents = match path.is_file().then(|| fs::read(path)) {
        None => Vec::new(),
        Some(read) => read.with_context(|| format!("cannot read {}", path.display()))?,
    };
    if contents.contains(&0) {
        bail!(
            "{} is compressed or not UTF-8, so no game can be added to it; name another file",
            path.display()
        );
    }
    Ok(contents)
}

/// The words of the PGN standard.
fn termination(outcome: Option<Outcome>) -> &'static str {
    match outcome.map(|outcome| outcome.reason) {
        None => "unterminated",
        Some(Reason::Timeout) => "time forfeit",
        Some(Reason::Forfeit) => "rules infraction",
        Some(_) => "normal",
    }
}
