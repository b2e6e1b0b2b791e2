use std::fmt;
use std::io::{self, BufRead, Read};
use std::path::Path;

use crate::unpack::{Package, Stored};
use crate::{Blocks, Cause, Decoder, Error, Progress};

/// The whole text of a file, unless it expands to more than `limit` bytes.
pub fn read_text(path: impl AsRef<Path>, limit: u64) -> Result<String, Error> {
    Input::open(path)?.limit(limit).into_text()
}

/// What messages call the file at `path`.
pub fn display_name(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    if is_standard_input(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// A file as a stream of clean UTF-8, in constant memory.
///
/// The files of a zip archive follow one another, less its notes and licences.
///
/// ```
/// use std::io::BufRead;
///
/// let utf16: &[u8] = b"\xff\xfee\x004\x00\r\x00e\x005\x00";
/// let input = plyforge_io::Input::from_reader("moves.txt", utf16)?;
/// assert_eq!(input.lines().collect::<Result<Vec<_>, _>>()?, ["e4", "e5"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Input {
    blocks: Blocks,
    decoder: Decoder,
    /// That of the latest block.
    text: String,
    consumed: usize,
}

impl Input {
    /// Opens the file at `path`, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = display_name(path);
        if is_standard_input(path) {
            return Self::from_reader(name, io::stdin());
        }
        Self::new(name, Stored::open(path))
    }

    /// Reads from anything. Errors call it `name`.
    pub fn from_reader(
        name: impl Into<String>,
        reader: impl Read + Send + 'static,
    ) -> Result<Self, Error> {
        Self::new(name.into(), Ok(Stored::Stream(Box::new(reader))))
    }

    /// Makes reading fail once the file has expanded to more than `bytes`.
    #[must_use]
    pub fn limit(mut self, bytes: u64) -> Self {
        self.blocks.limit = bytes;
        self
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.blocks.name
    }

    /// A handle that follows the reading.
    pub fn progress(&self) -> Progress {
        self.blocks.package.progress()
    }

    /// All the text that is left.
    pub fn into_text(mut self) -> Result<String, Error> {
        let mut whole = String::from_utf8_lossy(self.unread()).into_owned();
        while self.advance()? {
            whole.push_str(&self.text);
        }
        Ok(whole)
    }

    /// The blocks that have not been begun. Each is to be [loaded](crate::Block::load), on any
    /// thread, and then given to one [`Decoder`], in order.
    pub fn into_blocks(self) -> Blocks {
        self.blocks
    }

    fn new(name: String, stored: Result<Stored, Cause>) -> Result<Self, Error> {
        match stored.and_then(Package::open) {
            Err(cause) => Err(Error { name, cause }),
            Ok(package) => Ok(Self {
                blocks: Blocks::new(name.into(), package),
                decoder: Decoder::default(),
                text: String::new(),
                consumed: 0,
            }),
        }
    }

    fn unread(&self) -> &[u8] {
        &self.text.as_bytes()[self.consumed..]
    }

    /// Replaces `text` with that of the next block, if there is one.
    fn advance(&mut self) -> Result<bool, Error> {
        let Some(block) = self.blocks.next() else { return Ok(false) };
        self.consumed = 0;
        let spare = std::mem::take(&mut self.text).into_bytes();
        self.text = self.decoder.decode(block?.load(spare)?).text;
        Ok(true)
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.unread().is_empty() && self.advance().map_err(io::Error::other)? {}
        Ok(self.unread())
    }

    fn consume(&mut self, count: usize) {
        self.consumed += count.min(self.unread().len());
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name()).finish_non_exhaustive()
    }
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}
