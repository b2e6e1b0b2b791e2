//! Keeping a tune on disk, so that it can be resumed after any interruption.
//!
//! The first line holds the [`Setup`], and each further one a pair of games. Values are not stored:
//! they follow from the games.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use plyforge_io::{Draft, FileKind};
use plyforge_system::{Flock, flock};
use plyforge_tournament::GameSummary;
use serde::Deserialize;
use serde_json::json;

use crate::{Error, Setup};

/// A tune's file, locked for as long as this value lives.
#[derive(Debug)]
pub(crate) struct Journal {
    pub(crate) path: PathBuf,
    file: File,
    /// Where the next line is read or written.
    length: u64,
    synced: Instant,
}

pub(crate) const KIND: FileKind = FileKind::new("a saved tune", |head| head.starts_with(OPENING));
const OPENING: &str = "{\"format\":\"plyforge-tune\",";
const VERSION: u64 = 1;
const MAX_LINE_BYTES: u64 = 16 << 20;
/// A write survives the end of our process. Waiting for the disk is for a power cut.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

impl Journal {
    /// The first of `tune.jsonl`, `tune-2.jsonl` and so on that is free.
    pub(crate) fn free_name() -> PathBuf {
        let names = (2_u64..).map(|number| format!("tune-{number}.jsonl"));
        let mut names = ["tune.jsonl".into()].into_iter().chain(names).map(PathBuf::from);
        names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
    }

    /// A new journal. It never takes the place of a file.
    pub(crate) fn create(path: &Path, setup: &Setup) -> Result<Self, Error> {
        let create = || {
            let setup = serde_json::to_string(setup)?;
            let line = format!("{OPENING}\"version\":{VERSION},\"setup\":{setup}}}\n");
            let draft = Draft::of(path)?;
            // Some network file systems have no locks.
            let _ = flock(draft.file(), Flock::TryExclusive);
            draft.file().write_all(line.as_bytes())?;
            draft.file().sync_all()?;
            Ok(Self::new(path, draft.add()?, line.len()))
        };
        create().map_err(|error| Error::Write(path.to_owned(), error))
    }

    /// Locks a journal and reads its first line. [`Self::replay`] reads the rest.
    pub(crate) fn open(path: &Path) -> Result<(Self, Setup), Error> {
        #[derive(Deserialize)]
        struct Header<Content> {
            version: u64,
            setup: Content,
        }
        let open = || {
            let foreign = || io::Error::other("it is not a tune saved by Plyforge");
            path.is_file().then_some(()).ok_or_else(foreign)?;
            let file = File::options().read(true).write(true).open(path)?;
            if flock(&file, Flock::TryExclusive)
                .is_err_and(|it| it.kind() == io::ErrorKind::WouldBlock)
            {
                return Err(io::Error::other("it is being played"));
            }
            let line = read_line(&mut BufReader::new(&file))?.unwrap_or_default();
            line.starts_with(OPENING.as_bytes()).then_some(()).ok_or_else(foreign)?;
            let Header { version, setup: serde::de::IgnoredAny } = parse(&line, 1)?;
            if version > VERSION {
                return Err(io::Error::other(format!(
                    "it is in version {version} of the format, and this Plyforge reads up to \
                     {VERSION}: upgrade it"
                )));
            }
            let setup = parse::<Header<Setup>>(&line, 1)?.setup;
            setup
                .is_sound()
                .then_some(())
                .ok_or_else(|| damaged(1, "no tune has these settings"))?;
            Ok((Self::new(path, file, line.len()), setup))
        };
        open().map_err(|why| Error::Resume(path.to_owned(), why.to_string()))
    }

    /// Gives each pair to `take`, which says whether it fits. A last one that was only half saved
    /// is dropped.
    pub(crate) fn replay(
        &mut self,
        mut take: impl FnMut([GameSummary; 2]) -> bool,
    ) -> Result<(), Error> {
        let mut replay = || {
            self.file.seek(SeekFrom::Start(self.length))?;
            let (mut lines, mut number) = (BufReader::new(&self.file), 1);
            while let Some(line) = read_line(&mut lines)? {
                number += 1;
                if !take(parse(&line, number)?) {
                    return Err(damaged(number, "these games do not follow from those before"));
                }
                self.length += line.len() as u64;
            }
            self.file.set_len(self.length)?;
            self.file.seek(SeekFrom::Start(self.length)).map(drop)
        };
        replay().map_err(|why| Error::Resume(self.path.clone(), why.to_string()))
    }

    pub(crate) fn append(&mut self, games: [GameSummary; 2]) -> Result<(), Error> {
        let mut append = || {
            self.file.write_all(format!("{}\n", json!(games)).as_bytes())?;
            if self.synced.elapsed() >= SYNC_INTERVAL {
                self.file.sync_data()?;
                self.synced = Instant::now();
            }
            Ok(())
        };
        append().map_err(|error| Error::Write(self.path.clone(), error))
    }

    fn new(path: &Path, file: File, length: usize) -> Self {
        Self { path: path.to_owned(), file, length: length as u64, synced: Instant::now() }
    }
}

/// The next line with its end, unless the file ends first.
fn read_line(lines: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if lines.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 == MAX_LINE_BYTES {
        return Err(io::Error::other("it has a line of over 16 MiB"));
    }
    Ok(line.ends_with(b"\n").then_some(line))
}

fn parse<'a, T: Deserialize<'a>>(line: &'a [u8], number: u64) -> io::Result<T> {
    serde_json::from_slice(line).map_err(|why| damaged(number, &why.to_string()))
}

fn damaged(line: u64, why: &str) -> io::Error {
    io::Error::other(format!("line {line} is damaged: {why}"))
}
