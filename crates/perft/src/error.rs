use crate::{Backend, MAX_DEPTH};

/// Why a count could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This CPU, or a build by Rust 1.88, lacks the instructions of the back end that was asked for.
    #[error("this CPU cannot run the {0} back end; the fastest that it runs is {best}", best = Backend::best())]
    BackendUnavailable(Backend),
    /// The depth is above [`MAX_DEPTH`].
    #[error("depth {0} is above the limit of {MAX_DEPTH}")]
    TooDeep(u32),
    /// The count does not fit in 128 bits.
    #[error("the count does not fit in 128 bits; use a smaller depth")]
    Overflow,
    /// The table could not be allocated.
    #[error("cannot allocate a table of {mib} MiB ({cause}); ask for a smaller one")]
    Allocation {
        /// The size that was asked for.
        mib: usize,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The distinct positions do not fit in the memory allowed.
    #[error("the distinct positions at ply {ply} need more than {mib} MiB")]
    OverBudget {
        /// A ply that does not fit.
        ply: u32,
        /// The memory allowed.
        mib: usize,
    },
    /// The system refused memory that was within the budget.
    #[error("the system has no memory left for the distinct positions at ply {ply}")]
    OutOfMemory {
        /// The ply that was being made.
        ply: u32,
    },
    /// The caller asked to stop.
    #[error("the count was stopped")]
    Stopped,
}
