//! Filling lines with the words of a game.

use std::borrow::Cow;

use super::lexer::ends_like_movetext;

/// The standard's limit for a line of export format.
const WIDTH: usize = 79;

/// A comment this short stays on one line, where a script can find it.
const SHORT_COMMENT: usize = 48;

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub(super) text: String,
    pub(super) keeps_comments_whole: bool,
    column: usize,
    /// The last word, which is not placed until it is known to be whole.
    word: String,
    /// Whether the next word joins it, as one does after `(`.
    is_open: bool,
}

impl Layout {
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.word.clear();
        (self.column, self.is_open) = (0, false);
    }

    /// Starts a word, for the caller to write. No line breaks inside it.
    pub(super) fn word(&mut self) -> &mut String {
        if !std::mem::take(&mut self.is_open) {
            self.place_word();
        }
        &mut self.word
    }

    pub(super) fn open_variation(&mut self) {
        self.word().push('(');
        self.is_open = true;
    }

    pub(super) fn close_variation(&mut self) {
        if self.word.len() >= WIDTH - 1 {
            self.place_word();
        }
        self.word.push(')');
        self.is_open = false;
    }

    pub(super) fn comment(&mut self, text: &str) {
        let text = tidy_comment(text);
        self.word().push('{');
        // A tidy comment's line ends come in pairs.
        for (index, paragraph) in text.split('\n').step_by(2).enumerate() {
            if index > 0 {
                self.end_line();
                self.text.push('\n');
            }
            self.paragraph(paragraph);
        }
        self.word.push('}');
    }

    pub(super) fn end_line(&mut self) {
        self.place_word();
        self.text.push('\n');
        self.column = 0;
    }

    fn paragraph(&mut self, text: &str) {
        if text.len() <= SHORT_COMMENT || self.keeps_comments_whole {
            return self.word.push_str(text);
        }
        let mut previous = None;
        for word in text.split(' ') {
            match previous.replace(word) {
                Some(command) if command.starts_with("[%") && !command.ends_with(']') => {
                    self.word.push(' ');
                }
                Some(_) => self.place_word(),
                None => {}
            }
            self.word.push_str(word);
        }
    }

    fn place_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let width = self.word.chars().count();
        if self.column > 0 && self.column + 1 + width > WIDTH {
            self.text.push('\n');
            self.column = 0;
        }
        // In the first column, `%` would hide the line and `[` would look like a tag.
        if self.column > 0 || self.word.starts_with(['%', '[']) {
            self.text.push(' ');
            self.column += 1;
        }
        self.text.push_str(&self.word);
        self.column += width;
        self.word.clear();
    }
}

/// A comment without the spaces and line breaks that only lay it out. PGN cannot escape a closing
/// brace, so that becomes its full-width twin, as does an opening one that would look like a slip.
pub(super) fn tidy_comment(text: &str) -> Cow<'_, str> {
    let text = text.trim_ascii();
    let is_plain = |all, byte| all & matches!(byte, b' '..=b'z' | b'|' | b'~');
    if text.bytes().fold(true, is_plain) && !text.contains("  ") {
        return text.into();
    }
    let mut tidy = String::with_capacity(text.len());
    // The line ends in the gap since the last word, if there is a gap.
    let mut gap = None;
    for letter in text.chars() {
        if letter == ' ' || letter.is_control() {
            *gap.get_or_insert(0) += usize::from(letter == '\n');
            continue;
        }
        match gap.take().filter(|_| !tidy.is_empty()) {
            Some(2..) => tidy.push_str("\n\n"),
            Some(_) => tidy.push(' '),
            None => {}
        }
        tidy.push(match letter {
            '}' => '｝',
            '{' if ends_like_movetext(&tidy) => '｛',
            _ => letter,
        });
    }
    tidy.into()
}
