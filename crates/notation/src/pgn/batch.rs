use std::cell::Cell;
use std::ops::Range;

use plyforge_movegen::Position;

use super::error::Fault;
use super::header::Header;
use super::lexer::Lexer;
use super::movetext::Movetext;
use super::{GameResult, Problem, ProblemKind, Record, Settings, Visitor};

/// Some whole games of a stream, which any thread may read.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    text: String,
    pub(super) settings: Settings,
    /// The game last read.
    game: Range<usize>,
    /// An offset, and the line that it is on. Lines are counted only when they are asked for.
    counted: Cell<(usize, u64)>,
}

impl Batch {
    /// Shows the next game to `visitor`, unless there are no more.
    pub fn visit(&mut self, visitor: &mut impl Visitor) -> Option<Record<'_>> {
        if self.is_over() {
            return None;
        }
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
            let played = movetext.read(&mut lexer);
            (plies, end) = (movetext.main_line().plies, movetext.main_line().position);
            movetext.warning.into_iter().for_each(&mut warn);
            played
        });
        let marker = match played {
            Ok(()) => finish(&mut lexer, header.result, visitor, warn),
            Err(_) => finish(&mut lexer, header.result, &mut (), drop),
        };

        let error = played.err().map(|fault| Box::new(locate(fault.or_title(text, offset))));
        self.game = offset..lexer.at;
        let result = GameResult::of(header.result, marker);
        Some(Record { plies, end, result, error, warnings, batch: self })
    }

    pub(super) fn new(text: String, line: u64, settings: Settings) -> Self {
        Self { text, settings, game: 0..0, counted: Cell::new((0, line)) }
    }

    pub(super) fn is_over(&self) -> bool {
        !has_game(&self.text, self.game.end)
    }

    pub(super) fn game_text(&self) -> &str {
        &self.text[self.game.clone()]
    }

    pub(super) fn game_line(&self) -> u64 {
        self.line_at(self.game.start)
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
        finish(&mut lexer, None, &mut (), drop);
        lexer.at
    })
}

pub(super) fn count_lines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}

fn has_game(text: &str, at: usize) -> bool {
    !Lexer::new(text, at).ends_next()
}

/// Reads to the end of the game, and returns its marker.
fn finish(
    lexer: &mut Lexer<'_>,
    tag: Option<GameResult>,
    visitor: &mut impl Visitor,
    warn: impl FnOnce(Box<Fault>),
) -> GameResult {
    let found = lexer.skip_moves();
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
