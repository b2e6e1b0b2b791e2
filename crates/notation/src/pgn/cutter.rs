//! Cutting text between games.

use std::{io, mem};

use memchr::{memchr, memchr_iter, memrchr, memrchr2};

use super::batch::{count_lines, end_of_game};
use super::lexer::{LOOKAHEAD, Lexer, Token, is_in_comment, is_tag};
use super::{Batch, Error, GameResult, MAX_GAME_BYTES, Settings};

/// Text with no evident cut is lexed for one once there is so much of it, or twice as much, and so on.
const FIRST_SEARCH: usize = 256 << 10;

/// Makes [batches](Batch) of a text that comes in pieces, for a caller that reads those on several
/// threads. It looks only at each piece's ends, and copies only those.
#[derive(Debug)]
pub struct Cutter {
    settings: Settings,
    /// What has not been handed out. It starts between two games, on `line`.
    text: String,
    line: u64,
    line_ends: u64,
    /// Whether what was last handed out ended with a marker.
    follows_marker: bool,
    next_search: usize,
}

impl Cutter {
    /// One that is at the start of its text.
    pub fn new(settings: Settings) -> Self {
        let (text, next_search) = (String::new(), FIRST_SEARCH);
        Self { settings, text, line: 1, line_ends: 0, follows_marker: false, next_search }
    }

    /// Takes the next piece, which holds `line_ends` line feeds, and gives the batches that are now
    /// whole. An error is the last item, and the end of the text.
    pub fn push(&mut self, mut piece: String, line_ends: u64) -> Vec<Result<Batch, Error>> {
        let cuts = outer_cuts(&piece).filter(|cuts| self.text.len() + cuts.0 <= MAX_GAME_BYTES);
        let Some((first, last)) = cuts else {
            self.text += &piece;
            self.line_ends += line_ends;
            return self.search();
        };
        // With room for the next head it never moves, and the allocator can reuse one size.
        let room = String::with_capacity(piece.len().next_power_of_two());
        let (head, tail) = (&piece[..first], room + &piece[last..]);
        let (head_lines, tail_lines) = (count_lines(head), count_lines(&tail));
        let joined = mem::replace(&mut self.text, tail) + head;
        let joined_lines = mem::replace(&mut self.line_ends, tail_lines) + head_lines;
        let inner_lines = line_ends - head_lines - tail_lines;
        piece.truncate(last);
        vec![Ok(self.batch(joined, 0, joined_lines)), Ok(self.batch(piece, first, inner_lines))]
    }

    /// Gives the rest. After a `failure` of the stream, that is the games before the damage.
    pub fn finish(mut self, failure: Option<io::Error>) -> Vec<Result<Batch, Error>> {
        let mut text = mem::take(&mut self.text);
        if failure.is_some() {
            text.truncate(last_end_of_game(&text, text.len().saturating_sub(1)).unwrap_or(0));
        }
        let mut batch = self.batch(text, 0, 0);
        batch.is_last = failure.is_none();
        [Ok(batch)].into_iter().chain(failure.map(|error| Err(error.into()))).collect()
    }

    /// The slow way, for games without tags or without results.
    fn search(&mut self) -> Vec<Result<Batch, Error>> {
        let mut batches = Vec::new();
        while self.text.len() >= self.next_search + LOOKAHEAD {
            match last_end_of_game(&self.text, self.next_search) {
                Some(cut) => {
                    let rest = self.text.split_off(cut);
                    let text = mem::replace(&mut self.text, rest);
                    let line_ends = count_lines(&text);
                    self.line_ends -= line_ends;
                    batches.push(Ok(self.batch(text, 0, line_ends)));
                }
                None if self.next_search < MAX_GAME_BYTES => self.next_search *= 2,
                None => {
                    batches.push(Err(self.too_long()));
                    break;
                }
            }
        }
        batches
    }

    /// Hands out `text` from `start` on.
    fn batch(&mut self, text: String, start: usize, line_ends: u64) -> Batch {
        let follows_marker = mem::replace(&mut self.follows_marker, ends_with_result(&text));
        let mut batch = Batch::new(text, start, self.line, self.settings);
        batch.follows_marker = follows_marker;
        (self.line, self.next_search) = (self.line + line_ends, FIRST_SEARCH);
        batch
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

/// The first and the last place in `piece` where a game must start, whatever came earlier and comes
/// later: a tag that follows a result, and is in no comment.
fn outer_cuts(piece: &str) -> Option<(usize, usize)> {
    // What is ahead of a line is known if a brace or enough text follows it.
    let (bytes, far) = (piece.as_bytes(), piece.len().saturating_sub(LOOKAHEAD));
    let known = far + memrchr2(b'{', b'}', &bytes[far..]).unwrap_or(0);
    let bytes = &bytes[..memrchr(b'\n', &bytes[..known])?];
    // The first line may have begun in an earlier piece.
    let start = memchr(b'\n', bytes)?;
    let after_result =
        |&at: &usize| at > start && bytes[at - 1] == b'\n' && ends_with_result(&piece[start..at]);
    let is_cut = |&at: &usize| is_tag(&piece[at..]) && !is_in_comment(&piece[at..]);
    let places = || memchr_iter(b'[', bytes).filter(after_result);
    Some((places().take(8).find(is_cut)?, places().rev().take(8).find(is_cut)?))
}

/// Whether the last word is a result, on a line that is surely not skipped as a whole.
fn ends_with_result(text: &str) -> bool {
    let line = text.trim_ascii_end().rsplit('\n').next().unwrap_or_default();
    line.rsplit(' ').next().and_then(GameResult::from_text).is_some()
        && !line.starts_with('%')
        && !line.contains(';')
        && line.split('[').skip(1).all(|after| after.starts_with('%'))
}

fn last_end_of_game(text: &str, limit: usize) -> Option<usize> {
    let ends = std::iter::successors(end_of_game(text, 0), |&end| end_of_game(text, end));
    ends.take_while(|&end| end <= limit).last()
}
