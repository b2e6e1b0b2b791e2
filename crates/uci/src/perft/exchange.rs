//! One question and its answer, in each protocol.

use std::time::{Duration, Instant};
use std::{mem, thread};

use plyforge_movegen::UciMove;

use super::answer::{Answer, Count, Failure};
use super::dialect::{Dialect, Greeting, MoveForm};
use super::layout::Reading;
use super::query::Query;
use super::tokens::{Token, is_refusal, tokens};
use crate::{Error, ErrorKind, Flood, Process, printable};

/// No answer has more lines than this.
pub(super) const MAX_LINES: usize = 10_000;
/// `setboard` need not clear an engine's record of the game, and `new` is slow. So that is sent
/// before the record would grow past this.
const PLIES_IN_GAME: usize = 200;
/// The first and the longest pause before an engine that does not flush is nudged again.
const NUDGES: [Duration; 2] = [Duration::from_micros(20), Duration::from_millis(10)];

/// A generator's process.
#[derive(Debug)]
pub(super) struct Running {
    pub(super) process: Process,
    pub(super) is_chess960: bool,
    /// The pings that it has yet to answer.
    owed_pongs: usize,
    /// The moves that it has been sent one by one since it was told of a new game.
    plies_in_game: usize,
    /// What it said against the last position or its moves.
    pub(super) complaint: Option<String>,
    /// Whether it has declared the game over, as xboard engines do.
    pub(super) has_ended_game: bool,
}

impl Running {
    pub(super) fn new(process: Process, is_chess960: bool) -> Self {
        Self {
            process,
            is_chess960,
            owed_pongs: 0,
            plies_in_game: 0,
            complaint: None,
            has_ended_game: false,
        }
    }

    /// Waits until it has read all that was sent, if a ping can tell.
    pub(super) fn catch_up(&mut self, greeting: Greeting, deadline: Instant) -> Result<(), Error> {
        let Some(ping) = greeting.ping() else { return Ok(()) };
        self.process.send(ping)?;
        for _ in 0..=mem::take(&mut self.owed_pongs) {
            while greeting.before_pong(self.process.read_line(deadline)?).is_none() {}
        }
        Ok(())
    }

    pub(super) fn ask_engine(
        &mut self,
        dialect: &Dialect,
        query: &Query,
        more: Option<UciMove>,
        deadline: Instant,
    ) -> Result<Answer, Error> {
        let Dialect { greeting, layout, needs_nudge, .. } = dialect;
        let (set_up, count) = dialect.lines(query, more);
        let may_end_game = matches!(dialect.moves, MoveForm::Lines(_)) && !query.moves.is_empty();
        self.plies_in_game += if may_end_game { query.moves.len() } else { 0 };
        if self.plies_in_game > PLIES_IN_GAME {
            greeting.new_game().iter().for_each(|line| self.process.queue(line));
            self.plies_in_game = query.moves.len();
        }
        set_up.iter().for_each(|line| self.process.queue(line));
        // Two streams keep no order between them.
        if dialect.uses_stderr {
            self.catch_up(*greeting, deadline)?;
        }
        // A ping before the count sweeps up all that is not the answer. One after it would
        // overtake a count that runs on a thread of its own, so that is sent only if it must be.
        let ping = greeting.ping();
        let last_ping = ping.filter(|_| !layout.ends_with_total || *needs_nudge);
        let first_ping = ping.filter(|_| !dialect.uses_stderr);
        first_ping.inspect(|ping| self.process.queue(ping));
        let mut pongs_before = mem::take(&mut self.owed_pongs) + usize::from(first_ping.is_some());
        match last_ping {
            Some(ping) => {
                self.process.queue(count);
                self.process.send(ping)?;
            }
            None => self.process.send(count)?,
        }

        self.complaint = None;
        let mut reading = Reading::new(layout, query.end());
        let (mut cut_off, mut pause, mut lines) = (String::new(), NUDGES[0], 0);
        while lines < MAX_LINES {
            let line = self.process.read_line(deadline)?;
            self.has_ended_game |= may_end_game && declares_result(line);
            match greeting.before_pong(line).filter(|_| ping.is_some()) {
                Some(_) if pongs_before > 0 => pongs_before -= 1,
                None if pongs_before > 0 => {
                    let complaint = is_refusal(line).then(|| printable(line));
                    self.complaint = self.complaint.take().or(complaint);
                }
                Some(beginning) if *needs_nudge && !reading.has_total(query.depth) => {
                    cut_off += beginning;
                    thread::sleep(pause);
                    pause = NUDGES[1].min(2 * pause);
                    self.process.send(ping.unwrap_or_default())?;
                }
                Some(unfinished) => {
                    reading.take(&(cut_off + unfinished));
                    return Ok(self.finish(reading));
                }
                None => {
                    reading.take(&(mem::take(&mut cut_off) + line));
                    lines += 1;
                    if layout.ends_with_total && reading.has_total(query.depth) {
                        self.owed_pongs = usize::from(last_ping.is_some());
                        return Ok(self.finish(reading));
                    }
                }
            }
        }
        Err(self.process.error(ErrorKind::Flood(Flood::Lines(MAX_LINES))))
    }

    pub(super) fn hear_script(
        &mut self,
        dialect: &Dialect,
        query: &Query,
        deadline: Instant,
    ) -> Result<Answer, Error> {
        let mut reading = Reading::new(&dialect.layout, query.end());
        self.process.read_to_end(deadline, MAX_LINES, |line| reading.take(line))?;
        Ok(self.finish(reading))
    }

    pub(super) fn ask_for_line(
        &mut self,
        query: &Query,
        deadline: Instant,
    ) -> Result<Answer, Error> {
        let query = query.set_up();
        self.process.send(query.fen())?;
        let moves: Result<Vec<_>, _> = tokens(self.process.read_line(deadline)?, &query.start)
            .into_iter()
            .map(|token| match token {
                Token::Move(mv) => Ok((mv, 1)),
                Token::Number(number) => Err(number.to_string()),
                Token::Word(word) => Err(printable(word)),
            })
            .collect();
        Ok(match moves {
            Ok(moves) => Ok(Count { total: moves.len() as u128, moves: Some(moves) }),
            Err(word) => {
                let what = format!("prints garbage: `{word}` is not a move");
                Err(Failure::malformed(what, self.process.evidence()))
            }
        })
    }

    fn finish(&self, reading: Reading<'_>) -> Answer {
        reading
            .finish()
            .ok_or_else(|| Failure::malformed("prints no total", self.process.evidence()))
    }
}

fn declares_result(line: &str) -> bool {
    line.split_ascii_whitespace().any(|word| matches!(word, "1-0" | "0-1" | "1/2-1/2"))
}
