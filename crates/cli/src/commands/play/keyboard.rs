//! Lines from standard input, with an eye on the clock and on Ctrl-C.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::exit::Failure;
use crate::interrupt;
use crate::report::output;

const GLANCE: Duration = Duration::from_millis(20);
const LONGEST_LINE: u64 = 4096;

pub(super) struct Keyboard(Receiver<String>);

pub(super) enum Typed {
    Line(String),
    /// The deadline came first.
    TooLate,
    /// The input has ended, or Ctrl-C was pressed.
    Left,
}

impl Keyboard {
    /// A read cannot be given a deadline, so a thread does the reading.
    pub(super) fn new() -> Self {
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || std::iter::from_fn(read_line).try_for_each(|line| sender.send(line)));
        Self(lines)
    }

    pub(super) fn ask(&self, prompt: &str, deadline: Option<Instant>) -> Result<Typed, Failure> {
        output::print(prompt)?;
        let typed = self.wait(deadline);
        // A terminal echoes what is typed, with its line end; a script's lines are shown here.
        match &typed {
            Typed::Line(_) if io::stdin().is_terminal() => {}
            Typed::Line(line) => output::line(output::safe(line))?,
            Typed::TooLate | Typed::Left => output::line("")?,
        }
        Ok(typed)
    }

    fn wait(&self, deadline: Option<Instant>) -> Typed {
        while !interrupt::requested() {
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Typed::TooLate;
            }
            match self.0.recv_timeout(GLANCE) {
                Ok(line) => return Typed::Line(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Typed::Left
    }
}

/// A line past the limit is no person's, and ends the input.
fn read_line() -> Option<String> {
    let mut bytes = Vec::new();
    let length = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()?;
    if length as u64 == LONGEST_LINE {
        output::warn(format_args!("a line of over {LONGEST_LINE} bytes ends the input"));
        return None;
    }
    let line = String::from_utf8_lossy(&bytes);
    (length > 0).then(|| line.trim_start_matches('\u{feff}').trim().to_owned())
}
