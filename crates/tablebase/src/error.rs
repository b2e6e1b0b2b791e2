use std::path::PathBuf;

/// Why the tables give no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The position has castling rights, or more pieces than any of the tables.
    #[error("the position is beyond the tables")]
    Beyond,
    /// The file of this name is needed, for the position or for one after a capture or promotion.
    #[error("the table {0} is missing")]
    Missing(String),
    /// These folders hold no table.
    #[error("there is no Syzygy table (.rtbw) in {}", .0.display())]
    NoTables(PathBuf),
    /// A folder or a file cannot be read, for this reason.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, String),
    /// A file is not as it was generated.
    #[error("{} is damaged: {}; download it again", .0.display(), .1)]
    Damaged(PathBuf, &'static str),
}

impl Error {
    /// Whether the tables are sound, but do not hold the answer.
    pub fn is_gap(&self) -> bool {
        matches!(self, Self::Beyond | Self::Missing(_))
    }
}
