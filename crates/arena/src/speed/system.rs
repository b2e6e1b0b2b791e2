//! What differs between operating systems.

#[cfg_attr(target_os = "linux", path = "system/linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "system/portable.rs")]
mod cpu;

use std::io;
use std::path::{Path, PathBuf};

pub(super) use self::cpu::{CpuClock, core_is_shared};

/// The words that run a command with its standard error sent to its standard output. The shell
/// reads none of the command, and holds the pipe open even if the command closes it.
pub(super) const MERGE_OUTPUT: &[&str] =
    if cfg!(unix) { &["/bin/sh", "-c", r#""$@" 2>&1; exit $?"#, "sh"] } else { &[] };

/// A path as another program printed it.
pub(super) fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// Copies a symbolic link as a link, where there are such.
pub(super) fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(from.read_link()?, to);
    #[cfg(not(unix))]
    return std::fs::copy(from, to).map(drop);
}
