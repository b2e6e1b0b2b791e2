use plyforge_movegen::Position;

use super::{Batch, GameResult, Problem, ProblemKind};
use crate::Language;

/// What reading one game came to, be it sound or bad.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// The length of its main line, up to any error.
    pub plies: u64,
    /// The position after those plies.
    pub end: Position,
    /// Its `Result` tag or, if that leaves the matter open, the marker after its moves.
    pub result: GameResult,
    /// The first error, which made the reader pass over the rest of the game.
    pub error: Option<Box<Problem>>,
    /// What is odd, but did not stop the reading.
    pub warnings: Vec<Problem>,
    pub(super) batch: &'a Batch,
}

impl Record<'_> {
    /// Its text, as it stands in the stream.
    pub fn text(&self) -> &str {
        self.batch.game_text()
    }

    /// The line on which it starts, from one.
    pub fn line(&self) -> u64 {
        self.batch.game_line()
    }

    /// If a move failed, the other languages in which the whole game reads cleanly.
    ///
    /// ```
    /// use plyforge_notation::{Language, pgn::Reader};
    ///
    /// let mut reader = Reader::new(&b"1. e4 e5 2. Cf3 Cc6 3. Fb5 *"[..]);
    /// let record = reader.visit(&mut ())?.unwrap();
    /// assert_eq!(record.other_languages(), [Language::French]);
    /// # Ok::<(), plyforge_notation::pgn::Error>(())
    /// ```
    pub fn other_languages(&self) -> Vec<Language> {
        if !self.error.as_ref().is_some_and(|error| matches!(error.kind, ProblemKind::Move { .. }))
        {
            return Vec::new();
        }
        let reads_cleanly = |&language: &Language| {
            let mut batch =
                Batch::new(self.text().to_owned(), 1, self.batch.settings.language(language));
            batch.visit(&mut ()).is_some_and(|record| record.error.is_none())
        };
        Language::ALL.iter().copied().filter(reads_cleanly).collect()
    }
}
