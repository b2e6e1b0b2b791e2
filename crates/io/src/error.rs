use std::io;

/// Why a file could not be read. The message names the file.
///
/// When [`Input`](crate::Input) is used as a stream, this is the payload of its [`io::Error`]s.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {cause}")]
#[non_exhaustive]
pub struct Error {
    /// The file, as messages name it.
    pub name: String,
    /// What went wrong.
    pub cause: Cause,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system could not open or read it.
    #[error("{0}")]
    Io(io::Error),
    /// It is a folder.
    #[error("this is a folder; name a file in it")]
    Folder,
    /// It is not text.
    #[error("this is not text, plain or in gzip, zstd or zip; unpack any other archive first")]
    Binary,
    /// It is a zip archive that cannot be read, for this reason.
    #[error("the zip archive cannot be read ({0}); unpack it first")]
    Unsupported(&'static str),
    /// Its compressed data, in this format, is broken.
    #[error("the {0} data is damaged or cut short ({1})")]
    Damaged(&'static str, io::Error),
    /// It expands to more than this many bytes.
    #[error("the text is larger than the limit of {}", size(*.0))]
    TooLarge(u64),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

fn size(bytes: u64) -> String {
    match bytes.trailing_zeros() {
        20..64 => format!("{} MiB", bytes >> 20),
        10..20 => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}
