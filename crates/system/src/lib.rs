//! All that Plyforge does differently from one operating system to another.
//!
//! `unix` and `windows` have the same items. So have `linux` and `not_linux`, which does without.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod not_linux;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
use linux as kernel;
use memmap2::MmapMut;
pub use memmap2::MmapRaw;
#[cfg(not(target_os = "linux"))]
use not_linux as kernel;
#[cfg(unix)]
use unix as family;
#[cfg(windows)]
use windows as family;

pub use self::family::{
    FileStamp, Pipes, command_in, copy_link, flock, path_from, quote_word, raise_open_file_limit,
    split_words,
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

/// What [`flock`] does. A lock binds only those who ask for it, and ends with its process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flock {
    /// Takes the only lock, or fails with [`io::ErrorKind::WouldBlock`].
    TryExclusive,
    /// Takes one of many, or fails likewise.
    TryShared,
    /// Waits for the only lock.
    Exclusive,
    /// Waits for one of many.
    Shared,
    /// Gives ours back.
    Unlock,
}

/// `length` bytes from `offset` on, or as many as the file has. Any number of threads may call it.
pub fn read_at(file: &File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read_into(&mut bytes, file, offset, length).map(|()| bytes)
}

/// As [`read_at`], over what `bytes` holds, so that its memory need not be cleared.
pub fn read_into(bytes: &mut Vec<u8>, file: &File, offset: u64, length: u64) -> io::Result<()> {
    let (mut filled, length) = (0, length.try_into().unwrap_or(usize::MAX));
    while filled < length {
        bytes.resize(length.min(filled + (1 << 20)), 0);
        match family::read_once(file, &mut bytes[filled..], offset + filled as u64) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    bytes.truncate(filled);
    Ok(())
}

/// The words of a command, unless a quote is not closed. The path of a file is taken whole, spaces
/// and all.
pub fn command_words(command: &str) -> Option<Vec<String>> {
    let is_file = |suffix: &str| Path::new(&format!("{command}{suffix}")).is_file();
    if is_file("") || is_file(EXE_SUFFIX) {
        Some(vec![command.to_owned()])
    } else {
        split_words(command)
    }
}

/// How many threads can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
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
