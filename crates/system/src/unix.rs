//! What every Unix has.

mod guardian;
mod pipes;

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

pub use self::pipes::Pipes;

/// The words that run a command with its standard error sent to its standard output. The shell
/// reads none of the command, and holds the pipe open even if the command closes it.
pub const MERGE_OUTPUT: &[&str] = &["/bin/sh", "-c", r#""$@" 2>&1; exit $?"#, "sh"];

/// A path as another program printed it.
pub fn path_from(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// Copies a symbolic link as a link.
pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    symlink(from.read_link()?, to)
}
