use std::io::BufRead;

use super::game::Builder;
use super::{Batch, Batches, Error, Game, Problem, Record, Visitor};
use crate::{FenReader, Language};

/// How games are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Settings {
    pub(super) language: Language,
    pub(super) fen_reader: FenReader,
}

impl Settings {
    /// With this language's piece letters.
    pub const fn language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    /// With this reader for the start position. A `Variant` tag can still ask for Chess960.
    pub const fn fen_reader(self, fen_reader: FenReader) -> Self {
        Self { fen_reader, ..self }
    }
}

/// Reads the games of a stream in constant memory. A bad game does not cost the others.
///
/// As an iterator it builds trees; [`visit`](Self::visit) allocates nothing for a move.
#[derive(Debug)]
pub struct Reader<R> {
    batches: Batches<R>,
    batch: Batch,
    games: u64,
    warnings: Vec<Problem>,
}

impl<R: BufRead> Reader<R> {
    /// Reads UTF-8 with English piece letters.
    pub fn new(stream: R) -> Self {
        Self::with_settings(stream, Settings::default())
    }

    /// Reads UTF-8 as `settings` say.
    pub fn with_settings(stream: R, settings: Settings) -> Self {
        let (batches, batch) = (Batches::new(stream, settings), Batch::default());
        Self { batches, batch, games: 0, warnings: Vec::new() }
    }

    /// Shows the next game to `visitor`, unless there are no more. A bad game's error is in its
    /// record.
    pub fn visit(&mut self, visitor: &mut impl Visitor) -> Result<Option<Record<'_>>, Error> {
        while self.batch.is_over() {
            let Some(batch) = self.batches.next() else { return Ok(None) };
            self.batch = batch?;
        }
        let record = self.batch.visit(visitor);
        if let Some(record) = &record {
            self.games += 1;
            self.warnings.clone_from(&record.warnings);
        }
        Ok(record)
    }

    /// The number of the game last read, from one. Bad games count.
    pub fn game_number(&self) -> u64 {
        self.games
    }

    /// The line on which that game starts.
    pub fn line(&self) -> u64 {
        self.batch.game_line()
    }

    /// What was odd about that game, such as a castling right that had to be dropped.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Game, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut builder = Builder::default();
        let error = self.visit(&mut builder).transpose()?.map(|record| record.error);
        Some(match error {
            Ok(None) => Ok(builder.game),
            Ok(Some(problem)) => Err(Error::Game { number: self.games, problem }),
            Err(error) => Err(error),
        })
    }
}
