//! All that Plyforge does differently from one operating system to another.
//!
//! `unix` and `linux` each have a twin with the same items, which does what the standard library
//! allows.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod not_linux;
#[cfg(not(unix))]
mod not_unix;
#[cfg(unix)]
mod unix;

use std::io;

#[cfg(target_os = "linux")]
use linux as kernel;
use memmap2::MmapMut;
pub use memmap2::MmapRaw;
#[cfg(not(target_os = "linux"))]
use not_linux as kernel;
#[cfg(not(unix))]
use not_unix as family;
#[cfg(unix)]
use unix as family;

pub use self::family::{MERGE_OUTPUT, Pipes, copy_link, path_from};
pub use self::kernel::{CpuClock, OneCore, core_is_shared, shuffle_code};

/// The most that is read from a pipe at once.
const CHUNK: usize = 64 << 10;

/// One of a program's two outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

/// So many MiB of zeroes for a hash table. They cost nothing until they are touched.
pub fn table_memory(mib: usize) -> io::Result<MmapRaw> {
    let memory = MmapMut::map_anon(mib.checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?)?;
    kernel::ask_for_huge_pages(&memory);
    Ok(memory.into())
}
