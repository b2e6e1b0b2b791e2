/// Why a generator cannot be checked any further.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// It cannot be asked.
    #[error(transparent)]
    Generator(#[from] plyforge_uci::perft::Error),
    /// The right answer could not be counted.
    #[error(transparent)]
    Count(#[from] plyforge_perft::Error),
}

pub(crate) type Result<T, E = RunError> = std::result::Result<T, E>;
