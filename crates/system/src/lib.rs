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
use std::path::PathBuf;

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

pub use self::family::{
    FileStamp, MERGE_OUTPUT, Pipes, copy_link, path_from, raise_open_file_limit,
};
pub use self::kernel::{
    CpuClock, OneCore, core_is_shared, cpu_features, cpu_name, files_in_use,
    is_illegal_instruction, resident_memory, shuffle_code,
};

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

/// A file that a running program uses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileInUse {
    /// Its name.
    pub path: PathBuf,
    /// Where to read what the program got from it.
    pub content: PathBuf,
    /// What the program does with it.
    pub usage: Usage,
}

/// What a program does with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// The file is the program.
    Executed,
    /// It is mapped or open for reading only, or named on the command line.
    Read,
    /// It is mapped or open for writing.
    Written,
}

/// So many MiB of zeroes for a hash table. They cost nothing until they are touched.
pub fn table_memory(mib: usize) -> io::Result<MmapRaw> {
    let memory = MmapMut::map_anon(mib.checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?)?;
    kernel::ask_for_huge_pages(&memory);
    Ok(memory.into())
}

/// Under a cap on memory, a default size shrinks until it leaves as much again for the rest.
pub fn within_reach(mut mib: usize) -> usize {
    while mib > 0 && table_memory(2 * mib).is_err() {
        mib /= 2;
    }
    mib
}
