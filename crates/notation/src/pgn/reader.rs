//! Reading a stream: cutting it between games, and handing those out.

use std::io::{self, BufRead};

use memchr::memmem;

use super::batch::{count_lines, end_of_game};
use super::game::Builder;
use super::lexer::{LOOKAHEAD, Lexer, Token, is_in_comment, is_tag};
use super::{Batch, Error, Game, GameResult, MAX_GAME_BYTES, Problem, Record, Settings, Visitor};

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

/// Small enough to stay in a core's cache from being read to being parsed.
const BATCH_BYTES: usize = 256 << 10;

/// A stream as batches of whole games, which read just as the stream would. An error is the last
/// item.
///
/// ```
/// use plyforge_notation::pgn::{Batches, Settings};
///
/// let (text, mut plies) = ("[Event \"?\"]\n1. e4 e5 *\n".repeat(20_000), 0);
/// for batch in Batches::new(text.as_bytes(), Settings::default()) {
///     let mut batch = batch?; // It owns its text, so it may go to another thread.
///     while let Some(record) = batch.visit(&mut ()) {
///         plies += record.plies;
///     }
/// }
/// assert_eq!(plies, 40_000);
/// # Ok::<(), plyforge_notation::pgn::Error>(())
/// ```
#[derive(Debug)]
pub struct Batches<R> {
    /// `None` once it has ended or failed.
    stream: Option<R>,
    settings: Settings,
    /// What has been read and not yet handed out. It starts between two games, on `line`.
    text: String,
    line: u64,
    /// Whether what was last handed out ended with a marker.
    follows_marker: bool,
    /// The bytes of a character that the next read finishes.
    unfinished: Vec<u8>,
    failure: Option<Error>,
}

impl<R: BufRead> Batches<R> {
    /// Reads UTF-8 from `stream`.
    pub fn new(stream: R, settings: Settings) -> Self {
        let (text, unfinished) = (String::new(), Vec::new());
        let (stream, follows_marker) = (Some(stream), false);
        Self { stream, settings, text, line: 1, follows_marker, unfinished, failure: None }
    }

    /// Reads on until the text can be cut, and says where.
    fn find_cut(&mut self) -> usize {
        let mut wanted = BATCH_BYTES;
        loop {
            if let Err(error) = self.fill(wanted + LOOKAHEAD) {
                // The games before the damage are still good.
                let cut = last_end_of_game(&self.text, self.text.len().saturating_sub(1));
                self.fail(error.into(), cut.unwrap_or(0));
            }
            if self.stream.is_none() {
                return self.text.len();
            }
            let (text, limit) = (&self.text, self.text.floor_char_boundary(wanted));
            if let Some(cut) = evident_cut(text, limit).or_else(|| last_end_of_game(text, limit)) {
                return cut;
            }
            if wanted >= MAX_GAME_BYTES {
                self.fail(self.too_long(), 0);
            }
            wanted *= 2;
        }
    }

    fn fill(&mut self, length: usize) -> io::Result<()> {
        self.text.reserve_exact((length + 16).saturating_sub(self.text.len()));
        while let Some(stream) = self.stream.as_mut().filter(|_| self.text.len() < length) {
            let bytes = match stream.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            let count = bytes.len().min(length - self.text.len());
            push_utf8(&mut self.text, &mut self.unfinished, &bytes[..count]);
            stream.consume(count);
            if count == 0 {
                self.stream = None;
            }
        }
        Ok(())
    }

    fn fail(&mut self, error: Error, good_length: usize) {
        self.text.truncate(good_length);
        (self.stream, self.failure) = (None, Some(error));
    }

    fn too_long(&self) -> Error {
        let line = |offset| self.line + count_lines(&self.text[..offset]);
        let mut lexer = Lexer::new(&self.text, 0);
        loop {
            match lexer.next() {
                Token::UnclosedComment if lexer.token().len() > MAX_GAME_BYTES / 2 => {
                    return Error::CommentTooLong(line(lexer.start));
                }
                Token::End => {
                    return Error::GameTooLong(line(
                        self.text.len() - self.text.trim_start().len(),
                    ));
                }
                _ => {}
            }
        }
    }
}

impl<R: BufRead> Iterator for Batches<R> {
    type Item = Result<Batch, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let cut = self.find_cut();
        if cut == 0 {
            return self.failure.take().map(Err);
        }
        let mut rest = String::with_capacity(BATCH_BYTES + LOOKAHEAD + 16);
        rest.push_str(&self.text[cut..]);
        self.text.truncate(cut);
        let (text, line) = (std::mem::replace(&mut self.text, rest), self.line);
        self.line += count_lines(&text);
        let follows_marker = std::mem::replace(&mut self.follows_marker, ends_with_result(&text));
        let mut batch = Batch::new(text, line, self.settings);
        batch.follows_marker = follows_marker;
        batch.is_last = self.stream.is_none() && self.failure.is_none();
        Some(Ok(batch))
    }
}

/// A place shortly before `limit` where a game must start, whatever came earlier: a tag that
/// follows a result, and is in no comment.
fn evident_cut(text: &str, limit: usize) -> Option<usize> {
    let tags = memmem::rfind_iter(&text.as_bytes()[..limit], "\n[").map(|at| at + 1);
    let after_results = tags.filter(|&at| ends_with_result(&text[..at]));
    after_results.take(8).find(|&at| is_tag(&text[at..]) && !is_in_comment(&text[at..]))
}

/// Whether the last word is a result, on a line that is surely not skipped as a whole.
fn ends_with_result(text: &str) -> bool {
    let line = text.trim_ascii_end().rsplit('\n').next().unwrap_or_default();
    line.rsplit(' ').next().and_then(GameResult::from_text).is_some()
        && !line.starts_with('%')
        && !line.contains(';')
        && line.split('[').skip(1).all(|after| after.starts_with('%'))
}

/// The slow way, for games without tags or without results.
fn last_end_of_game(text: &str, limit: usize) -> Option<usize> {
    let ends = std::iter::successors(end_of_game(text, 0), |&end| end_of_game(text, end));
    ends.take_while(|&end| end <= limit).last()
}

/// Appends `bytes`, with a replacement character for whatever is not UTF-8.
fn push_utf8(text: &mut String, unfinished: &mut Vec<u8>, bytes: &[u8]) {
    if let (true, Ok(valid)) = (unfinished.is_empty(), str::from_utf8(bytes)) {
        return text.push_str(valid);
    }
    let joined = [&std::mem::take(unfinished), bytes].concat();
    let mut chunks = joined.utf8_chunks().peekable();
    while let Some(chunk) = chunks.next() {
        text.push_str(chunk.valid());
        match chunks.peek() {
            Some(_) => text.push(char::REPLACEMENT_CHARACTER),
            None => unfinished.extend_from_slice(chunk.invalid()),
        }
    }
}
