//! Finding journals, and claiming a name for one. No unfinished match is ever replaced.
//!
//! A free name is taken in one step, which only one process can win. A journal is replaced only by
//! the process that holds its lock.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::thread;
use std::time::Duration;

use plyforge_io::{ClaimError, Claims, Draft, FileKind};
use plyforge_system::{Flock, flock, read_at};
use same_file::Handle;

use super::{Destination, FINISHED_END, FORMAT, OPENING, SavedMatch};
use crate::{Error, Notice, ResumeError};

/// A file that no other match will change while this value lives.
#[derive(Debug)]
pub(crate) struct Lock {
    pub(crate) path: PathBuf,
    file: File,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Empty,
    Unfinished,
    Finished,
    Foreign,
}

/// The journal's text, for a given place.
type Text<'a> = &'a mut dyn FnMut(&Path) -> io::Result<String>;

/// fastchess's name.
const DEFAULT_NAME: &str = "config.json";
const MAX_BYTES: u64 = 256 << 20;

impl Lock {
    /// Locks a journal, and reads it.
    pub(crate) fn read(path: &Path) -> Result<(Self, SavedMatch), Error> {
        let read = || {
            if !path.is_file() {
                return Err(if path.exists() {
                    ResumeError::Foreign
                } else {
                    ResumeError::Missing
                });
            }
            let lock = Self::take(path).map_err(ResumeError::Open)?.ok_or(ResumeError::Running)?;
            if lock.file.metadata().map_err(ResumeError::Open)?.len() > MAX_BYTES {
                return Err(ResumeError::Damaged("it is above the limit of 256 MiB".into()));
            }
            let bytes = read_at(&lock.file, 0, MAX_BYTES).map_err(ResumeError::Open)?;
            let text = String::from_utf8_lossy(&bytes);
            Ok((lock, SavedMatch::parse(text.trim_start_matches('\u{feff}'), path)?))
        };
        read().map_err(|why| Error::Resume(path.to_owned(), why))
    }

    pub(crate) fn is_finished(&self) -> bool {
        contents_of(&self.file).is_ok_and(|contents| contents == Contents::Finished)
    }

    /// `None` if a match is being played in it. A lock that is only passing is waited for.
    fn take(path: &Path) -> io::Result<Option<Self>> {
        for _ in 0..5 {
            let file = File::open(path)?;
            // Some network file systems lock only for writers, or not at all.
            let is_held = |error: &io::Error| error.kind() == io::ErrorKind::WouldBlock;
            let locked = flock(&file, Flock::TryExclusive).or_else(|error| {
                if is_held(&error) { Err(error) } else { flock(&file, Flock::TryShared) }
            });
            if !locked.as_ref().is_err_and(is_held)
                && Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?
            {
                return Ok(Some(Self { path: path.to_owned(), file }));
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(None)
    }

    fn replace(self, text: Text<'_>) -> io::Result<(PathBuf, File)> {
        let draft = locked_draft(&self.path, text)?;
        // Windows replaces no file that is open.
        let _held = (!cfg!(windows)).then_some(self.file);
        Ok((self.path, draft.replace()?))
    }
}

impl Destination {
    /// Writes the journal, and gives its path and the file, locked.
    pub(super) fn claim(
        self,
        notices: &mut Vec<Notice>,
        text: Text<'_>,
    ) -> Result<Option<(PathBuf, File)>, Error> {
        match self {
            Self::Nowhere => Ok(None),
            Self::Default => claim_default(text).map(Some).or_else(|error| {
                let error = Error::Write(DEFAULT_NAME.into(), error);
                notices.push(Notice::Warning(format!("{error}, so this match cannot be resumed")));
                Ok(None)
            }),
            Self::Named(path) => claim_named(&path, notices, text).map(Some),
            Self::InPlace(lock) => {
                let path = lock.path.clone();
                lock.replace(text).map(Some).map_err(Error::writing(&path))
            }
        }
    }

    pub(crate) fn claim_name(&self, claims: &mut Claims) -> Result<(), ClaimError> {
        const JOURNAL: FileKind = FileKind::new("a saved match", |head| head.contains(FORMAT));
        match self {
            Self::Nowhere => Ok(()),
            // Which name it takes is not known yet, but no other output may have the first.
            Self::Default => claims.input(DEFAULT_NAME.as_ref()),
            Self::Named(path) | Self::InPlace(Lock { path, .. }) => {
                claims.output("-config", path, JOURNAL)
            }
        }
    }
}

fn claim_default(text: Text<'_>) -> io::Result<(PathBuf, File)> {
    for path in numbered(DEFAULT_NAME.as_ref()) {
        if path.symlink_metadata().is_err() {
            if let Some(file) = add(locked_draft(&path, text)?)? {
                return Ok((path, file));
            }
        } else if contents(&path) == Contents::Finished
            && let Some(lock) = Lock::take(&path)?.filter(Lock::is_finished)
        {
            return lock.replace(text);
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// An unfinished match in the way is given another name.
fn claim_named(
    path: &Path,
    notices: &mut Vec<Notice>,
    text: Text<'_>,
) -> Result<(PathBuf, File), Error> {
    let failed = || Error::writing(path);
    if !path.exists()
        && let Some(file) = locked_draft(path, text).and_then(add).map_err(failed())?
    {
        return Ok((path.to_owned(), file));
    }
    let lock = Lock::take(path).map_err(failed())?.ok_or_else(|| Error::Busy(path.to_owned()))?;
    match contents_of(&lock.file).map_err(failed())? {
        Contents::Foreign => return Err(Error::NotAJournal(lock.path)),
        Contents::Unfinished => {
            let old = read_at(&lock.file, 0, u64::MAX).and_then(|bytes| add_numbered(path, &bytes));
            let (old, path) = (old.map_err(failed())?, path.display());
            let note = format!("the unfinished match in {path} is now in {}", old.display());
            notices.push(Notice::Note(note));
        }
        Contents::Empty | Contents::Finished => {}
    }
    lock.replace(text).map_err(failed())
}

/// Writes a new file at `path` or, if that is taken, at the first free `NAME-2.EXT` and so on.
pub(crate) fn add_numbered(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    for path in numbered(path).filter(|path| path.symlink_metadata().is_err()) {
        let draft = Draft::of(&path)?;
        draft.file().write_all(bytes)?;
        draft.file().sync_data()?;
        if add(draft)?.is_some() {
            return Ok(path);
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// The journals in the current folder that bear the default names, the latest first.
pub(crate) fn saved_here() -> Vec<PathBuf> {
    let is_default = |name: &str| {
        let middle = name.strip_prefix("config").and_then(|rest| rest.strip_suffix(".json"));
        let is_number = |middle: &str| middle.parse::<i32>().is_ok_and(i32::is_negative);
        middle.is_some_and(|middle| matches!(middle, "" | ".old") || is_number(middle))
    };
    let entries = fs::read_dir(".").into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let paths = names.filter(|name| is_default(name)).map(PathBuf::from);
    let mut paths: Vec<_> = paths.filter(|path| is_journal(path)).collect();
    paths.sort_by_cached_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|it| it.modified()).ok())
    });
    paths
}

pub(crate) fn is_journal(path: &Path) -> bool {
    matches!(contents(path), Contents::Unfinished | Contents::Finished)
}

/// A match's folder as seen from its journal's: relative if it can be, so that both may be moved.
pub(super) fn way_back(journal: &Path, folder: &Path) -> io::Result<PathBuf> {
    let [home, folder] = [&journal.with_file_name(""), folder].map(real_folder);
    let (home, folder) = (home?, folder?);
    let steps = home.strip_prefix(&folder).map(|steps| steps.iter().map(|_| "..").collect());
    Ok(steps.unwrap_or(folder))
}

/// Undoes [`way_back`]. The current folder is empty, so that messages show paths as typed.
pub(super) fn folder_from(journal: &Path, way_back: &Path) -> PathBuf {
    let here = real_folder(Path::new("")).ok();
    let folder = real_folder(&journal.with_file_name("").join(way_back)).ok();
    folder.filter(|folder| Some(folder) != here.as_ref()).unwrap_or_default()
}

pub(super) fn real_folder(folder: &Path) -> io::Result<PathBuf> {
    let folder = Path::new(".").join(folder);
    // Windows runs no program in a folder that is spelt as it is made canonical.
    if cfg!(windows) { path::absolute(folder) } else { folder.canonicalize() }
}

fn numbered(path: &Path) -> impl Iterator<Item = PathBuf> {
    let with_number = move |number: u32| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.extension().inspect(|extension| name.extend([".".as_ref(), *extension]));
        path.with_file_name(name)
    };
    std::iter::once(path.to_owned()).chain((2..u32::MAX).map(with_number))
}

fn locked_draft(path: &Path, text: Text<'_>) -> io::Result<Draft> {
    let draft = Draft::of(path)?;
    let _ = flock(draft.file(), Flock::TryExclusive);
    draft.file().write_all(text(path)?.as_bytes())?;
    Ok(draft)
}

/// `None` if another process has taken the name first.
fn add(draft: Draft) -> io::Result<Option<File>> {
    match draft.add() {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(None),
        added => added.map(Some),
    }
}

fn contents(path: &Path) -> Contents {
    // Opening a pipe would wait for a writer.
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    file.and_then(|file| contents_of(&file).ok()).unwrap_or(Contents::Foreign)
}

/// Looks at the ends of the file.
fn contents_of(file: &File) -> io::Result<Contents> {
    let holds = |at: u64, text: &str| {
        read_at(file, at, text.len() as u64).map(|found| found == text.as_bytes())
    };
    Ok(match file.metadata()?.len() {
        0 => Contents::Empty,
        _ if !holds(0, OPENING)? => Contents::Foreign,
        length if holds(length - FINISHED_END.len() as u64, FINISHED_END)? => Contents::Finished,
        _ => Contents::Unfinished,
    })
}
