use std::io;
use std::time::Duration;

use plyforge_uci::{ErrorKind, Evidence};
use serde::Serialize;

/// Why an engine could not be measured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] plyforge_uci::Error),
    #[error(transparent)]
    Perft(plyforge_uci::perft::Error),
    #[error(transparent)]
    Revision(#[from] plyforge_revision::Error),
    #[error("the engine {0}")]
    IllegalMove(IllegalMove),
    #[error("BASE {0}, so nothing can be measured against it")]
    IllegalBase(IllegalMove),
    #[error(
        "`{engine}` did not finish `go depth {depth}` on {task} within {timeout:?}; if it obeys that \
         command, lower the depth or raise the time-out"
    )]
    Unfinished { engine: String, depth: u32, task: String, timeout: Duration },
    #[error("`{0}` counts no nodes, so it has no speed; it must print `info ... nodes N`{1}")]
    NoNodes(String, Evidence),
    #[error("`{engine}` {what}, when it was to count {task}{evidence}")]
    NoCount { engine: String, what: String, task: String, evidence: Box<Evidence> },
    #[error("`{0}` has no bench command that ends with a line such as `1234 nodes 5678 nps`{1}")]
    NoBench(String, Evidence),
    #[error(
        "no message of `{name}` or its ancestors has a line such as `Bench: 1234567`{}",
        advice.map(|advice| format!("; {advice}")).unwrap_or_default()
    )]
    NoBenchLine { name: String, advice: Option<&'static str> },
    #[error(
        "a history needs two commits that build and search{}",
        .0.as_ref().map(|fault| format!("; of the last that does not, {fault}")).unwrap_or_default()
    )]
    TooFewCommits(Option<String>),
    #[error("this needs {}, and so Linux; `compare` and `bench` can time an engine here", .0.name())]
    NeedsLinux(Tool),
    #[error("{} is not installed; on Debian, run `apt-get install {}`", .0.name(), .0.package())]
    ToolMissing(Tool),
    #[error("{} is not allowed to run here; {}{}", .0.name(), .0.permit(), .1)]
    ToolForbidden(Tool, Evidence),
    #[error("{} failed: {}", .0.name(), .1)]
    ToolFailed(Tool, String),
    #[error(
        "valgrind cannot run an instruction of `{0}`; it has no AVX-512, so count a build for \
         x86-64-v3 or older"
    )]
    UnknownInstruction(String),
    #[error(
        "{0} is stripped, so its functions have no names; profile a build that keeps its symbols \
         (no `strip` or `-s`; with Cargo, `strip = false`), or install its debug symbols"
    )]
    Stripped(String),
    #[error("cannot use a temporary folder")]
    Scratch(#[source] io::Error),
}

/// A best move that is not legal.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("answers `bestmove {best_move}` at depth {depth} in {name}, where it is not legal: {fen}")]
#[non_exhaustive]
pub struct IllegalMove {
    /// The task's name.
    pub name: String,
    /// Its position.
    pub fen: String,
    /// Its depth.
    pub depth: u32,
    /// What the engine said.
    pub best_move: String,
}

/// A program that runs an engine in order to measure it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// Counts instructions.
    Valgrind,
    /// Samples call stacks.
    Perf,
}

impl Error {
    /// What the engine's process did, if that is the cause.
    pub(crate) fn engine_fault(&self) -> Option<&ErrorKind> {
        if let Self::Engine(error) = self { Some(error.kind()) } else { None }
    }

    pub(crate) fn in_base(self) -> Self {
        if let Self::IllegalMove(fault) = self { Self::IllegalBase(fault) } else { self }
    }
}

impl From<plyforge_uci::perft::Error> for Error {
    fn from(error: plyforge_uci::perft::Error) -> Self {
        match error {
            plyforge_uci::perft::Error::Program(error) => Self::Engine(error),
            error => Self::Perft(error),
        }
    }
}

impl Tool {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Valgrind => "valgrind",
            Self::Perf => "perf",
        }
    }

    fn package(self) -> &'static str {
        match self {
            Self::Valgrind => "valgrind",
            Self::Perf => "linux-perf",
        }
    }

    /// What to do if it is forbidden.
    fn permit(self) -> &'static str {
        match self {
            Self::Valgrind => "it must be executable, and allowed to map executable memory",
            Self::Perf => {
                "it must be executable, `sysctl kernel.perf_event_paranoid` must be 2 or less, \
                 and a container needs `--cap-add PERFMON`"
            }
        }
    }

    /// Why it ended so, with no engine to blame. Only its own words tell that it was forbidden.
    pub(crate) fn explain(self, end: &plyforge_uci::Error) -> Error {
        let evidence = end.evidence();
        let said = evidence.stderr.join("\n").to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        let forbidden = Error::ToolForbidden(self, evidence.clone());
        match end.kind() {
            ErrorKind::Start(why) if why.kind() == io::ErrorKind::NotFound => {
                Error::ToolMissing(self)
            }
            ErrorKind::Start(why) if why.kind() == io::ErrorKind::PermissionDenied => forbidden,
            _ if says(&["permission", "not permitted", "paranoid"]) => forbidden,
            kind => Error::ToolFailed(self, format!("it {kind}{evidence}")),
        }
    }
}
