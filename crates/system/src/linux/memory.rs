//! Which pages of memory things lie in.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::path::Path;

use memmap2::{Advice, MmapMut};

/// A program's code comes first in its file. The rest may be a network that is slow to read.
const CODE_BYTES: u64 = 8 << 20;

/// Drops a program's code from the cache of files, and reads it into other pages of memory.
#[expect(unsafe_code, reason = "the standard library gives no advice about files")]
pub fn reload(program: &Path) -> io::Result<()> {
    let file = File::open(program)?;
    // Pages that have not reached the disk would stay.
    file.sync_data()?;
    // SAFETY: it touches no memory of ours.
    unsafe { libc::posix_fadvise(file.as_raw_fd(), 0, CODE_BYTES as _, libc::POSIX_FADV_DONTNEED) };
    io::copy(&mut file.take(CODE_BYTES), &mut io::sink()).map(drop)
}

/// Only a hint. Without huge pages, each probe of a table also misses in the address cache.
pub(crate) fn ask_for_huge_pages(memory: &MmapMut) {
    let _ = memory.advise(Advice::HugePage);
}
