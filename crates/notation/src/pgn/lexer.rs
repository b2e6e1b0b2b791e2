//! Cutting a game's text into tokens.
//!
//! Where a game ends is decided here alone, so it never depends on whether its moves are legal.

use memchr::{memchr2, memchr3};

use super::GameResult;
use super::tag::{Tag, first_line};

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    Tag(Tag<'a>),
    BadTag,
    Number(u32),
    /// A move, an annotation, or rubbish.
    Word(&'a str),
    Comment(&'a str),
    UnclosedComment,
    Open,
    Close,
    Result(GameResult),
    /// The text is over, or the moves of another game begin.
    End,
}

/// Reads the tokens of one game. A copy looks ahead.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lexer<'a> {
    pub(super) text: &'a str,
    /// Where the last token starts.
    pub(super) start: usize,
    /// Where it ends.
    pub(super) at: usize,
    /// Whether the game has tags, as the next one then will.
    pub(super) has_tags: bool,
    /// Whether a comment held a `{`, so that a later `}` may be meant to end it.
    is_nested: bool,
    depth: u32,
    words: u64,
}

impl<'a> Lexer<'a> {
    #[inline]
    pub(super) fn new(text: &'a str, at: usize) -> Self {
        Self { text, start: at, at, has_tags: false, is_nested: false, depth: 0, words: 0 }
    }

    pub(super) fn next(&mut self) -> Token<'a> {
        loop {
            self.start = self.at;
            let Some(byte) = self.byte() else { return Token::End };
            match byte {
                b' ' | b'\n' => self.at += 1,
                b'A'..=b'Z' | b'a'..=b'z' => return self.word(),
                b'0'..=b'9' => return self.number(),
                b'{' => return self.comment(),
                b'[' => match forum_markup(self.rest().as_bytes()) {
                    Some(length) => self.at += length,
                    None => return self.tag(),
                },
                _ => {
                    if let Some(token) = self.rarity() {
                        return token;
                    }
                }
            }
        }
    }

    /// The next token, if it is a tag as programs write them. This is most of a short game.
    #[inline(always)]
    pub(super) fn tidy_tag(&mut self) -> Option<Tag<'a>> {
        while matches!(self.byte(), Some(b'\n' | b'\r')) {
            self.at += 1;
        }
        let (tag, end) = Tag::tidy(self.text, self.at)?;
        (self.start, self.at) = (self.at, end);
        Some(tag)
    }

    /// The text of the last token.
    #[inline]
    pub(super) fn token(&self) -> &'a str {
        &self.text[self.start..self.at]
    }

    /// Steps back over the last token, which must not be a word or a parenthesis.
    #[inline]
    pub(super) fn back(&mut self) {
        self.at = self.start;
    }

    /// Moves on over text that was read in another way, and held so many words.
    #[inline]
    pub(super) fn pass_to(&mut self, at: usize, words: u64) {
        (self.at, self.words) = (at, self.words + words);
    }

    #[inline(always)]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn starts_line(&self) -> bool {
        self.start == 0 || self.text.as_bytes()[self.start - 1] == b'\n'
    }

    fn word(&mut self) -> Token<'a> {
        while self.byte().is_some_and(|byte| WORD_BYTES[usize::from(byte)]) {
            self.at += 1;
        }
        if self.byte().is_some_and(|byte| byte == b'(' || !byte.is_ascii()) {
            self.at += rest_of_odd_word(self.token(), self.rest());
        }
        self.words += 1;
        Token::Word(self.token())
    }

    fn number(&mut self) -> Token<'a> {
        let mut number = 0_u32;
        while let Some(digit @ b'0'..=b'9') = self.byte() {
            number = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.at += 1;
        }
        if self.byte() != Some(b'.') || number == 0 {
            return self.result_or_word();
        }
        while self.byte() == Some(b'.') {
            self.at += 1;
        }
        if number == 1 && self.starts_again() {
            self.back();
            return Token::End;
        }
        Token::Number(number)
    }

    /// Whether this `1.` starts a game, as in a list of lines with no tags and no results.
    fn starts_again(&self) -> bool {
        (self.words >= 2 && self.depth == 0 && self.starts_line() && self.token() == "1.")
            && !self.rest().trim_start().starts_with(['.', '…'])
    }

    fn result_or_word(&mut self) -> Token<'a> {
        if !self.rest().starts_with('…') {
            self.word();
        }
        let word = self.token();
        match (GameResult::from_text(word), word.parse()) {
            (Some(result), _) => Token::Result(result),
            (_, Ok(number @ 1..)) => Token::Number(number),
            _ if word.starts_with("0.") && word.trim_end_matches('.') == "0" => Token::Number(0),
            _ => Token::Word(word),
        }
    }

    /// A comment ends at its first `}`, unless it has run on into moves or into another game.
    fn comment(&mut self) -> Token<'a> {
        self.at += 1;
        let mut is_known_closed = false;
        while let Some(length) = memchr3(b'}', b'{', b'\n', self.rest().as_bytes()) {
            let passed = &self.rest()[..length];
            self.at += length + 1;
            match self.text.as_bytes()[self.at - 1] {
                b'}' => return Token::Comment(&self.text[self.start + 1..self.at - 1]),
                b'{' if ends_like_movetext(&self.text[self.start..self.at - 1]) => {
                    self.at -= 1;
                    return Token::UnclosedComment;
                }
                b'{' => self.is_nested = true,
                _ if is_known_closed => {}
                _ => {
                    let Some(end) = self.end_of_game_near(passed) else { continue };
                    if !is_in_comment(self.rest()) {
                        (self.at, self.depth, self.words) = (end, 0, self.words + 2);
                        return Token::UnclosedComment;
                    }
                    is_known_closed = true;
                }
            }
        }
        self.at = self.text.len();
        Token::UnclosedComment
    }

    /// Where the moves would end, if the line that follows `line` looks like a game's first.
    fn end_of_game_near(&self, line: &str) -> Option<usize> {
        if is_tag(self.rest()) {
            return Some(self.at);
        }
        if self.has_tags {
            return None;
        }
        let line_start = self.at - 1 - line.len();
        let words = line.trim_ascii_end();
        let last_word = words.rsplit(' ').next().unwrap_or_default();
        match GameResult::from_text(last_word) {
            Some(_) => Some(line_start + words.len() - last_word.len()),
            None => self.rest().starts_with("1.").then_some(self.at),
        }
    }

    fn tag(&mut self) -> Token<'a> {
        match Tag::split(self.rest()) {
            Some((tag, rest)) => {
                self.at = self.text.len() - rest.len();
                Token::Tag(tag)
            }
            None if self.rest().starts_with("[%") => {
                self.at += 1;
                self.word()
            }
            None => {
                self.at += first_line(self.rest()).len();
                Token::BadTag
            }
        }
    }

    /// Any other token, or `None` after passing over what means nothing.
    fn rarity(&mut self) -> Option<Token<'a>> {
        let rest = self.rest();
        let first = rest.chars().next()?;
        self.at += first.len_utf8();
        Some(match first {
            '(' if rest.starts_with("(=)") => {
                self.at += 2;
                Token::Comment(self.token())
            }
            '(' => {
                self.depth += 1;
                Token::Open
            }
            ')' => {
                self.depth = self.depth.saturating_sub(1);
                Token::Close
            }
            // A row of stars adorns a title, and is not a row of empty games.
            '*' if rest.starts_with("**") => {
                self.at = self.text.len() - rest.trim_start_matches('*').len();
                Token::Word(self.token())
            }
            '*' => Token::Result(GameResult::Unknown),
            '½' => self.result_or_word(),
            ';' => {
                self.at = self.start + first_line(rest).len();
                Token::Comment(&self.token()[1..])
            }
            // A stray brace is harmless, unless the words before it were meant as a comment.
            '}' if !self.is_nested || self.text[..self.start].trim_end().ends_with('}') => {
                return None;
            }
            '%' | '`' if self.starts_line() && (first == '%' || rest.starts_with("```")) => {
                self.at = self.start + first_line(rest).len();
                return None;
            }
            '.' | '…' | ',' => return None,
            _ if is_space(first) => return None,
            _ => self.word(),
        })
    }
}

const WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b'!';
    while byte <= b'~' {
        table[byte as usize] =
            !matches!(byte, b'{' | b'}' | b'(' | b')' | b'[' | b';' | b',' | b'$' | b'*');
        byte += 1;
    }
    table
};

/// The length of the `[pgn]`, `[/code]` or the like that `text` starts with.
#[inline(always)]
fn forum_markup(text: &[u8]) -> Option<usize> {
    // Most games start with `[Event`, and this is asked thrice for each.
    if text.get(1) == Some(&b'E') { None } else { markup_length(text) }
}

fn markup_length(text: &[u8]) -> Option<usize> {
    let name = text[1..].strip_prefix(b"/").unwrap_or(&text[1..]);
    let known: &[u8] = match name.first()?.to_ascii_lowercase() {
        b'p' => b"pgn",
        b'c' => b"code",
        b'q' => b"quote",
        _ => return None,
    };
    let (name, rest) = name.split_at_checked(known.len())?;
    let is_markup = name.eq_ignore_ascii_case(known)
        && matches!(rest, [b']' | b'=', ..] | [b' ', b'a'..=b'z', ..]);
    let length = memchr3(b']', b'[', b'\n', rest).filter(|&at| is_markup && rest[at] == b']')?;
    Some(text.len() - rest.len() + length + 1)
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}')
}

/// How much of `rest` belongs to a word that goes on outside ASCII, or as in `e8(Q)`.
#[cold]
fn rest_of_odd_word(word: &str, rest: &str) -> usize {
    let in_word = |letter: char| match u8::try_from(letter) {
        Ok(byte @ ..128) => WORD_BYTES[usize::from(byte)],
        _ => !is_space(letter),
    };
    let run = |text: &str| text.find(|letter| !in_word(letter)).unwrap_or(text.len());
    let mut letters = rest.chars();
    match [letters.next(), letters.next(), letters.next()] {
        [Some('('), Some(piece), Some(')')] if word.ends_with(['1', '8']) && piece != '=' => {
            rest.len() - letters.as_str().len() + run(letters.as_str())
        }
        _ => run(rest),
    }
}

/// How far past a tag to look for the brace that shows it to be quoted in a comment.
pub(super) const LOOKAHEAD: usize = 32 << 10;

/// Looking ahead, to find where a game ends.
impl<'a> Lexer<'a> {
    /// Whether only comments are left of the game, or of the text.
    pub(super) fn ends_next(&self) -> bool {
        !self.brackets_next() && matches!(self.after_comments(), Token::End)
    }

    /// Whether only comments come before the next `)`. A result there ends no game.
    pub(super) fn closes_next(&self) -> bool {
        !self.brackets_next() && matches!(self.after_comments(), Token::Close)
    }

    /// Passes over what is left of the moves, and returns the marker that ends them.
    pub(super) fn skip_moves(&mut self) -> Option<GameResult> {
        loop {
            match self.next() {
                Token::Result(marker) if !self.closes_next() => return Some(marker),
                Token::Tag(_) | Token::End => {
                    self.back();
                    return None;
                }
                _ => {}
            }
        }
    }

    /// Reads the comments after the marker that are still this game's: those that start on its
    /// line, and those that no game follows.
    pub(super) fn trailing_comments(&mut self, mut found: impl FnMut(&'a str)) {
        if self.brackets_next() {
            return;
        }
        (self.words, self.has_tags) = (0, false);
        let is_last_game = self.ends_next();
        let mut ahead = *self;
        while let Token::Comment(text) = ahead.next()
            && (is_last_game || !self.text[self.at..ahead.start].contains('\n'))
        {
            found(text);
            *self = ahead;
        }
    }

    /// A cheap look ahead, which settles what follows most games.
    fn brackets_next(&self) -> bool {
        let next = self.text.as_bytes()[self.at..].trim_ascii_start();
        next.starts_with(b"[") && forum_markup(next).is_none()
    }

    /// The next token that is not a comment.
    fn after_comments(mut self) -> Token<'a> {
        loop {
            match self.next() {
                Token::Comment(_) => {}
                token => return token,
            }
        }
    }
}

/// Whether `text` starts with a tag.
#[inline]
pub(super) fn is_tag(text: &str) -> bool {
    text.starts_with('[') && Tag::split(text).is_some()
}

/// Whether the next brace is a closing one. If not, a tag here starts a game whatever came before.
pub(super) fn is_in_comment(text: &str) -> bool {
    let ahead = &text.as_bytes()[..text.len().min(LOOKAHEAD)];
    memchr2(b'{', b'}', ahead).is_some_and(|at| ahead[at] == b'}')
}

/// Whether `text` ends with a move, a glyph or a result: with what a comment follows.
pub(super) fn ends_like_movetext(text: &str) -> bool {
    let text = text.trim_end_matches(|it: char| it.is_whitespace() || "!?+#()=.".contains(it));
    let before_number = text.trim_end_matches(|it: char| it.is_ascii_digit());
    matches!(text.as_bytes(), [.., b'a'..=b'h', b'1'..=b'8'] | [.., b'1' | b'8', b'=', _])
        || ["O-O", "0-0", "1-0", "0-1", "1/2", "½", "*"].iter().any(|end| text.ends_with(end))
        || before_number.ends_with('$')
}
