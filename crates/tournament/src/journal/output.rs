//! The files that games are appended to, and where in them each game lies.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{JournalError, cannot_write};

/// A file for games, as PGN or EPD.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputFile {
    /// Where it is.
    pub path: PathBuf,
    /// Whether what it holds already is kept.
    pub appends: bool,
}

#[derive(Debug)]
pub(super) struct Sink {
    path: PathBuf,
    file: File,
    /// Not a pipe or a device.
    is_regular: bool,
}

/// A game's first byte, its end, and a digest of the text between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Span(pub(super) u64, pub(super) u64, u32);

impl Sink {
    pub(super) fn open(output: &OutputFile) -> Result<Self, JournalError> {
        let open = || {
            let mut file = File::options().create(true).append(true).open(&output.path)?;
            let is_regular = file.metadata()?.is_file();
            if is_regular && !output.appends {
                file.set_len(0)?;
            }
            if is_regular && File::open(&output.path).and_then(ends_mid_line).unwrap_or(false) {
                file.write_all(b"\n")?;
            }
            Ok(Self { path: output.path.clone(), file, is_regular })
        };
        open().map_err(cannot_write(&output.path))
    }

    /// Where `text` will lie if it is appended now.
    pub(super) fn span_of_next(&self, text: &str) -> Option<Span> {
        let start = self.file.metadata().ok().filter(|_| self.is_regular)?.len();
        Some(Span(start, start + text.len() as u64, digest(text.as_bytes())))
    }

    /// One write, so that matches that share a file do not interleave their games.
    pub(super) fn append(&self, text: &str, syncs: bool) -> Result<(), JournalError> {
        let sync = |()| if syncs && self.is_regular { self.file.sync_data() } else { Ok(()) };
        (&self.file).write_all(text.as_bytes()).and_then(sync).map_err(cannot_write(&self.path))
    }
}

impl Span {
    /// Whether `file` still holds the text that was written here.
    pub(super) fn is_in(self, file: &File) -> bool {
        let Self(start, end, expected) = self;
        read_at(file, start, end.saturating_sub(start)).is_ok_and(|text| digest(&text) == expected)
    }
}

/// Up to `length` bytes from `start`.
pub(super) fn read_at(mut file: &File, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn ends_mid_line(file: File) -> io::Result<bool> {
    let last = read_at(&file, file.metadata()?.len().saturating_sub(1), 1)?;
    Ok(last.iter().any(|&byte| byte != b'\n'))
}

fn digest(text: &[u8]) -> u32 {
    let digest = Sha256::digest(text);
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
