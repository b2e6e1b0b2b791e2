//! What a program prints, cut into lines within bounded memory.

use std::ops::Range;
use std::time::Instant;

use crate::Flood;

const MAX_LINE: usize = 1 << 20;
/// An answer may be this long, and grow by [`MAX_BYTES_A_SECOND`]: endless analysis stays within.
const MAX_ANSWER: u64 = 16 << 20;
const MAX_BYTES_A_SECOND: u64 = 1 << 20;
/// So much of each stream is kept for an error to show.
const TAIL: usize = 4096;

#[derive(Debug)]
pub(super) struct Output {
    stdout: Vec<u8>,
    /// Where in `stdout` the answer to the last command begins.
    answer: usize,
    /// Where the first line not yet taken begins.
    unread: usize,
    /// How far it is known to have no end.
    scanned: usize,
    answer_bytes: u64,
    asked: Instant,
    stderr: Vec<u8>,
    stderr_logged: usize,
}

impl Output {
    pub(super) fn new() -> Self {
        Self {
            stdout: Vec::new(),
            answer: 0,
            unread: 0,
            scanned: 0,
            answer_bytes: 0,
            asked: Instant::now(),
            stderr: Vec::new(),
            stderr_logged: 0,
        }
    }

    pub(super) fn push_stdout(&mut self, bytes: &[u8]) {
        if self.unread > 4 * TAIL {
            let stale = self.unread - TAIL;
            self.stdout.drain(..stale);
            self.answer = self.answer.saturating_sub(stale);
            self.unread -= stale;
            self.scanned -= stale;
        }
        self.stdout.extend_from_slice(bytes);
        self.answer_bytes += bytes.len() as u64;
    }

    pub(super) fn push_stderr(&mut self, bytes: &[u8]) {
        if self.stderr.len() > 2 * TAIL {
            self.stderr.drain(..self.stderr.len() - TAIL);
        }
        self.stderr_logged = self.stderr.len();
        self.stderr.extend_from_slice(bytes);
    }

    /// The bytes of the latest [`Self::push_stderr`], once.
    pub(super) fn take_new_stderr(&mut self) -> &[u8] {
        &self.stderr[std::mem::replace(&mut self.stderr_logged, self.stderr.len())..]
    }

    /// Ends a last line that the program left open.
    pub(super) fn finish(&mut self) {
        if self.stdout[self.unread..].last().is_some_and(|&last| last != b'\n') {
            self.stdout.push(b'\n');
        }
    }

    pub(super) fn begin_answer(&mut self, now: Instant) {
        (self.answer, self.answer_bytes, self.asked) = (self.unread, 0, now);
    }

    /// Takes the next whole line, with its line break.
    pub(super) fn take_line(&mut self) -> Option<Range<usize>> {
        let Some(length) = memchr::memchr(b'\n', &self.stdout[self.scanned..]) else {
            self.scanned = self.stdout.len();
            return None;
        };
        self.scanned += length + 1;
        Some(std::mem::replace(&mut self.unread, self.scanned)..self.scanned)
    }

    pub(super) fn bytes(&self, line: Range<usize>) -> &[u8] {
        &self.stdout[line]
    }

    pub(super) fn flood(&self, now: Instant) -> Option<Flood> {
        let allowed = MAX_ANSWER + MAX_BYTES_A_SECOND * (now - self.asked).as_secs();
        if self.scanned - self.unread > MAX_LINE {
            Some(Flood::LongLine(MAX_LINE >> 20))
        } else {
            (self.answer_bytes > allowed).then_some(Flood::LongAnswer((allowed >> 20) as usize))
        }
    }

    /// The end of the current answer, and of standard error.
    pub(super) fn tails(&self) -> (&[u8], &[u8]) {
        let answer = &self.stdout[self.answer..];
        (&answer[answer.len().saturating_sub(TAIL)..], &self.stderr)
    }
}
