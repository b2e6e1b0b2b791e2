//! The Plyforge chess engine as a UCI program.
//!
//! ```
//! let (replies, output) = std::io::pipe()?;
//! plyforge_engine::serve("position startpos moves e2e4\ngo perft 1\n".as_bytes(), output);
//! assert!(std::io::read_to_string(replies)?.ends_with("Nodes searched: 20\n"));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! One thread only listens (`listener`), so that `stop` and `isready` are heard at once. It hands
//! every other command, in order, to the thread that does the work (`session`).

mod bench;
mod genfens;
mod listener;
mod options;
mod output;
mod perft;
mod session;
mod think;

use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::sync::mpsc;
use std::thread;

use crate::genfens::Genfens;
use crate::listener::Listener;
use crate::output::Output;
use crate::session::Session;

const USAGE: &str = "\
Plyforge's chess engine. With no arguments it speaks UCI on standard input and output.

Usage: plyforge-engine
       plyforge-engine bench [DEPTH]
       plyforge-engine \"genfens N seed S book FILE|None\" quit

Example:
  plyforge-engine bench    search a fixed set of positions, and print `N nodes M nps`";

/// The arguments ask for nothing that the engine does.
#[derive(Debug, thiserror::Error)]
#[error("unexpected arguments {0:?}\n\n{USAGE}")]
pub struct UsageError(String);

/// The whole program, given its arguments without its own name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> Result<(), UsageError> {
    let arguments: Vec<_> = arguments.into_iter().map(|each| each.display().to_string()).collect();
    let line = arguments.join(" ");
    let stdout = io::stdout();
    match line.as_str() {
        "" => serve(io::stdin().lock(), stdout),
        "-h" | "--help" => Output::new(stdout).line(USAGE),
        "-V" | "--version" => Output::new(stdout).line(session::NAME),
        _ if matches!(bench::parse(&line), Some(Ok(_))) => serve(line.as_bytes(), stdout),
        // OpenBench gives a command in each argument.
        _ if arguments.iter().any(|each| matches!(Genfens::parse(each), Some(Ok(_)))) => {
            serve(arguments.join("\n").as_bytes(), stdout);
        }
        _ if matches!(Genfens::parse(&line), Some(Ok(_))) => serve(line.as_bytes(), stdout),
        _ => return Err(UsageError(line)),
    }
    Ok(())
}

/// Obeys the commands in `input` until it ends or says `quit`.
pub fn serve(input: impl BufRead, output: impl Write + Send + 'static) {
    let output = Output::new(output);
    let (jobs, inbox) = mpsc::channel();
    thread::scope(|scope| {
        let worker = scope.spawn(|| Session::run(&output, inbox));
        Listener::new(&output, jobs, worker.thread().clone()).listen(input);
    });
}
