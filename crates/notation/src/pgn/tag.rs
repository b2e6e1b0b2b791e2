//! The text of one tag.

use std::borrow::Cow;

use memchr::{memchr, memchr3};

use crate::text::unescape;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tag<'a> {
    pub(super) name: &'a str,
    /// The value as it is written, which may hold escapes unless it `is_plain`.
    pub(super) written: &'a str,
    is_plain: bool,
}

impl<'a> Tag<'a> {
    /// The tag at the start of `text`, which is its `[`, and the text after it.
    pub(super) fn split(text: &'a str) -> Option<(Self, &'a str)> {
        let text = text[1..].trim_ascii_start();
        let (name, rest) = text.split_at(name_length(text.as_bytes())?);
        let (written, rest) = quoted_value(rest).or_else(|| misquoted_value(rest))?;
        Some((Self { name, written, is_plain: false }, rest))
    }

    /// The tag at `at` and its end, if it is `[Name "value"]` to the letter, with no escapes.
    #[inline(always)]
    pub(super) fn tidy(text: &'a str, at: usize) -> Option<(Self, usize)> {
        let bytes = text.as_bytes();
        let gap = at + 1 + name_length(bytes.get(at..)?.strip_prefix(b"[")?)?;
        let (start, value) = (gap + 2, bytes[gap..].strip_prefix(b" \"")?);
        let end = start + memchr3(b'"', b'\\', b'\n', value)?;
        bytes[end..].strip_prefix(b"\"]")?;
        let (name, written) = (text.get(at + 1..gap)?, text.get(start..end)?);
        Some((Self { name, written, is_plain: true }, end + 2))
    }

    #[inline]
    pub(super) fn value(self) -> Cow<'a, str> {
        if self.is_plain { self.written.into() } else { unescape(self.written).into() }
    }
}

/// Whether a tag's name may hold this character.
pub(super) fn is_name_letter(letter: char) -> bool {
    !letter.is_ascii() || NAME_BYTES[letter as usize]
}

/// The text up to the end of its first line.
pub(super) fn first_line(text: &str) -> &str {
    &text[..memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

#[inline(always)]
fn name_length(text: &[u8]) -> Option<usize> {
    text.iter().position(|&byte| !NAME_BYTES[usize::from(byte)]).filter(|&length| length > 0)
}

const NAME_BYTES: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric()
            || matches!(byte, b'_' | b'+' | b'#' | b'=' | b':' | b'-' | b'.' | b'/');
        byte += 1;
    }
    table
};

/// Many programs escape nothing, so a value ends only at a quote that a bracket follows: the
/// first that is not escaped or, as in `"C:\"]`, the last of the line.
fn quoted_value(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let inside = text.strip_prefix(['"', '“', '„'])?;
    let is_typeset = !text.starts_with('"');
    let (mut found, mut is_escaped) = (None, false);
    for (at, letter) in inside.char_indices().take_while(|&(_, letter)| letter != '\n') {
        if (letter == '"' || is_typeset && matches!(letter, '”' | '“'))
            && let Some(rest) = inside[at + letter.len_utf8()..].trim_start().strip_prefix(']')
        {
            found = Some((&inside[..at], rest));
            if !is_escaped {
                break;
            }
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    found
}

/// A value that has lost one of its quotes or its bracket, or whose quotes do not match, ends with
/// its line.
#[cold]
fn misquoted_value(text: &str) -> Option<(&str, &str)> {
    const QUOTES: [char; 4] = ['"', '“', '”', '„'];
    let (line, rest) = text.split_at(first_line(text).len());
    let (inside, has_bracket) = without(line.trim(), |text| text.strip_suffix(']'));
    let (inside, is_opened) = without(inside.trim_end(), |text| text.strip_prefix(QUOTES));
    let (value, is_closed) = without(inside, |text| text.strip_suffix(QUOTES));
    let marks = [has_bracket, is_opened, is_closed].into_iter().filter(|&is_there| is_there);
    (marks.count() >= 2).then_some((value, rest))
}

fn without<'a>(text: &'a str, strip: impl Fn(&'a str) -> Option<&'a str>) -> (&'a str, bool) {
    strip(text).map_or((text, false), |text| (text, true))
}
