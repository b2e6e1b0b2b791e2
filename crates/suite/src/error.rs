use std::fmt;

/// Why suites could not be read, or cannot be run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be opened, or is not text.
    #[error(transparent)]
    Input(#[from] plyforge_io::Error),
    /// A line is wrong.
    #[error("{0}")]
    Invalid(Remark),
    /// This file or folder holds no case.
    #[error("{0}: there is no case in it; a case is a line such as `FEN ;D1 20 ;D2 400`")]
    NoCase(String),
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

/// Something said of one line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// The file, as messages name it.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.message)
    }
}

/// A token in quotes, cut short if it is long.
pub(crate) fn quoted(token: &str) -> String {
    match token.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &token[..end]),
        None => format!("{token:?}"),
    }
}
