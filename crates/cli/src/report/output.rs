//! Standard output, warnings, colour and JSON.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use console::{StyledObject, style};
use indicatif::{ProgressBar, WeakProgressBar};
use serde::Serialize;

use crate::exit::{Blame, Failure};

static SHOWN: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// Prints a command's last output. If nobody reads it, the command's verdict still stands.
pub(crate) fn report(text: impl Display) -> Result<(), Failure> {
    report_with(|stdout| write!(stdout, "{text}"))
}

/// Prints a command's one JSON document.
pub(crate) fn json(value: &impl Serialize) -> Result<(), Failure> {
    report_with(|stdout| {
        serde_json::to_writer_pretty(&mut *stdout, value)?;
        writeln!(stdout)
    })
}

fn report_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut stdout = BufWriter::new(io::stdout());
    match suspend(|| write(&mut stdout).and_then(|()| stdout.flush())) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context(CANNOT_WRITE).cannot_run(),
    }
}

/// Prints while the work goes on. If nobody reads it, the program ends quietly.
pub(crate) fn print(text: impl Display) -> Result<(), Failure> {
    suspend(|| write_all(UntilClosed, text)).context(CANNOT_WRITE).cannot_run()
}

/// As [`print()`], for what may not be text.
pub(crate) fn print_bytes(bytes: &[u8]) -> Result<(), Failure> {
    let write = || UntilClosed.write_all(bytes).and_then(|()| UntilClosed.flush());
    suspend(write).context(CANNOT_WRITE).cannot_run()
}

/// As [`print()`], and ends the line.
pub(crate) fn line(text: impl Display) -> Result<(), Failure> {
    print(format_args!("{text}\n"))
}

/// Prints a warning on standard error.
pub(crate) fn warn(message: impl Display) {
    to_stderr(style("warning").yellow(), message);
}

/// Prints a remark that is no part of the result on standard error.
pub(crate) fn note(message: impl Display) {
    to_stderr(style("note").cyan(), message);
}

/// Prints a faint line, such as a timing, on standard error.
pub(crate) fn aside(text: impl Display) {
    let _ = write_all(io::stderr().lock(), format_args!("{}\n", dim(text).for_stderr()));
}

/// Prints why the command failed on standard error.
pub(crate) fn error(message: impl Display) {
    to_stderr(style("error").red(), message);
}

/// Outside text, with whatever a terminal would obey spelt out as an escape.
pub(crate) fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_command(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

/// Outside text as one word of a command that the reader may paste into a shell.
pub(crate) fn quote(word: &str) -> String {
    plyforge_system::quote_word(&safe(word)).into_owned()
}

/// Outside text as the lines of an indented paragraph.
pub(crate) fn wrapped(text: &str) -> Vec<String> {
    const WIDTH: usize = 78;
    let mut lines: Vec<String> = Vec::new();
    for word in safe(text).split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

pub(crate) fn good<T>(text: T) -> StyledObject<T> {
    style(text).green()
}

pub(crate) fn bad<T>(text: T) -> StyledObject<T> {
    style(text).red().bold()
}

pub(crate) fn caution<T>(text: T) -> StyledObject<T> {
    style(text).yellow()
}

pub(crate) fn bold<T>(text: T) -> StyledObject<T> {
    style(text).bold()
}

pub(crate) fn dim<T>(text: T) -> StyledObject<T> {
    style(text).dim()
}

const CANNOT_WRITE: &str = "cannot write to standard output";

/// What a shell reports for a program that a closed pipe ended. Work cut short must not pass.
const CLOSED_PIPE_STATUS: i32 = 141;

/// Standard output, ending the program when its reader has gone.
struct UntilClosed;

impl Write for UntilClosed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).inspect_err(exit_if_closed)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().inspect_err(exit_if_closed)
    }
}

fn exit_if_closed(error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        std::process::exit(CLOSED_PIPE_STATUS);
    }
}

fn write_all(mut sink: impl Write, text: impl Display) -> io::Result<()> {
    sink.write_all(text.to_string().as_bytes())?;
    sink.flush()
}

fn to_stderr(label: StyledObject<&str>, message: impl Display) {
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(safe).collect();
    let text = format!("{}: {}\n", label.bold().for_stderr(), lines.join("\n"));
    // There is nowhere left to report that standard error is gone.
    let _ = suspend(|| write_all(io::stderr().lock(), text));
}

/// Control characters, and those that reorder the text around them.
fn is_command(character: char) -> bool {
    character.is_control() && character != '\t'
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Keeps all that is printed clear of this bar, for as long as it lives.
pub(super) fn print_round(bar: &ProgressBar) {
    *SHOWN.lock().unwrap_or_else(PoisonError::into_inner) = Some(bar.downgrade());
}

/// Lifts the bar off the screen, if there is one, while `print` runs.
fn suspend<T>(print: impl FnOnce() -> T) -> T {
    let shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner).clone();
    match shown.and_then(|bar| bar.upgrade()) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_commands_are_spelt_out() {
        assert_eq!(safe("a\x1b[2J\r\n\u{202e}é♞"), r"a\u{1b}[2J\r\n\u{202e}é♞");
    }
}
