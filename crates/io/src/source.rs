//! Undoing compression.

use std::io::{BufRead, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;

use crate::Cause;
use crate::zip::Archive;

pub(crate) type Stored = Box<dyn BufRead + Send>;

/// The expanded bytes of one file or, in an archive, of one file after another.
pub(crate) enum Source {
    Plain(Stored),
    Compressed(&'static str, Box<dyn Read + Send>),
    Zip(Box<Archive>),
}

impl Source {
    pub(crate) fn new(mut reader: impl Read + Send + 'static) -> Result<Self, Cause> {
        let mut magic = Vec::new();
        reader.by_ref().take(4).read_to_end(&mut magic)?;
        let stored = Cursor::new(magic.clone()).chain(reader);
        let stored = Box::new(BufReader::with_capacity(32 << 10, stored));
        Ok(match magic[..] {
            [0x1f, 0x8b, ..] => Self::Compressed("gzip", Box::new(MultiGzDecoder::new(stored))),
            // The second is a skippable frame, with which parallel compressors begin.
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                Self::Compressed("zstd", Box::new(zstd::Decoder::with_buffer(stored)?))
            }
            [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6] => Self::Zip(Box::new(Archive::open(stored)?)),
            _ => Self::Plain(stored),
        })
    }

    /// Replaces `block` with the next `size` bytes, or fewer where the current file ends.
    pub(crate) fn read_block(&mut self, block: &mut Vec<u8>, size: usize) -> Result<(), Cause> {
        block.clear();
        let mut fill = |reader: &mut dyn Read| reader.take(size as u64).read_to_end(block);
        match self {
            Self::Plain(reader) => fill(reader)?,
            Self::Compressed(format, reader) => {
                fill(reader).map_err(|error| Cause::Damaged(format, error))?
            }
            Self::Zip(archive) => fill(archive).map_err(|error| Cause::Damaged("zip", error))?,
        };
        Ok(())
    }

    /// Moves on to the next file, and says whether there is one.
    pub(crate) fn next_file(&mut self) -> Result<bool, Cause> {
        match self {
            Self::Zip(archive) => archive.next_file(),
            _ => Ok(false),
        }
    }
}
