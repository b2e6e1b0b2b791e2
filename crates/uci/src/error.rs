use std::fmt;
use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use crate::Change;

/// What went wrong with a program, and the last that was heard from it.
///
/// As text it is the [summary](Self::summary), then the evidence on further lines.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    program: String,
    kind: ErrorKind,
    evidence: Evidence,
}

/// The end of an exchange, with control characters escaped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evidence {
    /// The last line that was sent.
    pub command: String,
    /// The last lines that the program has printed since.
    pub stdout: Vec<String>,
    /// The last lines of its standard error.
    pub stderr: Vec<String>,
}

/// The ways in which running a program fails.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The command line is empty, or its quotes do not match.
    #[error("is not a command: {0}")]
    Command(&'static str),
    /// Its name means one file here, and another on the `PATH`.
    #[error("could be {} or {}; say which, by its path", .0.display(), .1.display())]
    Ambiguous(PathBuf, PathBuf),
    /// It is not what its [identity](crate::Launch::identity) says.
    #[error("is not the engine that it was: {0}")]
    Changed(Change),
    /// The program could not be started.
    #[error("did not start: {0}")]
    Start(io::Error),
    /// It has ended; without a status, it closed its output and had to be killed.
    #[error("{}", ending(*.0))]
    Exited(Option<ExitStatus>),
    /// It is still running, but has not answered, or has stopped reading.
    #[error("did not answer in time")]
    Timeout,
    /// Its search outlasted [`Patience::Within`](crate::Patience::Within).
    #[error("had not answered after {stopped_at:.0?}, and {}", lateness(*.elapsed, *.has_answered))]
    Overdue {
        /// When it was told to stop, since the `go`.
        stopped_at: Duration,
        /// When it answered, or was given up.
        elapsed: Duration,
        /// If so, it is fit to search again.
        has_answered: bool,
    },
    /// Its `bestmove` cannot be played.
    #[error("gave `{answer}` as its best move, which is not legal in {fen}")]
    IllegalMove {
        /// The move as it was sent.
        answer: String,
        /// The position.
        fen: String,
        /// The time that the search took.
        elapsed: Duration,
    },
    /// It printed an endless line, or far more than any answer takes.
    #[error("floods its output: {0}")]
    Flood(Flood),
    /// [`Launch::stop_when`](crate::Launch::stop_when) ended the wait.
    #[error("was interrupted")]
    Interrupted,
    /// The engine has no such option, or the value does not suit it.
    #[error("{0}")]
    BadOption(String),
    /// The log could not be written.
    #[error("could not be logged to {}: {}", .0.display(), .1)]
    Log(PathBuf, io::Error),
    /// The pipes to the program failed.
    #[error("could not be reached: {0}")]
    Io(io::Error),
}

/// The limit that a program's output has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flood {
    /// One line is longer than this many MiB.
    #[error("a line is past the limit of {0} MiB")]
    LongLine(usize),
    /// One answer is longer than this many MiB.
    #[error("an answer is past the limit of {0} MiB")]
    LongAnswer(usize),
    /// One answer has more lines than this.
    #[error("an answer is past the limit of {0} lines")]
    Lines(usize),
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// What was last sent and heard.
    pub fn evidence(&self) -> &Evidence {
        &self.0.evidence
    }

    /// The program and what it did, on one line.
    pub fn summary(&self) -> String {
        format!("`{}` {}", printable(&self.0.program), self.0.kind)
    }

    /// Whether the program is still running, and has only not answered yet.
    pub fn is_timeout(&self) -> bool {
        matches!(self.kind(), ErrorKind::Timeout)
    }

    /// Whether the user asked for what cannot be, rather than the program failing.
    pub fn is_bad_input(&self) -> bool {
        use ErrorKind::{Ambiguous, BadOption, Changed, Command};
        matches!(self.kind(), Command(_) | Ambiguous(..) | Changed(_) | BadOption(_))
    }

    pub(crate) fn is_good_exit(&self) -> bool {
        matches!(self.kind(), ErrorKind::Exited(Some(status)) if status.success())
    }

    pub(crate) fn new(program: impl fmt::Display, kind: ErrorKind, evidence: Evidence) -> Self {
        Self(Box::new(Details { program: program.to_string(), kind, evidence }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.summary(), self.0.evidence)
    }
}

impl std::error::Error for Error {}

impl Evidence {
    pub(crate) fn new(command: &[u8], stdout: &[u8], stderr: &[u8]) -> Self {
        let command = last_lines(command).pop().unwrap_or_default();
        Self { command, stdout: last_lines(stdout), stderr: last_lines(stderr) }
    }
}

/// Each part begins with a line break, so that the whole can follow a sentence.
impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.command.is_empty() {
            write!(f, "\n  last command: {}", self.command)?;
        }
        for (heading, lines) in [("it printed", &self.stdout), ("on standard error", &self.stderr)]
        {
            if !lines.is_empty() {
                write!(f, "\n  {heading}:")?;
            }
            lines.iter().try_for_each(|line| write!(f, "\n    | {line}"))?;
        }
        Ok(())
    }
}

/// A program's text made safe for a terminal, and cut to a readable length.
pub fn printable(text: &str) -> String {
    const MAX_CHARS: usize = 200;
    let mut safe = String::new();
    for (index, letter) in text.chars().enumerate() {
        match letter {
            _ if index == MAX_CHARS => return safe + "...",
            '\t' => safe.push(' '),
            _ if letter.is_control() => safe.extend(letter.escape_default()),
            _ => safe.push(letter),
        }
    }
    safe
}

fn last_lines(bytes: &[u8]) -> Vec<String> {
    const MAX_LINES: usize = 10;
    let text = String::from_utf8_lossy(bytes);
    let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let mut last: Vec<_> = lines.rev().take(MAX_LINES).map(printable).collect();
    last.reverse();
    last
}

fn lateness(elapsed: Duration, has_answered: bool) -> String {
    let outcome = if has_answered { "answered" } else { "had still not answered" };
    format!("when told to stop {outcome} after {elapsed:.0?}")
}

fn ending(status: Option<ExitStatus>) -> String {
    match status.map(|status| (status, status.code())) {
        Some((_, Some(code))) => format!("exited with code {code}"),
        Some((status, None)) => format!("crashed ({status})"),
        None => "closed its output".to_owned(),
    }
}
