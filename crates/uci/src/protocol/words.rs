use std::fmt;
use std::str::FromStr;

/// The words of a line that are still to be read.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    /// Passes over a byte-order mark, which some shells put before piped text.
    pub(super) fn new(line: &'a str) -> Self {
        Self(line.trim_start_matches('\u{feff}'))
    }

    pub(super) fn peek(mut self) -> Option<&'a str> {
        self.next()
    }

    /// Takes the next word only if it is a `T`, so that a missing value costs no keyword.
    pub(super) fn value<T: FromStr>(&mut self) -> Option<T> {
        let mut ahead = *self;
        let value = ahead.next()?.parse().ok()?;
        *self = ahead;
        Some(value)
    }

    /// Takes the next word only if it is `word`.
    pub(super) fn eat(&mut self, word: &str) -> bool {
        self.peek() == Some(word) && self.next().is_some()
    }

    /// The text before the first word that `ends` it, with its inner spaces as they are.
    pub(super) fn until(&mut self, ends: impl Fn(&str) -> bool) -> &'a str {
        let (start, mut ahead) = (*self, *self);
        while ahead.next().is_some_and(|word| !ends(word)) {
            *self = ahead;
        }
        self.since(start)
    }

    /// The text that has been read since `earlier` was copied from this.
    pub(super) fn since(self, earlier: Self) -> &'a str {
        earlier.0[..earlier.0.len() - self.0.len()].trim_ascii()
    }

    pub(super) fn rest(&mut self) -> &'a str {
        std::mem::take(&mut self.0).trim_ascii()
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let text = self.0.trim_ascii_start();
        let length = text.bytes().position(|byte| byte.is_ascii_whitespace());
        let (word, rest) = text.split_at(length.unwrap_or(text.len()));
        self.0 = rest;
        (!word.is_empty()).then_some(word)
    }
}

/// Free text with its control characters blanked, so that it cannot start a second message.
pub(super) struct OneLine<'a>(pub(super) &'a str);

impl fmt::Display for OneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pieces = self.0.split(char::is_control);
        f.write_str(pieces.next().unwrap_or_default())?;
        pieces.try_for_each(|piece| write!(f, " {piece}"))
    }
}

/// Writes ` name value`, if there is a value.
pub(super) fn field(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
}

/// Writes ` name item item…`, if there is an item.
pub(super) fn list(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    items: &[impl fmt::Display],
) -> fmt::Result {
    if !items.is_empty() {
        write!(f, " {name}")?;
    }
    items.iter().try_for_each(|item| write!(f, " {item}"))
}
