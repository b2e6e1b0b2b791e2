//! Trying one perft command on an engine.

use std::time::{Duration, Instant};

use crate::protocol::Command;
use crate::{Error, Evidence, Process};
use plyforge_movegen::Position;

use crate::perft::dialect::{Dialect, SAMPLE_DEPTH, with_depth};
use crate::perft::exchange::is_ready;
use crate::perft::{Failure, MAX_LINES, Overrides};
use crate::perft::{FailureKind, Query};

const REFUSALS: [&str; 9] = [
    "unknown",
    "unrecogni",
    "unsupported",
    "invalid",
    "illegal",
    "error",
    "not ",
    "no such",
    "usage",
];

#[derive(Debug)]
pub(super) struct Trial<'a> {
    pub(super) command: &'a str,
    pub(super) outcome: Outcome,
    pub(super) dialect: Option<Dialect>,
    /// The engine, if it counted and is ready for more.
    pub(super) process: Option<Process>,
    pub(super) time: Duration,
    /// Whether it may still have been counting when the wait ended.
    pub(super) is_cut_short: bool,
    evidence: Evidence,
}

/// From the least telling to the most.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    /// It printed nothing, and is ready for more.
    Silent,
    Refuses,
    Searches,
    /// It printed no count, and does not answer `isready`.
    Busy,
    Garbles,
    Ends(String),
    Floods,
    Counts,
}

/// What an engine has printed since the command.
struct Listener<'a> {
    process: Process,
    given: &'a Overrides,
    lines: Vec<String>,
    is_ready: bool,
}

impl<'a> Trial<'a> {
    pub(super) fn run(
        process: Process,
        command: &'a str,
        given: &Overrides,
        wait: Duration,
    ) -> Result<Self, Error> {
        let mut listener = Listener { process, given, lines: Vec::new(), is_ready: false };
        let (began, asked) = (Instant::now(), with_depth(command, SAMPLE_DEPTH));
        let failure = listener.ask(&asked, wait).err().map(Failure::of).transpose()?;
        let time = began.elapsed();
        let dialect = listener.dialect().filter(|dialect| {
            (dialect.is_certain || !listener.is_searching() && failure.is_none())
                && (dialect.ends_with_total || listener.is_ready)
        });
        let outcome = match failure {
            _ if listener.lines.len() >= MAX_LINES => Outcome::Floods,
            Some(Failure { kind: FailureKind::Malformed, .. }) => Outcome::Floods,
            Some(Failure { kind: FailureKind::Crash, what, .. }) => Outcome::Ends(what),
            _ if dialect.is_some() => Outcome::Counts,
            _ => listener.excuse(command),
        };
        let is_cut_short = match outcome {
            Outcome::Counts => dialect.as_ref().is_some_and(|dialect| dialect.may_be_partial),
            Outcome::Refuses | Outcome::Busy | Outcome::Garbles => !listener.is_ready,
            _ => false,
        };
        let Listener { mut process, lines, .. } = listener;
        let mut evidence = process.evidence();
        let shown = lines.iter().filter(|line| !line.is_empty()).take(5);
        (evidence.command, evidence.stdout) =
            (asked, shown.map(|line| crate::printable(line)).collect());
        if outcome == Outcome::Searches {
            process.send(Command::Stop)?;
        }
        let (dialect, process) = dialect
            .filter(|_| outcome == Outcome::Counts)
            .map(|dialect| (dialect, process))
            .unzip();
        Ok(Self { command, outcome, dialect, process, time, is_cut_short, evidence })
    }
}

/// What is wrong with an engine on which no command worked, and what each did.
pub(super) fn complaint(trials: &[Trial<'_>]) -> (String, String) {
    let problem = match trials.iter().map(|trial| &trial.outcome).max() {
        Some(Outcome::Floods) => "floods its output".to_owned(),
        Some(Outcome::Ends(how)) => format!("{how} when it was asked to count"),
        Some(Outcome::Garbles) => "prints garbage: no count can be read from it".to_owned(),
        Some(Outcome::Busy) => "has no perft command, or none that answers in time".to_owned(),
        _ => "has no perft command".to_owned(),
    };
    let mut details = String::new();
    for Trial { outcome, evidence, .. } in trials {
        let what = match outcome {
            Outcome::Silent => "is ignored",
            Outcome::Refuses => "is refused",
            Outcome::Searches => "starts a search",
            Outcome::Busy => "gets no answer",
            Outcome::Ends(_) => "ends it",
            Outcome::Floods => "starts a flood",
            Outcome::Garbles | Outcome::Counts => "gives no count",
        };
        details += &format!("\n  `{}` {what}", evidence.command);
        for line in evidence.stdout.iter().chain(&evidence.stderr) {
            details += &format!("\n    | {line}");
        }
    }
    (problem, details)
}

impl Listener<'_> {
    fn ask(&mut self, command: &str, wait: Duration) -> Result<(), Error> {
        let deadline = Instant::now() + wait;
        self.process.queue(format_args!("position fen {}", Query::new(Position::START, 1).fen()));
        self.process.send(command)?;
        // `readyok` could cut into a line of the count, so the count gets a head start.
        self.listen(deadline - wait / 2, Self::has_heard_enough)?;
        if self.given.no_handshake {
            return self.listen(deadline, Self::has_heard_enough);
        }
        if !self.is_searching() || self.has_total() {
            self.process.send(Command::IsReady)?;
            let grace = if self.has_total() {
                self.process.launch().time_allowed()
            } else {
                Duration::ZERO
            };
            self.listen(deadline + grace, |listener| {
                listener.is_ready && listener.has_heard_enough()
            })?;
        }
        Ok(())
    }

    fn listen(&mut self, deadline: Instant, is_done: fn(&Self) -> bool) -> Result<(), Error> {
        // A long answer is looked over ever more rarely, or a flood would take quadratic time.
        let is_due = |lines: usize| lines < 100 || lines.is_power_of_two();
        while self.lines.len() < MAX_LINES && !(is_due(self.lines.len()) && is_done(self)) {
            match self.process.read_line(deadline) {
                Ok(line) if is_ready(line) => self.is_ready = true,
                Ok(line) => self.lines.push(line.chars().take(500).collect()),
                Err(error) if matches!(error.kind(), crate::ErrorKind::Timeout) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn dialect(&self) -> Option<Dialect> {
        let before_search = self.lines.iter().take_while(|line| !is_from_search(line)).count();
        Dialect::learn(&self.lines[..before_search], self.given.total_label.as_deref())
    }

    fn has_total(&self) -> bool {
        self.dialect().is_some_and(|dialect| dialect.is_certain)
    }

    fn has_heard_enough(&self) -> bool {
        self.has_total() || self.is_searching() || self.is_refusing()
    }

    fn is_searching(&self) -> bool {
        self.lines.iter().any(|line| is_from_search(line))
    }

    fn is_refusing(&self) -> bool {
        let refuses = |line: String| REFUSALS.iter().any(|word| line.contains(word));
        self.is_ready && self.lines.iter().map(|line| line.to_lowercase()).any(refuses)
    }

    fn excuse(&self, command: &str) -> Outcome {
        let is_chatter = |line: &String| line.is_empty() || line.starts_with("info");
        if self.is_searching() {
            Outcome::Searches
        } else if self.is_refusing() || self.lines.iter().any(|line| line.contains(command)) {
            Outcome::Refuses
        } else if !self.lines.iter().all(is_chatter) {
            Outcome::Garbles
        } else if self.is_ready {
            Outcome::Silent
        } else {
            Outcome::Busy
        }
    }
}

fn is_from_search(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace();
    match words.next() {
        Some("info") => words.any(|word| matches!(word, "score" | "pv" | "currmove")),
        first => first == Some("bestmove"),
    }
}
