//! Looking ahead, to find where a game or a comment ends.

use memchr::memchr2;

use super::{GameResult, Lexer, Tag, Token, forum_markup};

/// How far past a tag to look for the brace that shows it to be quoted in a comment.
pub(in crate::pgn) const LOOKAHEAD: usize = 32 << 10;

impl<'a> Lexer<'a> {
    /// Whether only comments are left of the game, or of the text.
    pub(in crate::pgn) fn ends_next(&self) -> bool {
        !self.brackets_next() && matches!(self.after_comments(), Token::End)
    }

    /// Whether only comments come before the next `)`. A result there ends no game.
    pub(in crate::pgn) fn closes_next(&self) -> bool {
        !self.brackets_next() && matches!(self.after_comments(), Token::Close)
    }

    /// Passes over what is left of the moves, and returns the marker that ends them.
    pub(in crate::pgn) fn skip_moves(&mut self) -> Option<GameResult> {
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
    pub(in crate::pgn) fn trailing_comments(&mut self, mut found: impl FnMut(&'a str)) {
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
pub(in crate::pgn) fn is_tag(text: &str) -> bool {
    text.starts_with('[') && Tag::split(text).is_some()
}

/// Whether the next brace is a closing one. If not, a tag here starts a game whatever came before.
pub(in crate::pgn) fn is_in_comment(text: &str) -> bool {
    let ahead = &text.as_bytes()[..text.len().min(LOOKAHEAD)];
    memchr2(b'{', b'}', ahead).is_some_and(|at| ahead[at] == b'}')
}

/// Whether `text` ends with a move, a glyph or a result: with what a comment follows.
pub(in crate::pgn) fn ends_like_movetext(text: &str) -> bool {
    let text = text.trim_end_matches(|it: char| it.is_whitespace() || "!?+#()=.".contains(it));
    let before_number = text.trim_end_matches(|it: char| it.is_ascii_digit());
    matches!(text.as_bytes(), [.., b'a'..=b'h', b'1'..=b'8'] | [.., b'1' | b'8', b'=', _])
        || ["O-O", "0-0", "1-0", "0-1", "1/2", "½", "*"].iter().any(|end| text.ends_with(end))
        || before_number.ends_with('$')
}
