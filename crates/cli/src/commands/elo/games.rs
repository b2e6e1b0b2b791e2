//! Reading the results of PGN files.

use std::path::PathBuf;

use anyhow::{Context, Result};
use plyforge_io::Input;
use plyforge_notation::pgn::{self, Reader, Visitor};
use plyforge_rules::GameResult;
use plyforge_tournament::{Crosstable, GameTags};

use crate::report::output;
use crate::report::progress::Progress;
use crate::report::table::counted;

/// The tags that decide who scored what.
#[derive(Debug, Default)]
struct Tags {
    players: [String; 2],
    round: String,
    fen: String,
    /// Its place in a match that played several games at once.
    number: Option<u64>,
}

#[derive(Debug, Default)]
struct Tally {
    table: Crosstable,
    /// The number of the earliest game, and its White.
    first: Option<(u64, String)>,
    unusable: u64,
    bad: u64,
}

/// The results, and who was White in the first game.
pub(super) fn read(files: &[PathBuf]) -> Result<(Crosstable, String)> {
    let (mut tally, bar) = (Tally::default(), Progress::spinner("reading"));
    for file in files {
        let input = Input::open(file)?;
        let name = input.name().to_owned();
        bar.message(&name);
        tally.read(input, &name).with_context(|| name.clone())?;
    }
    let Tally { mut table, first, unusable, bad } = tally;
    for (count, why) in [(bad, "with an error"), (unusable, "without a result or two players")] {
        if count > 0 {
            output::warn(format_args!("left out: {} {why}", counted(count, "game")));
        }
    }
    table.pair_across_rounds();
    Ok((table, first.context("no game has a result and two named players")?.1))
}

impl Tally {
    fn read(&mut self, input: Input, name: &str) -> Result<()> {
        let (mut reader, mut tags) = (Reader::new(input), Tags::default());
        while let Some(record) = reader.visit(&mut tags)? {
            let [white, black] = tags.players.each_ref().map(|name| name.trim());
            let is_named = white != black && [white, black].iter().all(|n| !matches!(*n, "" | "?"));
            match (record.error, result(record.result)) {
                (Some(problem), _) => {
                    self.bad += 1;
                    if self.bad <= 5 {
                        output::warn(format_args!(
                            "{name}: line {}: {}",
                            problem.line, problem.kind
                        ));
                    }
                }
                (None, Some(result)) if is_named => {
                    let (players, round, fen) = ([white, black], &tags.round, &tags.fen);
                    self.table.add(GameTags { players, result, round, fen })?;
                    let number = tags.number.unwrap_or(u64::MAX);
                    if self.first.as_ref().is_none_or(|first| number < first.0) {
                        self.first = Some((number, white.to_owned()));
                    }
                }
                (None, _) => self.unusable += 1,
            }
        }
        Ok(())
    }
}

impl Visitor for Tags {
    fn begin(&mut self) {
        *self = Self::default();
    }

    fn tag(&mut self, name: &str, value: &str) {
        match name {
            "White" => self.players[0] = value.to_owned(),
            "Black" => self.players[1] = value.to_owned(),
            "Round" => self.round = value.to_owned(),
            "FEN" => self.fen = value.to_owned(),
            "GameNumber" => self.number = value.parse().ok(),
            _ => {}
        }
    }
}

fn result(recorded: pgn::GameResult) -> Option<GameResult> {
    match recorded {
        pgn::GameResult::WhiteWins => Some(GameResult::WhiteWins),
        pgn::GameResult::BlackWins => Some(GameResult::BlackWins),
        pgn::GameResult::Draw => Some(GameResult::Draw),
        pgn::GameResult::Unknown => None,
    }
}
