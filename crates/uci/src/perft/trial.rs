//! Trying one perft command on an engine, to see what comes of it.

use std::time::{Duration, Instant};

use plyforge_movegen::Position;

use super::answer::{Failure, FailureKind};
use super::dialect::Dialect;
use super::exchange::MAX_LINES;
use super::layout::{Layout, SAMPLE_DEPTH};
use super::pace::TIMEOUTS_TO_START;
use super::query::Query;
use super::tokens::is_refusal;
use crate::process::after;
use crate::{Error, Process, printable};

/// The pause between pings while no count has come.
const PAUSE: Duration = Duration::from_millis(20);
const LINES_SHOWN: usize = 5;

#[derive(Debug)]
pub(super) struct Trial {
    pub(super) outcome: Outcome,
    /// The layout of its count, if it gave one.
    pub(super) layout: Option<Layout>,
    /// Whether the count came before any ping asked for it.
    pub(super) came_unasked: bool,
    /// Whether it may still have been counting when the wait ended.
    pub(super) is_cut_short: bool,
    /// Whether the sample's total stands on its standard error.
    pub(super) is_on_stderr: bool,
    pub(super) time: Duration,
    /// The command, what came of it and the engine's own words, each line after a line break.
    pub(super) account: String,
}

/// From the least telling to the most.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    /// It printed nothing, and is ready for more.
    Silent,
    Refuses,
    Searches,
    /// It printed no count, and answers no ping.
    Busy,
    Garbles,
    Ends(String),
    Floods,
    Counts,
}

/// What an engine has printed since the command.
struct Listener<'a> {
    process: &'a mut Process,
    dialect: &'a Dialect,
    total_label: Option<&'a str>,
    timeout: Duration,
    lines: Vec<String>,
    is_ready: bool,
    came_unasked: bool,
}

impl Trial {
    /// Asks for the sample, and gives it `wait` to come. What is sure to come gets the `timeout`.
    pub(super) fn run(
        process: &mut Process,
        dialect: &Dialect,
        total_label: Option<&str>,
        wait: Duration,
        timeout: Duration,
    ) -> Result<Self, Error> {
        let (set_up, command) = dialect.lines(&Query::new(Position::START, SAMPLE_DEPTH), None);
        let (lines, is_ready, came_unasked) = (Vec::new(), false, false);
        let mut listener =
            Listener { process, dialect, total_label, timeout, lines, is_ready, came_unasked };
        let mut began = Instant::now();
        let heard = listener.set_up(&set_up).and_then(|()| {
            began = Instant::now();
            listener.ask(&command, wait)
        });
        let (time, failure) = (began.elapsed(), heard.err().map(Failure::of).transpose()?);
        let layout = listener.layout().filter(|layout| {
            (layout.is_certain || !listener.is_searching() && failure.is_none())
                && (layout.ends_with_total || listener.is_ready)
        });
        let outcome = match failure {
            _ if listener.lines.len() >= MAX_LINES => Outcome::Floods,
            Some(Failure { kind: FailureKind::Malformed, .. }) => Outcome::Floods,
            Some(Failure { kind: FailureKind::Crash, what, .. }) => Outcome::Ends(what),
            _ if layout.is_some() => Outcome::Counts,
            _ => listener.excuse(&command),
        };
        let is_cut_short = match outcome {
            Outcome::Counts => layout.as_ref().is_some_and(|layout| layout.may_be_partial),
            Outcome::Refuses | Outcome::Busy | Outcome::Garbles => !listener.is_ready,
            _ => false,
        };
        Ok(Self {
            account: listener.account(&command, &outcome),
            layout: layout.filter(|_| outcome == Outcome::Counts),
            came_unasked: listener.came_unasked,
            is_on_stderr: Layout::learn(&listener.process.evidence().stderr, total_label)
                .is_some_and(|layout| layout.is_certain),
            outcome,
            is_cut_short,
            time,
        })
    }
}

impl Listener<'_> {
    /// Sends the position and, where a ping can tell, passes over all that it says to that.
    fn set_up(&mut self, lines: &[String]) -> Result<(), Error> {
        lines.iter().for_each(|line| self.process.queue(line));
        if let Some(ping) = self.dialect.greeting.ping() {
            self.process.send(ping)?;
            self.listen(
                after(Instant::now(), self.timeout.saturating_mul(TIMEOUTS_TO_START)),
                |listener| listener.is_ready,
            )?;
            self.lines.clear();
            self.is_ready = false;
        }
        Ok(())
    }

    fn ask(&mut self, command: &str, wait: Duration) -> Result<(), Error> {
        let began = Instant::now();
        let deadline = after(began, wait);
        self.process.send(command)?;
        let Some(ping) = self.dialect.greeting.ping() else {
            self.came_unasked = true;
            return self.listen(deadline, Self::has_heard_enough);
        };
        // A pong could cut into a line of the count, so the count gets a head start.
        let head_start = after(Instant::now(), wait.min(8 * PAUSE));
        self.listen(head_start, Self::has_heard_enough)?;
        self.came_unasked = self.layout().is_some_and(|layout| layout.ends_with_total);
        while !self.is_searching() || self.has_total() {
            self.is_ready = false;
            self.process.send(ping)?;
            // One that answers no ping is at work, perhaps on compiling itself.
            let at_work = deadline.max(after(began, self.timeout));
            self.listen(at_work, |it| it.is_ready || it.is_searching() && !it.has_total())?;
            if self.has_total() {
                let patiently =
                    after(Instant::now(), self.timeout.saturating_mul(TIMEOUTS_TO_START));
                return self.listen(patiently, |listener| listener.is_ready);
            }
            if self.has_heard_enough() || Instant::now() + 2 * PAUSE > deadline {
                break;
            }
            self.listen(Instant::now() + PAUSE, Self::has_heard_enough)?;
        }
        Ok(())
    }

    fn listen(&mut self, deadline: Instant, is_done: fn(&Self) -> bool) -> Result<(), Error> {
        // A long answer is looked over ever more rarely, or a flood would take quadratic time.
        let mut is_due = true;
        while self.lines.len() < MAX_LINES && !(is_due && is_done(self)) {
            let line = match self.process.read_line(deadline) {
                Err(error) if error.is_timeout() => break,
                line => line?,
            };
            let is_pong = self.dialect.greeting.before_pong(line).is_some();
            if is_pong {
                self.is_ready = true;
            } else {
                self.lines.push(line.chars().take(500).collect());
            }
            is_due = is_pong || self.lines.len() < 200 || self.lines.len().is_power_of_two();
        }
        Ok(())
    }

    fn layout(&self) -> Option<Layout> {
        let before_search = self.lines.iter().take_while(|line| !is_from_search(line)).count();
        Layout::learn(&self.lines[..before_search], self.total_label)
    }

    fn has_total(&self) -> bool {
        self.layout().is_some_and(|layout| layout.is_certain)
    }

    fn has_heard_enough(&self) -> bool {
        self.has_total() || self.is_searching() || self.is_ready && self.is_refusing()
    }

    fn is_searching(&self) -> bool {
        self.lines.iter().any(|line| is_from_search(line))
    }

    fn is_refusing(&self) -> bool {
        self.lines.iter().any(|line| is_refusal(line))
    }

    fn excuse(&self, command: &str) -> Outcome {
        let is_chatter = |line: &String| {
            line.is_empty() || ["info", "#", "feature"].iter().any(|it| line.starts_with(it))
        };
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

    fn account(&self, command: &str, outcome: &Outcome) -> String {
        let what = match outcome {
            Outcome::Silent => "is ignored",
            Outcome::Refuses => "is refused",
            Outcome::Searches => "starts a search",
            Outcome::Busy => "gets no answer",
            Outcome::Ends(_) => "ends it",
            Outcome::Floods => "starts a flood",
            Outcome::Garbles | Outcome::Counts => "gives no count",
        };
        let is_telling = |line: &&String| match outcome {
            Outcome::Refuses => is_refusal(line) || line.contains(command),
            _ => !line.is_empty(),
        };
        let stdout = self.lines.iter().filter(is_telling).take(LINES_SHOWN);
        let words = stdout.map(|line| printable(line)).chain(self.process.evidence().stderr);
        let words: String = words.map(|line| format!("\n    | {line}")).collect();
        format!("\n  `{}` {what}{words}", printable(command))
    }
}

fn is_from_search(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace();
    match words.next() {
        Some("info") => words.any(|word| matches!(word, "score" | "pv" | "currmove")),
        first => first == Some("bestmove"),
    }
}
