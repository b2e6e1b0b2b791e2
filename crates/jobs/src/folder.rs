//! Where each file of a job is, and how it gets there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use plyforge_io::Draft;
use plyforge_system::{Flock, flock};

use crate::seal::MAX_FILE_BYTES;
use crate::watch::pause;
use crate::{Error, Watch};

/// Results are shelved by the thousand, so that a task lists only the ones near its own.
const UNITS_PER_SHELF: usize = 1000;

/// The folder of a job.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    pub(crate) spare: Option<PathBuf>,
}

impl Folder {
    /// The folder at `path`, which need not exist yet.
    pub fn new(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Ok(Self { path: std::path::absolute(path).map_err(Error::reading(path))?, spare: None })
    }

    /// Names a place on another disk, for finished units that this folder refuses.
    #[must_use]
    pub fn with_spare(self, spare: Option<PathBuf>) -> Self {
        Self { spare, ..self }
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if any part of a job is here.
    pub fn check_vacant(&self) -> Result<(), Error> {
        let mut parts = [self.manifest(), self.units(), self.results()].into_iter();
        parts.find(|part| part.symlink_metadata().is_ok()).map_or(Ok(()), |p| Err(Error::Exists(p)))
    }

    pub(crate) fn manifest(&self) -> PathBuf {
        self.path.join("job.json")
    }

    pub(crate) fn units(&self) -> PathBuf {
        self.path.join("units.jsonl")
    }

    pub(crate) fn results(&self) -> PathBuf {
        self.path.join("results")
    }

    pub(crate) fn slurm(&self) -> PathBuf {
        self.path.join("slurm")
    }

    pub(crate) fn shelf(&self, unit: usize) -> PathBuf {
        self.results().join(format!("{:03}", unit / UNITS_PER_SHELF))
    }

    /// The files that have the names and places of these units' results.
    pub(crate) fn results_of(&self, units: Range<usize>) -> Result<Vec<PathBuf>, Error> {
        let first = units.start - units.start % UNITS_PER_SHELF;
        let mut files = Vec::new();
        for unit in (first..units.end).step_by(UNITS_PER_SHELF) {
            files.extend(list(&self.shelf(unit))?);
        }
        files.retain(|file| unit_in_name(file).is_some_and(|unit| units.contains(&unit)));
        Ok(files)
    }

    /// Every file among the results, whether on a shelf or not.
    pub(crate) fn all_results(&self) -> Result<Vec<PathBuf>, Error> {
        let mut files = Vec::new();
        for entry in list(&self.results())? {
            files.extend(if entry.is_dir() { list(&entry)? } else { vec![entry] });
        }
        Ok(files)
    }

    /// Moves a file out of the results. If that fails, it is only named once more by the next run.
    pub(crate) fn set_aside(&self, file: &Path) {
        let (aside, name) = (self.path.join("rejected"), file.file_name().unwrap_or_default());
        let _ = fs::create_dir_all(&aside).and_then(|()| fs::rename(file, aside.join(name)));
    }

    /// Finds a full disk or a missing permission before the work, and not after it.
    pub(crate) fn check_writable(&self, unit: usize) -> Result<(), Error> {
        let shelf = self.shelf(unit);
        draft(&shelf.join("trial"), b"\n").map(drop).map_err(Error::writing(&shelf))
    }

    /// Keeps other runs out until the file is dropped or the process ends, however it ends.
    ///
    /// A second run would only waste time, so a folder that cannot be locked is used unlocked.
    pub(crate) fn lock(&self, watch: &dyn Watch) -> Result<Option<File>, Error> {
        let file =
            File::options().create(true).read(true).append(true).open(self.path.join("lock"));
        let Ok(file) = file else { return Ok(None) };
        // A run that was killed a moment ago may still be giving back its memory.
        for _ in 0..40 {
            match flock(&file, Flock::TryExclusive) {
                Ok(()) => return Ok(Some(file)),
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Ok(None),
                Err(_) => pause(Duration::from_millis(50), watch)?,
            }
        }
        Err(Error::Busy(self.path.clone()))
    }
}

/// The unit that a result's name claims.
pub(crate) fn unit_in_name(file: &Path) -> Option<usize> {
    file.file_name()?.to_str()?.split_once('-')?.0.parse().ok()
}

/// What a folder holds, but for hidden files, which drafts are. A missing folder holds nothing.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = match entries {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => entries.map_err(Error::reading(folder))?,
    };
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    Ok(entries.iter().map(fs::DirEntry::path).collect())
}

/// Whether a file must be on the disk itself before it gets its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flush {
    Now,
    Later,
}

/// Writes a file that appears whole or not at all, and never in the place of another.
pub(crate) fn write_new(path: &Path, contents: &[u8], flush: Flush) -> Result<(), Error> {
    let write = || {
        if contents.len() as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other("it would be above the limit of 1 GiB"));
        }
        let draft = draft(path, contents)?;
        if flush == Flush::Now {
            draft.file().sync_all()?;
        }
        draft.add()
    };
    match write() {
        Ok(_) => Ok(()),
        Err(_) if path.exists() => Err(Error::Exists(path.to_owned())),
        Err(cause) => Err(Error::writing(path)(cause)),
    }
}

fn draft(path: &Path, contents: &[u8]) -> io::Result<Draft> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let draft = Draft::of(path)?;
    draft.file().write_all(contents)?;
    Ok(draft)
}
