//! Reading a stream, as games or as batches of them.

use std::io::{self, BufRead};
use std::vec;

use super::batch::count_lines;
use super::game::Builder;
use super::{Batch, Cutter, Error, Game, Problem, Record, Settings, Visitor};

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
    stream: R,
    /// `None` once the stream has ended or failed.
    cutter: Option<Cutter>,
    ready: vec::IntoIter<Result<Batch, Error>>,
    /// The bytes of a character that the next read finishes.
    unfinished: Vec<u8>,
}

impl<R: BufRead> Batches<R> {
    /// Reads UTF-8 from `stream`.
    pub fn new(stream: R, settings: Settings) -> Self {
        let (cutter, ready) = (Some(Cutter::new(settings)), vec::IntoIter::default());
        Self { stream, cutter, ready, unfinished: Vec::new() }
    }

    /// Fills `text`, and says whether more may follow.
    fn read(&mut self, text: &mut String) -> io::Result<bool> {
        while text.len() < BATCH_BYTES {
            let bytes = match self.stream.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            let count = bytes.len().min(BATCH_BYTES - text.len());
            push_utf8(text, &mut self.unfinished, &bytes[..count]);
            self.stream.consume(count);
            if count == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<R: BufRead> Iterator for Batches<R> {
    type Item = Result<Batch, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            let (mut cutter, mut text) = (self.cutter.take()?, String::with_capacity(BATCH_BYTES));
            let goes_on = self.read(&mut text);
            let line_ends = count_lines(&text);
            let mut ready = cutter.push(text, line_ends);
            match goes_on {
                _ if ready.last().is_some_and(Result::is_err) => {}
                Ok(true) => self.cutter = Some(cutter),
                end => ready.extend(cutter.finish(end.err())),
            }
            self.ready = ready.into_iter();
        }
        self.ready.next()
    }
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
