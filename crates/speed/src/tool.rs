//! The outside programs that watch an engine.

use std::io;
use std::time::Instant;

use plyforge_uci::{ErrorKind, Launch, Process};

use crate::{Error, Runner};

/// A program that runs an engine in order to measure it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// Counts instructions.
    Valgrind,
    /// Samples call stacks.
    Perf,
}

impl Tool {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Valgrind => "valgrind",
            Self::Perf => "perf",
        }
    }

    pub(crate) fn package(self) -> &'static str {
        match self {
            Self::Valgrind => "valgrind",
            Self::Perf => "linux-perf",
        }
    }

    /// What to do if it is forbidden.
    pub(crate) fn permit(self) -> &'static str {
        match self {
            Self::Valgrind => "it must be executable, and allowed to map executable memory",
            Self::Perf => {
                "it must be executable, `sysctl kernel.perf_event_paranoid` must be 2 or less, \
                 and a container needs `--cap-add PERFMON`"
            }
        }
    }

    /// `runner`, under this tool. The tool is first tried on nothing, so that its failures are not
    /// taken for the engine's.
    pub(crate) fn around(self, runner: &Runner, args: &[&str]) -> Result<Runner, Error> {
        let trial = Launch::new("/bin/sh").args(["-c", ":"]).under(self.name(), args);
        let deadline = Instant::now() + runner.timeout;
        let ran =
            Process::spawn(&trial).and_then(|mut it| it.read_to_end(deadline, usize::MAX, |_| {}));
        ran.map_err(|error| self.explain(&error))?;
        Ok(Runner { launch: runner.launch.clone().under(self.name(), args), ..runner.clone() })
    }

    fn explain(self, end: &plyforge_uci::Error) -> Error {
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
