//! Reading a zip archive from front to back, so that it may come down a pipe. Zip libraries seek
//! to the directory at its end.

use std::io::{self, ErrorKind, Read};

use flate2::Crc;
use flate2::bufread::DeflateDecoder;

use crate::Cause;
use crate::source::Stored;

const FILE_HEADER: [u8; 4] = *b"PK\x03\x04";
const DESCRIPTOR: [u8; 4] = *b"PK\x07\x08";
const ZIP64_FIELD: u64 = 1;
/// A file that is passed over must still be expanded to find its end.
const MAX_SKIPPED_BYTES: u64 = 64 << 20;

/// Reads as the current file of the archive.
pub(crate) struct Archive {
    deflate: DeflateDecoder<Stored>,
    entry: Entry,
    crc: Crc,
    skipped_bytes: u64,
}

#[derive(Default)]
struct Entry {
    name: String,
    /// The bytes left, if the file is stored without compression.
    uncompressed: Option<u64>,
    /// `None` if it follows the data, in a descriptor.
    crc: Option<u32>,
    zip64: bool,
}

impl Archive {
    pub(crate) fn open(stored: Stored) -> Result<Self, Cause> {
        let deflate = DeflateDecoder::new(stored);
        let mut archive =
            Self { deflate, entry: Entry::default(), crc: Crc::new(), skipped_bytes: 0 };
        if !archive.find_content()? {
            return Err(Cause::Unsupported("a zip archive with no data file in it"));
        }
        Ok(archive)
    }

    /// Verifies the file that has been read to its end, and moves to the next if there is one.
    pub(crate) fn next_file(&mut self) -> Result<bool, Cause> {
        self.verify().map_err(damaged)?;
        self.find_content()
    }

    fn find_content(&mut self) -> Result<bool, Cause> {
        while let Some(entry) = Entry::read(self.deflate.get_mut())? {
            self.entry = entry;
            self.crc.reset();
            let stored = std::mem::replace(self.deflate.get_mut(), Box::new(io::empty()));
            self.deflate.reset(stored);
            if self.entry.is_content() {
                return Ok(true);
            }
            let allowance = MAX_SKIPPED_BYTES - self.skipped_bytes;
            let skipped = io::copy(&mut self.take(allowance), &mut io::sink()).map_err(damaged)?;
            self.skipped_bytes += skipped;
            if skipped == allowance {
                return Err(Cause::TooLarge(MAX_SKIPPED_BYTES));
            }
            self.verify().map_err(damaged)?;
        }
        Ok(false)
    }

    fn verify(&mut self) -> io::Result<()> {
        let stored = self.deflate.get_mut();
        let expected = match self.entry.crc {
            Some(crc) => crc,
            None => {
                let first = bytes(stored)?;
                let crc = if first == DESCRIPTOR { bytes(stored)? } else { first };
                let _sizes: [u8; 8] = bytes(stored)?;
                if self.entry.zip64 || self.deflate.total_out() >= u32::MAX.into() {
                    let _wider_sizes: [u8; 8] = bytes(self.deflate.get_mut())?;
                }
                u32::from_le_bytes(crc)
            }
        };
        if self.crc.sum() != expected {
            return Err(io::Error::other(format!("{:?} fails its checksum", self.entry.name)));
        }
        Ok(())
    }
}

impl Read for Archive {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &mut self.entry.uncompressed {
            None => self.deflate.read(buffer)?,
            Some(left) => {
                let count = self.deflate.get_mut().take(*left).read(buffer)?;
                *left -= count as u64;
                count
            }
        };
        self.crc.update(&buffer[..count]);
        Ok(count)
    }
}

impl Entry {
    /// Reads a file's header, or gives `None` at the directory that ends the archive.
    fn read(stored: &mut Stored) -> Result<Option<Self>, Cause> {
        match bytes(stored).map_err(damaged)? {
            FILE_HEADER => {}
            [b'P', b'K', ..] => return Ok(None),
            _ => return Err(damaged(ErrorKind::InvalidData.into())),
        }
        let header: [u8; 26] = bytes(stored).map_err(damaged)?;
        let field = |at: usize, width: usize| little_endian(&header[at..at + width]);
        let (flags, method, crc, size) = (field(2, 2), field(4, 2), field(10, 4), field(18, 4));
        let mut tail = vec![0; (field(22, 2) + field(24, 2)) as usize];
        stored.read_exact(&mut tail).map_err(damaged)?;
        let (name, extra) = tail.split_at(field(22, 2) as usize);
        let zip64_size = zip64_size(extra);

        let (encrypted, has_descriptor) = (flags & 1 != 0, flags & 8 != 0);
        let uncompressed = match method {
            _ if encrypted => return Err(Cause::Unsupported("an encrypted zip archive")),
            0 => Some(zip64_size.unwrap_or(size)),
            8 => None,
            _ => return Err(Cause::Unsupported("a zip archive that does not use Deflate")),
        };
        Ok(Some(Self {
            name: String::from_utf8_lossy(name).into_owned(),
            uncompressed,
            crc: (!has_descriptor).then_some(crc as u32),
            zip64: zip64_size.is_some(),
        }))
    }

    /// Whether it is not a folder, a hidden file or the archive's paperwork.
    fn is_content(&self) -> bool {
        let name = self.name.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
        let is_paperwork = [".", "readme", "license", "licence", "copying", "thumbs.db"]
            .iter()
            .any(|start| name.starts_with(start));
        !name.is_empty() && !is_paperwork
    }
}

fn zip64_size(mut extra: &[u8]) -> Option<u64> {
    loop {
        let (head, rest) = extra.split_at_checked(4)?;
        let (body, rest) = rest.split_at_checked(little_endian(&head[2..]) as usize)?;
        if little_endian(&head[..2]) == ZIP64_FIELD {
            return body.get(..8).map(little_endian);
        }
        extra = rest;
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn bytes<const N: usize>(stored: &mut Stored) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stored.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn damaged(error: io::Error) -> Cause {
    Cause::Damaged("zip", error)
}
