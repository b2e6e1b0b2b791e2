/// Why a generator cannot be checked, or checked any further.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The program did not start, has gone, floods its output, or was interrupted.
    #[error(transparent)]
    Program(#[from] plyforge_uci::Error),
    /// It runs, but gives no answer that can be read.
    #[error("`{program}` {problem}{evidence}\n  {advice}")]
    Unusable {
        /// Its command line.
        program: String,
        /// What is wrong with it.
        problem: String,
        /// What it was asked and what it printed, each line after a line break.
        evidence: String,
        /// The way out.
        advice: &'static str,
    },
    /// The right answer could not be counted.
    #[error(transparent)]
    Count(#[from] plyforge_perft::Error),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;
