//! The inner loop of reading: plain moves, their numbers and their comments.
//!
//! It takes only what the lexer would read in the same way, and stops at anything else.

use memchr::memchr2;

use super::Visitor;
use super::movetext::Place;
use crate::san::plain_move;
use crate::window::{Window, find_near};

/// Reads on from `at`. Returns where it stopped, which is between two tokens.
///
/// `numbering` is how far the text's move numbers run ahead of the positions'.
#[inline(never)]
pub(super) fn skim(
    text: &str,
    mut at: usize,
    line: &mut Place,
    numbering: u32,
    visitor: &mut impl Visitor,
) -> usize {
    let bytes = text.as_bytes();
    while let Some(window) = Window::at(bytes, at) {
        match window.byte(0) {
            b'A'..=b'z' => {
                let length = window.word_length();
                let Some(mv) = plain_move(&line.position, window, length) else { break };
                if !is_gap(window.byte(length)) {
                    break;
                }
                line.play(mv, visitor);
                at += length + 1;
            }
            b'1'..=b'9' => {
                let due = line.position.fullmove_number().wrapping_add(numbering);
                let Some(length) = number_length(window, due) else { break };
                at += length + usize::from(is_gap(window.byte(length)));
            }
            b'{' => {
                let near = find_near(bytes, at, [b'}', b'\n']);
                let end = near.or_else(|| Some(at + memchr2(b'}', b'\n', &bytes[at..])?));
                let Some(end) = end.filter(|&end| bytes[end] == b'}') else { break };
                visitor.comment(&text[at + 1..end]);
                at = end + 1 + usize::from(bytes.get(end + 1).is_some_and(|&byte| is_gap(byte)));
            }
            b' ' | b'\n' => at += 1,
            _ => break,
        }
    }
    at
}

#[inline(always)]
fn is_gap(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\n')
}

/// The length of `12.` or `12...`, if the number is the one `due`. A `1.` may start another game.
#[inline(always)]
fn number_length(window: Window, due: u32) -> Option<usize> {
    let (mut length, mut number) = (0, 0);
    while length < 4 && window.byte(length).is_ascii_digit() {
        number = number * 10 + u32::from(window.byte(length) - b'0');
        length += 1;
    }
    let digits = length;
    while length < 7 && window.byte(length) == b'.' {
        length += 1;
    }
    (number == due && number > 1 && length > digits).then_some(length)
}
