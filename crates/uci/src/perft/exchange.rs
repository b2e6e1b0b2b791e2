//! One question and its answer, in each protocol.

use std::fmt::Display;
use std::time::Instant;

use crate::protocol::Command;
use crate::{Error, ErrorKind, Evidence, Flood, Launch, Process, printable};
use plyforge_movegen::{Position, UciMove};

use super::dialect::Reading;
use super::tokens::{Token, tokens};
use super::{CHESS960, Generator, MAX_LINES, Running};
use crate::perft::Query;

/// A count, or what came in its place.
pub type Answer = Result<Count, Failure>;

/// What a generator counted.
#[derive(Debug, PartialEq, Eq)]
pub struct Count {
    /// The leaves in all.
    pub total: u128,
    /// Each move with its count, unless it gave only the total.
    pub moves: Option<Vec<(UciMove, u128)>>,
}

/// What a generator did in place of counting.
#[derive(Clone, Debug)]
pub struct Failure {
    /// Its sort.
    pub kind: FailureKind,
    /// A predicate, such as `exited with code 1`.
    pub what: String,
    /// What was last sent and heard.
    pub evidence: Evidence,
}

/// The ways of giving no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FailureKind {
    /// The process ended.
    Crash,
    /// No answer came.
    Hang,
    /// The answer cannot be read.
    Malformed,
}

impl Generator {
    pub(super) fn ask_engine(
        &self,
        Running { process, is_chess960 }: &mut Running,
        query: &Query,
        more: Option<UciMove>,
        deadline: Instant,
    ) -> Result<Answer, Error> {
        if *is_chess960 != query.start.is_chess960() {
            *is_chess960 = query.start.is_chess960();
            process.queue(set_option(CHESS960, *is_chess960));
        }
        // Asked first, `readyok` sweeps up what followed the last total. Asked last, it would
        // overtake a count that runs on a thread of its own.
        if self.shakes_hands() {
            process.queue(Command::IsReady);
        }
        let [position, count] = self.dialect.commands(query, more);
        process.queue(position);
        let ends_with_total = self.dialect.ends_with_total;
        if ends_with_total {
            process.send(count)?;
        } else {
            process.queue(count);
            process.send(Command::IsReady)?;
        }
        while self.shakes_hands() && !is_ready(process.read_line(deadline)?) {}

        let mut reading = Reading::new(&self.dialect, query.end());
        for _ in 0..MAX_LINES {
            let line = process.read_line(deadline)?;
            reading.take(line);
            let is_last =
                if ends_with_total { reading.has_total(query.depth) } else { is_ready(line) };
            if is_last {
                return Ok(finish(reading, process));
            }
        }
        Ok(Err(Failure::protocol(ErrorKind::Flood(Flood::Lines(MAX_LINES)), process)))
    }

    pub(super) fn script(&self, query: &Query, more: Option<UciMove>) -> Launch {
        let launch = self.launch.clone().args([query.depth.to_string(), query.fen()]);
        match self.dialect.moves(query, more) {
            moves if moves.is_empty() || self.dialect.splits_moves => launch.args(moves),
            moves => launch.args([moves.join(" ")]),
        }
    }

    pub(super) fn hear_script(
        &self,
        process: &mut Process,
        position: &Position,
        deadline: Instant,
    ) -> Result<Answer, Error> {
        let mut reading = Reading::new(&self.dialect, *position);
        process.read_to_end(deadline, MAX_LINES, |line| reading.take(line))?;
        Ok(finish(reading, process))
    }
}

pub(super) fn ask_for_line(
    process: &mut Process,
    query: &Query,
    deadline: Instant,
) -> Result<Answer, Error> {
    process.send(query.fen())?;
    let moves: Result<Vec<_>, _> = tokens(process.read_line(deadline)?, &query.start)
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
            Err(Failure::protocol(format!("prints garbage: `{word}` is not a move"), process))
        }
    })
}

pub(super) fn set_option(name: &str, value: impl Display) -> String {
    Command::set_option(name, value).to_string()
}

/// A prompt may stand before it.
pub(super) fn is_ready(line: &str) -> bool {
    line.ends_with("readyok")
}

fn finish(reading: Reading<'_>, process: &Process) -> Answer {
    reading.finish().ok_or_else(|| Failure::protocol("prints no total", process))
}

impl Failure {
    /// The failure that `error` is, unless it is not the program's doing.
    pub(super) fn of(error: Error) -> Result<Self, Error> {
        let kind = match error.kind() {
            ErrorKind::Exited(_) => FailureKind::Crash,
            ErrorKind::Timeout => FailureKind::Hang,
            ErrorKind::Flood(_) => FailureKind::Malformed,
            _ => return Err(error),
        };
        Ok(Self::new(kind, error.kind(), error.evidence().clone()))
    }

    fn protocol(what: impl Display, process: &Process) -> Self {
        Self::new(FailureKind::Malformed, what, process.evidence())
    }

    fn new(kind: FailureKind, what: impl Display, mut evidence: Evidence) -> Self {
        evidence.stdout.retain(|line| !is_ready(line));
        Self { kind, what: what.to_string(), evidence }
    }
}
