//! A file in blocks of whole lines, which threads can load at once.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use plyforge_system::{read_at, read_into};

use crate::decode::{self, Loaded};
use crate::unpack::{Bytes, Package};
use crate::{Cause, Error};

/// A block stays in a core's cache from being read to being parsed.
const BLOCK: usize = 256 << 10;

/// The end of a block's last line is looked for in its last so many bytes.
const WINDOW: usize = 4 << 10;

/// The blocks of an [`Input`](crate::Input), in order. An error is the last item.
pub struct Blocks {
    pub(crate) name: Arc<str>,
    pub(crate) package: Package,
    pub(crate) limit: u64,
    /// The file of the package that is being read.
    file: Option<Source>,
    expanded: u64,
    has_failed: bool,
}

/// Some lines of a file. Those of a plain one are still on the disk.
#[derive(Debug)]
pub struct Block {
    name: Arc<str>,
    place: Place,
    starts_file: bool,
}

enum Source {
    /// With the offset of the next block.
    Plain(Arc<File>, u64),
    /// With what has been read of the next block.
    Stream(Bytes, Vec<u8>),
}

#[derive(Debug)]
enum Place {
    Disk { file: Arc<File>, offset: u64, length: usize },
    Memory(Vec<u8>),
}

impl Blocks {
    pub(crate) fn new(name: Arc<str>, package: Package) -> Self {
        Self { name, package, limit: u64::MAX, file: None, expanded: 0, has_failed: false }
    }

    fn next_block(&mut self) -> Result<Block, Cause> {
        let starts_file = self.file.is_none();
        let (place, rest) = match self.file.take().map_or_else(|| self.next_file(), Ok)? {
            Source::Plain(file, offset) => self.on_disk(file, offset)?,
            Source::Stream(bytes, begun) => self.in_memory(bytes, begun)?,
        };
        if self.expanded > self.limit {
            return Err(Cause::TooLarge(self.limit));
        }
        self.file = rest;
        Ok(Block { name: Arc::clone(&self.name), place, starts_file })
    }

    fn next_file(&mut self) -> Result<Source, Cause> {
        let bytes = self.package.next_file(self.limit)?;
        let (bytes, is_utf16) =
            decode::without_utf16(bytes).map_err(|it| self.package.blame(it))?;
        Ok(match self.package.plain_file().filter(|_| !is_utf16) {
            Some(file) => Source::Plain(file, 0),
            None => Source::Stream(bytes, Vec::new()),
        })
    }

    fn on_disk(&mut self, file: Arc<File>, offset: u64) -> Result<(Place, Option<Source>), Cause> {
        let window = read_at(&file, offset + (BLOCK - WINDOW) as u64, WINDOW as u64)?;
        let length = end_in(&window);
        let rest = length.map(|length| Source::Plain(Arc::clone(&file), offset + length as u64));
        // Its size was held to the limit when it was opened, but it may be growing.
        self.expanded += length.unwrap_or(0) as u64;
        let length = length.unwrap_or(BLOCK);
        self.package.progress().advance(length);
        Ok((Place::Disk { file, offset, length }, rest))
    }

    fn in_memory(
        &mut self,
        mut bytes: Bytes,
        mut block: Vec<u8>,
    ) -> Result<(Place, Option<Source>), Cause> {
        let room = BLOCK - block.len();
        block.reserve_exact(room);
        let read = bytes.by_ref().take(room as u64).read_to_end(&mut block);
        self.expanded += read.map_err(|error| self.package.blame(error))? as u64;
        let length = block.get(BLOCK - WINDOW..).and_then(end_in);
        let rest = length.map(|length| Source::Stream(bytes, block.split_off(length)));
        Ok((Place::Memory(block), rest))
    }
}

impl Iterator for Blocks {
    type Item = Result<Block, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed || self.file.is_none() && !self.package.has_more() {
            return None;
        }
        let block = self.next_block();
        self.has_failed = block.is_err();
        Some(block.map_err(|cause| Error { name: self.name.to_string(), cause }))
    }
}

impl std::fmt::Debug for Blocks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Blocks").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Block {
    /// Reads it, and decodes it unless that depends on the blocks before it. `spare` is the memory
    /// of an earlier one, if there is any: new memory costs as much as the reading.
    pub fn load(self, mut spare: Vec<u8>) -> Result<Loaded, Error> {
        let fail = |cause| Error { name: self.name.to_string(), cause };
        let bytes = match self.place {
            Place::Memory(bytes) => bytes,
            Place::Disk { file, offset, length } => {
                let read = read_into(&mut spare, &file, offset, length as u64);
                read.map(|()| spare).map_err(|error| fail(error.into()))?
            }
        };
        if self.starts_file && decode::is_binary(&bytes) {
            return Err(fail(Cause::Binary));
        }
        Ok(Loaded::new(bytes, self.starts_file))
    }
}

/// The length of the block that has this window, unless the file ends within it.
fn end_in(window: &[u8]) -> Option<usize> {
    (window.len() == WINDOW).then(|| BLOCK - WINDOW + decode::whole_lines(window))
}
