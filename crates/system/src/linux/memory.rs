//! Which pages of memory things lie in.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;
use std::path::PathBuf;

use memmap2::MmapMut;
use rustix::fs::{Advice, fadvise};

/// A program's code comes first in its file. The rest may be a network that is slow to read.
const CODE_BYTES: u64 = 8 << 20;
const PIECE_BYTES: u64 = 32 << 10;

/// Deals out again the pages of memory in which the programs' code is cached.
///
/// Where a file lies can change its speed by 2%. Merely to drop it and read it again moves nothing,
/// since it gets back the pages that it has just freed. So all are dropped, and their pieces are
/// asked for in an order that `seed` chooses. A program that cannot be read stays where it is.
pub fn shuffle_code(programs: &[PathBuf], seed: u64) {
    let files: Vec<_> = programs.iter().flat_map(File::open).collect();
    let mut pieces = Vec::new();
    for file in &files {
        // Pages that have not reached the disk would stay.
        let _ = file.sync_data();
        let _ = fadvise(file, 0, NonZero::new(CODE_BYTES), Advice::DontNeed);
        pieces.extend((0..CODE_BYTES / PIECE_BYTES).map(|nth| (file, nth * PIECE_BYTES)));
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut pieces);
    for (file, start) in pieces {
        let _ = fadvise(file, start, NonZero::new(PIECE_BYTES), Advice::WillNeed);
    }
    // Advice does not wait for the disk, and reading does.
    for file in files {
        let _ = io::copy(&mut file.take(CODE_BYTES), &mut io::sink());
    }
}

/// Only a hint. Without huge pages, each probe of a table also misses in the address cache.
pub(crate) fn ask_for_huge_pages(memory: &MmapMut) {
    let _ = memory.advise(memmap2::Advice::HugePage);
}
