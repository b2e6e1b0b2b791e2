//! The inner loop of reading: plain moves, their numbers and their comments.
//!
//! It takes only what the lexer would read in the same way, and stops at anything else.

use std::ops::Range;

use memchr::memchr2;
use plyforge_movegen::{Color, Step};

use super::Visitor;
use super::lexer::LOOKAHEAD;
use super::movetext::Place;
use crate::san::split_plain;

/// Room for a run of moves. They are all scanned before any is played, since the CPU predicts the
/// regular branches of the text only while those of the game are not mixed in.
#[derive(Default)]
pub(super) struct Run(Vec<Scanned>);

struct Scanned {
    step: Step,
    offset: usize,
    /// The text of the comment after it, if there is one.
    comment: Option<Range<usize>>,
}

const LONGEST_RUN: usize = 128;

/// Fewer moves do not repay what it costs to catch up after them.
const SHORTEST_BULK: usize = 4;

impl Run {
    /// Reads on from `at`. Returns where it stopped, which is between two tokens.
    ///
    /// `numbering` is how far the text's move numbers run ahead of the positions'.
    #[inline(never)]
    pub(super) fn skim<V: Visitor>(
        &mut self,
        text: &str,
        mut at: usize,
        line: &mut Place,
        numbering: u32,
        visitor: &mut V,
    ) -> usize {
        loop {
            let number = u64::from(line.position.fullmove_number().wrapping_add(numbering));
            let is_black = line.position.side_to_move() == Color::Black;
            at = self.scan(text, at, 2 * number + u64::from(is_black));
            let unseen = if V::NEEDS_MOVES { 0 } else { self.play_unseen(line) };
            for scanned in &self.0[unseen..] {
                let Some(mv) = line.position.find_step(scanned.step) else { return scanned.offset };
                line.play(mv, visitor);
                if V::NEEDS_MOVES
                    && let Some(comment) = scanned.comment.clone()
                {
                    visitor.comment(&text[comment]);
                }
            }
            if self.0.len() < LONGEST_RUN {
                return at;
            }
        }
    }

    /// Plays a long run in bulk, less its last move, which a variation may replace.
    fn play_unseen(&self, line: &mut Place) -> usize {
        let [most @ .., _] = &self.0[..] else { return 0 };
        if most.len() < SHORTEST_BULK {
            return 0;
        }
        let played = line.position.play_steps(most.iter().map(|scanned| scanned.step));
        line.plies += played as u64;
        played
    }

    /// Scans moves from `at`, and returns where it stopped. The first is number `ply / 2`.
    fn scan(&mut self, text: &str, at: usize, ply: u64) -> usize {
        let offset = |rest: &[u8]| text.len() - rest.len();
        let mut rest = &text.as_bytes()[at..];
        self.0.clear();
        self.0.reserve(LONGEST_RUN);
        for ply in ply..ply + LONGEST_RUN as u64 {
            rest = after_gaps(rest);
            rest = after_number(rest, (ply / 2) as u32).map_or(rest, after_gaps);
            let Some((step, after)) = split_plain(rest) else { break };
            let (start, mut comment) = (offset(rest), None);
            rest = after;
            if let [b'{', inside @ ..] = rest
                && let Some(after) = after_comment(inside)
            {
                (comment, rest) = (Some(offset(inside)..offset(after) - 1), after);
            }
            self.0.push(Scanned { step, offset: start, comment });
        }
        offset(rest)
    }
}

#[inline(always)]
fn after_gaps(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\n', rest @ ..] = text {
        text = rest;
    }
    text
}

/// What follows `12.` or `12...`, if the number is the one `due`. A `1.` may start another game.
#[inline(always)]
fn after_number(mut text: &[u8], due: u32) -> Option<&[u8]> {
    let mut number = 0_u32;
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        (number, text) = (number.wrapping_mul(10).wrapping_add((digit - b'0').into()), rest);
    }
    match text {
        _ if number != due || number == 0 => None,
        [b'.', b'.', b'.', rest @ ..] => Some(rest),
        [b'.', rest @ ..] if number > 1 => Some(rest),
        _ => None,
    }
}

/// What follows the comment's closing brace, if the comment is surely closed.
#[inline(always)]
fn after_comment(text: &[u8]) -> Option<&[u8]> {
    let length = memchr2(b'}', b'{', text)?;
    text[length..].strip_prefix(b"}").filter(|_| length < LOOKAHEAD)
}
