use std::fmt;
use std::io::{self, BufRead, Read};
use std::path::Path;

use crate::decode::{self, Decoder};
use crate::unpack::{Bytes, Package, Stored};
use crate::{Cause, Error, Progress};

const BLOCK: usize = 64 << 10;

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
    name: String,
    package: Package,
    /// The file of the package that is being read.
    file: Option<(Bytes, Decoder)>,
    /// Bytes that are not yet decoded.
    block: Vec<u8>,
    text: String,
    consumed: usize,
    expanded: u64,
    limit: u64,
    finished: bool,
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
    pub fn limit(self, bytes: u64) -> Self {
        Self { limit: bytes, ..self }
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A handle that follows the reading.
    pub fn progress(&self) -> Progress {
        self.package.progress()
    }

    /// All the text that is left.
    pub fn into_text(mut self) -> Result<String, Error> {
        let mut whole = String::from_utf8_lossy(self.unread()).into_owned();
        while !self.finished {
            self.advance()?;
            whole.push_str(&self.text);
        }
        Ok(whole)
    }

    fn new(name: String, stored: Result<Stored, Cause>) -> Result<Self, Error> {
        match stored.and_then(Package::open) {
            Err(cause) => Err(Error { name, cause }),
            Ok(package) => Ok(Self {
                name,
                package,
                file: None,
                block: Vec::with_capacity(BLOCK),
                text: String::new(),
                consumed: 0,
                expanded: 0,
                limit: u64::MAX,
                finished: false,
            }),
        }
    }

    fn unread(&self) -> &[u8] {
        &self.text.as_bytes()[self.consumed..]
    }

    /// Replaces `text` with that of the next block.
    fn advance(&mut self) -> Result<(), Error> {
        self.text.clear();
        self.consumed = 0;
        self.decode_block().map_err(|cause| Error { name: self.name.clone(), cause })
    }

    fn decode_block(&mut self) -> Result<(), Cause> {
        let is_first = self.file.is_none();
        let (mut bytes, mut decoder) = match self.file.take() {
            Some(file) => file,
            None => (self.next_file()?, Decoder::default()),
        };
        let room = BLOCK - self.block.len();
        let read = bytes.by_ref().take(room as u64).read_to_end(&mut self.block);
        self.expanded += read.map_err(|error| self.package.blame(error))? as u64;
        if self.expanded > self.limit {
            return Err(Cause::TooLarge(self.limit));
        }
        if is_first && decode::is_binary(&self.block) {
            return Err(Cause::Binary);
        }
        let is_last = self.block.len() < BLOCK;
        let end = if is_last { self.block.len() } else { decode::whole_lines(&self.block) };
        decoder.decode(&self.block[..end], &mut self.text);
        self.block.drain(..end);
        if !is_last {
            self.file = Some((bytes, decoder));
        } else if self.package.has_more() {
            decoder.end_line(&mut self.text);
        } else {
            self.finished = true;
        }
        Ok(())
    }

    fn next_file(&mut self) -> Result<Bytes, Cause> {
        let bytes = self.package.next_file(self.limit)?;
        decode::without_utf16(bytes).map_err(|error| self.package.blame(error))
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.unread().is_empty() && !self.finished {
            self.advance().map_err(io::Error::other)?;
        }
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
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}
