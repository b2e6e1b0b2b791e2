//! Undoing compression.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::mem;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use flate2::read::MultiGzDecoder;
use self_cell::{MutBorrow, self_cell};
use zip::ZipArchive;
use zip::read::ZipFile;
use zip::result::ZipError;

use crate::Cause;

pub(crate) type Bytes = Box<dyn Read + Send>;

/// Whether a file of this name, in a folder or an archive, is hidden, or is a note or a licence.
pub fn is_paperwork(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let starts = [".", "readme", "license", "licence", "copying", "thumbs.db"];
    name.ends_with(".md") || starts.iter().any(|start| name.starts_with(start))
}

/// How much of a file has been read, in stored (compressed) bytes. Any thread may look.
#[derive(Clone, Debug)]
pub struct Progress {
    done: Arc<AtomicU64>,
    total: Option<u64>,
}

impl Progress {
    /// The bytes read so far.
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed).min(self.total.unwrap_or(u64::MAX))
    }

    /// The size of the file; a pipe has none.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    pub(crate) fn advance(&self, bytes: usize) {
        self.done.fetch_add(bytes as u64, Relaxed);
    }

    fn watch<R>(&self, reader: R) -> Watched<R> {
        Watched { reader, done: Arc::clone(&self.done) }
    }
}

/// Bytes as the user keeps them.
pub(crate) enum Stored {
    File(Arc<File>),
    Stream(Bytes),
}

impl Stored {
    pub(crate) fn open(path: &Path) -> Result<Self, Cause> {
        match path.metadata()? {
            metadata if metadata.is_dir() => Err(Cause::Folder),
            metadata if metadata.is_file() => Ok(Self::File(File::open(path)?.into())),
            _ => Ok(Self::Stream(Box::new(File::open(path)?))),
        }
    }
}

/// One file, plain or compressed, or the data files of an archive.
pub(crate) struct Package {
    progress: Progress,
    /// The name of its compression.
    format: Option<&'static str>,
    /// Unless it is a stream.
    file: Option<Arc<File>>,
    rest: Rest,
}

/// What is still to be opened.
enum Rest {
    Single(Bytes),
    Zip(Stored),
    Members(Archive, VecDeque<usize>),
    Nothing,
}

type Archive = ZipArchive<Watched<Arc<File>>>;
type Member<'a> = ZipFile<'a, Watched<Arc<File>>>;

self_cell! {
    /// A file of an archive, with the handle that it borrows.
    struct OpenMember {
        owner: MutBorrow<Archive>,
        #[not_covariant]
        dependent: Member,
    }
}

impl Package {
    pub(crate) fn open(stored: Stored) -> Result<Self, Cause> {
        let (file, bytes): (_, Bytes) = match stored {
            Stored::File(file) => (Some(Arc::clone(&file)), Box::new(file)),
            Stored::Stream(bytes) => (None, bytes),
        };
        let total = file.as_ref().map(|file| file.metadata()).transpose()?.map(|it| it.len());
        let progress = Progress { done: Arc::default(), total };
        let (mut bytes, mut magic) = (progress.watch(bytes), Vec::new());
        bytes.by_ref().take(4).read_to_end(&mut magic)?;
        let bytes = Box::new(Cursor::new(magic.clone()).chain(bytes));
        let (format, rest) = match magic[..] {
            [0x1f, 0x8b, ..] => (Some("gzip"), Rest::Single(Box::new(MultiGzDecoder::new(bytes)))),
            // The second is a skippable frame, with which parallel compressors begin.
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                (Some("zstd"), Rest::Single(Box::new(zstd::Decoder::new(bytes)?)))
            }
            [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6] => {
                (Some("zip"), Rest::Zip(file.clone().map_or(Stored::Stream(bytes), Stored::File)))
            }
            _ => (None, Rest::Single(bytes)),
        };
        Ok(Self { progress, format, file, rest })
    }

    pub(crate) fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Its file, if any part of that can be read apart from the rest.
    pub(crate) fn plain_file(&self) -> Option<Arc<File>> {
        self.file.clone().filter(|_| self.format.is_none())
    }

    pub(crate) fn has_more(&self) -> bool {
        !matches!(self.rest, Rest::Nothing)
    }

    /// The expanded bytes of the next file. What is plainly larger than `limit` is refused unread.
    pub(crate) fn next_file(&mut self, limit: u64) -> Result<Bytes, Cause> {
        let size = self.progress.total.filter(|_| self.format.is_none());
        let (archive, mut members) = match mem::replace(&mut self.rest, Rest::Nothing) {
            Rest::Single(_) if size > Some(limit) => return Err(Cause::TooLarge(limit)),
            Rest::Single(bytes) => return Ok(bytes),
            Rest::Zip(stored) => self.list(stored, limit)?,
            Rest::Members(archive, members) => (archive, members),
            Rest::Nothing => return Ok(Box::new(io::empty())),
        };
        let index = members.pop_front().ok_or(Cause::Unsupported("it holds no data file"))?;
        let owner = MutBorrow::new(archive.clone());
        let member = OpenMember::try_new(owner, |archive| archive.borrow_mut().by_index(index))?;
        if !members.is_empty() {
            self.rest = Rest::Members(archive, members);
        }
        Ok(Box::new(member))
    }

    /// What an error in reading its bytes means.
    pub(crate) fn blame(&self, error: io::Error) -> Cause {
        match self.format {
            Some(format) => Cause::Damaged(format, error),
            None => Cause::Io(error),
        }
    }

    /// An archive's directory is at its end, so one from a pipe goes to a temporary file first.
    fn list(&self, stored: Stored, limit: u64) -> Result<(Archive, VecDeque<usize>), Cause> {
        let file = match stored {
            Stored::File(file) => file,
            Stored::Stream(bytes) => {
                let mut file = tempfile::tempfile()?;
                if io::copy(&mut bytes.take(limit.saturating_add(1)), &mut file)? > limit {
                    return Err(Cause::TooLarge(limit));
                }
                file.into()
            }
        };
        let archive = ZipArchive::new(self.progress.watch(file))?;
        let is_data = |&index: &usize| {
            let path = archive.name_for_index(index).unwrap_or_default();
            path.rsplit(['/', '\\']).next().is_some_and(|it| !it.is_empty() && !is_paperwork(it))
        };
        let members = (0..archive.len()).filter(is_data).collect();
        Ok((archive, members))
    }
}

impl From<ZipError> for Cause {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(reason) => Self::Unsupported(reason),
            ZipError::CompressionMethodNotSupported(_) => Self::Unsupported("it is not Deflate"),
            error => Self::Damaged("zip", error.into()),
        }
    }
}

impl Read for OpenMember {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, member| member.read(buffer))
    }
}

#[derive(Clone)]
struct Watched<R> {
    reader: R,
    done: Arc<AtomicU64>,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.done.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

impl<R: Seek> Seek for Watched<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}
