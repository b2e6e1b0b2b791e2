//! Turning bytes into clean text, a block at a time.

use encoding_rs::WINDOWS_1252;

use crate::{Cause, sniff};

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Ends files written under DOS.
const CONTROL_Z: u8 = 0x1a;

pub(crate) struct Decoder {
    encoding: Encoding,
    cleaner: Cleaner,
}

enum Encoding {
    /// UTF-8, with Windows-1252 wherever it is not: joined files often mix the two.
    Narrow {
        unfinished: Vec<u8>,
    },
    Wide(encoding_rs::Decoder),
}

impl Decoder {
    pub(crate) fn for_text_starting(start: &[u8]) -> Result<Self, Cause> {
        let encoding = match sniff::wide_encoding(start)? {
            Some(wide) => Encoding::Wide(wide.new_decoder_without_bom_handling()),
            None => Encoding::Narrow { unfinished: Vec::new() },
        };
        Ok(Self { encoding, cleaner: Cleaner::default() })
    }

    /// Appends the text of `block`, keeping back a character that the next block finishes.
    pub(crate) fn decode(&mut self, block: &[u8], is_last: bool, text: &mut String) {
        let mut push = |piece: &str| self.cleaner.push(piece, text);
        match &mut self.encoding {
            Encoding::Narrow { unfinished } if unfinished.is_empty() => {
                *unfinished = decode_narrow(block, is_last, push).to_vec();
            }
            Encoding::Narrow { unfinished } => {
                unfinished.extend_from_slice(block);
                *unfinished = decode_narrow(unfinished, is_last, push).to_vec();
            }
            Encoding::Wide(decoder) => {
                // Two bytes give at most three, so there is room for the whole block.
                let mut decoded = String::with_capacity(2 * block.len() + 16);
                let _ = decoder.decode_to_string(block, &mut decoded, is_last);
                push(&decoded);
            }
        }
    }

    /// Ends the last line, so that another file can follow.
    pub(crate) fn end_line(&self, text: &mut String) {
        if self.cleaner.is_inside_line {
            text.push('\n');
        }
    }
}

/// Passes the text to `push`, and returns the bytes of an unfinished last character.
fn decode_narrow(mut bytes: &[u8], is_last: bool, mut push: impl FnMut(&str)) -> &[u8] {
    loop {
        let error = match str::from_utf8(bytes) {
            Ok(text) => {
                push(text);
                return &[];
            }
            Err(error) => error,
        };
        let (valid, rest) = bytes.split_at(error.valid_up_to());
        push(str::from_utf8(valid).unwrap_or_default());
        if error.error_len().is_none() && !is_last {
            return rest;
        }
        push(&WINDOWS_1252.decode_without_bom_handling(&rest[..1]).0);
        bytes = &rest[1..];
    }
}

/// Unifies line ends, and drops what only marks the start or the end of something.
#[derive(Default)]
struct Cleaner {
    follows_return: bool,
    is_inside_line: bool,
}

impl Cleaner {
    fn push(&mut self, piece: &str, text: &mut String) {
        if memchr::memchr(BYTE_ORDER_MARK.as_bytes()[0], piece.as_bytes()).is_some() {
            piece.split(BYTE_ORDER_MARK).for_each(|part| self.push_unmarked(part, text));
        } else {
            self.push_unmarked(piece, text);
        }
    }

    fn push_unmarked(&mut self, piece: &str, text: &mut String) {
        let mut start = 0;
        for at in memchr::memchr3_iter(b'\r', 0, CONTROL_Z, piece.as_bytes()) {
            self.push_plain(&piece[start..at], text);
            if piece.as_bytes()[at] == b'\r' {
                text.push('\n');
                (self.follows_return, self.is_inside_line) = (true, false);
            }
            start = at + 1;
        }
        self.push_plain(&piece[start..], text);
    }

    fn push_plain(&mut self, piece: &str, text: &mut String) {
        if !piece.is_empty() {
            let ends_pair = self.follows_return && piece.starts_with('\n');
            text.push_str(&piece[usize::from(ends_pair)..]);
            (self.follows_return, self.is_inside_line) = (false, !piece.ends_with('\n'));
        }
    }
}
