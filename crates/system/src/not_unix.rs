//! Where there is no shell, and a link is copied as its file.

#![expect(missing_docs, reason = "`unix` has them")]

mod pipes;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use self::pipes::Pipes;

pub const MERGE_OUTPUT: &[&str] = &[];

/// Never made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileStamp(());

impl FileStamp {
    pub fn of(_file: &fs::Metadata) -> Option<Self> {
        None
    }
}

pub fn raise_open_file_limit() {}

pub fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to).map(drop)
}
