//! How a command ends.

/// What a command that ran to its end found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// All holds: exit 0.
    Pass,
    /// A mismatch, a fault or a regression: exit 1.
    Fail,
}

/// Why a command did not run to its end.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Bad arguments or input: exit 2.
    BadInput(anyhow::Error),
    /// An engine did not start, or a file could not be written: exit 3.
    CannotRun(anyhow::Error),
}

pub(crate) type Outcome = Result<Verdict, Failure>;

/// Says which exit code an error deserves.
pub(crate) trait Blame<T> {
    fn bad_input(self) -> Result<T, Failure>;
    fn cannot_run(self) -> Result<T, Failure>;
}

impl<T, E: Into<anyhow::Error>> Blame<T> for Result<T, E> {
    fn bad_input(self) -> Result<T, Failure> {
        self.map_err(|error| Failure::BadInput(error.into()))
    }

    fn cannot_run(self) -> Result<T, Failure> {
        self.map_err(|error| Failure::CannotRun(error.into()))
    }
}

impl From<plyforge_jobs::Error> for Failure {
    fn from(error: plyforge_jobs::Error) -> Self {
        let blame = if error.is_bad_input() { Self::BadInput } else { Self::CannotRun };
        blame(error.into())
    }
}
