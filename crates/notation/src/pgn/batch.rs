//! Reading games one by one from text that is all in memory.

use std::cell::Cell;
use std::ops::Range;

use plyforge_movegen::Position;

use super::error::Fault;
use super::header::Header;
use super::lexer::Lexer;
use super::movetext::{Movetext, Run};
use super::{GameResult, Problem, ProblemKind, Visitor};
use crate::{FenReader, Language};

/// How games are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Settings {
    language: Language,
    fen_reader: FenReader,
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

/// Some whole games of a stream, which any thread may read.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    text: String,
    settings: Settings,
    /// Whether the stream ends with it.
    pub(super) is_last: bool,
    /// Whether the game before the next one ended with a marker.
    pub(super) follows_marker: bool,
    /// The game last read.
    game: Range<usize>,
    /// An offset, and the line that it is on. Lines are counted only when they are asked for.
    counted: Cell<(usize, u64)>,
    /// Kept from game to game, for its memory.
    run: Run,
}

impl Batch {
    /// Shows the next game to `visitor`, unless there are no more.
    pub fn visit(&mut self, visitor: &mut impl Visitor) -> Option<Record<'_>> {
        if self.is_over() {
            return None;
        }
        let mut run = std::mem::take(&mut self.run);
        let (text, settings) = (self.text.as_str(), self.settings);
        let mut lexer = Lexer::new(text, self.game.end);
        visitor.begin();
        let mut header = Header::read(&mut lexer, visitor);
        let offset = header.offset.unwrap_or(self.game.end);
        let locate = |fault: Box<Fault>| Problem {
            line: self.line_at(offset) + count_lines(&text[offset..fault.offset]),
            token: fault.token,
            kind: fault.kind,
        };

        let mut warnings = Vec::new();
        let mut warn = |fault| warnings.push(locate(fault));
        let (mut plies, mut end) = (0, Position::START);
        let played = header.start(settings.fen_reader, &mut warn).and_then(|start| {
            visitor.start(&start);
            header.comments.iter().for_each(|text| visitor.comment(text));
            let mut movetext = Movetext::new(start, settings.language, visitor);
            let played = movetext.read(&mut lexer, &mut run);
            (plies, end) = (movetext.main_line().plies, movetext.main_line().position);
            movetext.warning.into_iter().for_each(&mut warn);
            played
        });
        let found = lexer.skip_moves();
        let played = played.and_then(|()| match found {
            None if lexer.has_tags && end.has_legal_move() => {
                self.judge_missing_marker(offset..lexer.at, header.result, plies, &mut warn)
            }
            _ => Ok(()),
        });
        let marker = match played {
            Ok(()) => finish(&mut lexer, found, header.result, visitor, warn),
            Err(_) => finish(&mut lexer, found, header.result, &mut (), drop),
        };

        let error = played.err().map(|fault| Box::new(locate(fault.or_title(text, offset))));
        (self.game, self.follows_marker, self.run) = (offset..lexer.at, found.is_some(), run);
        let result = GameResult::of(header.result, marker);
        Some(Record { plies, end, result, error, warnings, batch: self })
    }

    /// Its memory, to read another into.
    pub fn into_buffer(self) -> Vec<u8> {
        self.text.into_bytes()
    }

    /// The games from `start` on, which is on `line`.
    pub(super) fn new(text: String, start: usize, line: u64, settings: Settings) -> Self {
        let (game, counted) = (start..start, Cell::new((start, line)));
        Self { text, settings, game, counted, ..Self::default() }
    }

    pub(super) fn is_over(&self) -> bool {
        !has_game(&self.text, self.game.end)
    }

    fn game_text(&self) -> &str {
        &self.text[self.game.clone()]
    }

    pub(super) fn game_line(&self) -> u64 {
        self.line_at(self.game.start)
    }

    /// A game with tags should end with a marker. Lists of tags alone never do, and people leave it
    /// out of unfinished lines.
    #[cold]
    fn judge_missing_marker(
        &self,
        game: Range<usize>,
        tag: Option<GameResult>,
        plies: u64,
        warn: impl FnOnce(Box<Fault>),
    ) -> Result<(), Box<Fault>> {
        let text = self.text[game.clone()].trim_end();
        let last_word = text.rsplit(char::is_whitespace).next().unwrap_or_default();
        let fault = |kind| Fault::new(game.start + text.len() - last_word.len(), last_word, kind);
        if plies > 0 && text.contains(&format!("[PlyCount \"{plies}\"]")) {
            return Ok(());
        }
        let claims_result = plies > 0 && tag.is_some_and(|tag| tag != GameResult::Unknown);
        let ends_stream = self.is_last && game.end == self.text.len();
        if claims_result || self.follows_marker && ends_stream {
            return Err(fault(ProblemKind::CutOff));
        }
        if self.follows_marker || plies > 0 && tag.is_some() {
            warn(fault(ProblemKind::NoMarker));
        }
        Ok(())
    }

    /// Offsets must be asked for in order.
    fn line_at(&self, offset: usize) -> u64 {
        let (earlier, line) = self.counted.get();
        let line = line + count_lines(&self.text[earlier..offset]);
        self.counted.set((offset, line));
        line
    }
}

/// Where the game that starts at `at` ends, found without playing its moves.
pub(super) fn end_of_game(text: &str, at: usize) -> Option<usize> {
    has_game(text, at).then(|| {
        let mut lexer = Lexer::new(text, at);
        Header::read(&mut lexer, &mut ());
        let found = lexer.skip_moves();
        finish(&mut lexer, found, None, &mut (), drop);
        lexer.at
    })
}

pub(super) fn count_lines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}

fn has_game(text: &str, at: usize) -> bool {
    !Lexer::new(text, at).ends_next()
}

/// Reads what follows the marker, if one was `found`, and returns that or what stands for it.
fn finish(
    lexer: &mut Lexer<'_>,
    found: Option<GameResult>,
    tag: Option<GameResult>,
    visitor: &mut impl Visitor,
    warn: impl FnOnce(Box<Fault>),
) -> GameResult {
    if let Some(marker) = found {
        if let Some(tag) = tag.filter(|&tag| tag != marker) {
            warn(Fault::new(lexer.start, lexer.token(), ProblemKind::TwoResults { tag, marker }));
        }
        lexer.trailing_comments(|text| visitor.comment(text));
    }
    let marker = found.or(tag).unwrap_or_default();
    visitor.finish(marker);
    marker
}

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
    batch: &'a Batch,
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
                Batch::new(self.text().to_owned(), 0, 1, self.batch.settings.language(language));
            batch.visit(&mut ()).is_some_and(|record| record.error.is_none())
        };
        Language::ALL.iter().copied().filter(reads_cleanly).collect()
    }
}
