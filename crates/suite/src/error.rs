use plyforge_notation::BadLines;

/// Why suites could not be read, or cannot be run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be opened, or is not text.
    #[error(transparent)]
    Input(#[from] plyforge_io::Error),
    /// Lines of a file are wrong.
    #[error(transparent)]
    Invalid(#[from] BadLines),
    /// More than one file is wrong.
    #[error("{}", .0.iter().map(Self::to_string).collect::<Vec<_>>().join("\n"))]
    Several(Vec<Self>),
    /// This file or folder holds no case.
    #[error("{0}: there is no case in it; a case is a line such as `FEN ;D1 20 ;D2 400`")]
    NoCase(String),
    /// Cases cannot be added to this file without loss.
    #[error("{0}: cases can be added only to a YAML suite that reads with no warning")]
    CannotMerge(String),
    /// A folder could not be listed.
    #[error("{folder}: {cause}")]
    Folder {
        /// Its path.
        folder: String,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The selection names a tag that nothing has.
    #[error("no suite or tag is called {tag:?}; there are {}", known.join(", "))]
    UnknownTag {
        /// The tag that was asked for.
        tag: String,
        /// The names of the suites, and their tags.
        known: Vec<String>,
    },
    /// The selection leaves none of this many counts.
    #[error("every count ({0}) would be skipped, so nothing is checked; loosen the limits or tags")]
    AllSkipped(usize),
}
