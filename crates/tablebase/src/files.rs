//! A set of tables, each of which is opened when it is first needed.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, io};

use memmap2::Mmap;
use plyforge_movegen::Position;

use crate::Error;
use crate::material::Material;
use crate::table::{Metric, Table, is_intact};

/// The Syzygy tables of some folders. Any number of threads may probe it.
#[derive(Debug)]
pub struct Tablebase {
    files: HashMap<(Material, Metric), TableFile>,
    max_pieces: usize,
    largest_checked: u64,
}

#[derive(Debug)]
struct TableFile {
    path: PathBuf,
    opened: OnceLock<Result<(Mmap, Table), Error>>,
}

const MALFORMED: &str = "it is not the table that its name says";

impl Tablebase {
    /// Finds the tables in folders that are parted as in `PATH`. A file of an impossible size is an
    /// error at once; other damage is found when the file is first needed.
    pub fn open(folders: impl AsRef<OsStr>) -> Result<Self, Error> {
        let mut files = HashMap::new();
        for folder in env::split_paths(&folders).filter(|folder| !folder.as_os_str().is_empty()) {
            for entry in folder.read_dir().map_err(unreadable(&folder))? {
                let path = entry.map_err(unreadable(&folder))?.path();
                let Some(key) = table_named(&path) else { continue };
                if path.metadata().map_err(unreadable(&path))?.len() % 64 != 16 {
                    return Err(Error::Damaged(path, "it is cut off, or of the wrong size"));
                }
                files.entry(key).or_insert(TableFile { path, opened: OnceLock::new() });
            }
        }
        let results = files.keys().filter(|(_, metric)| *metric == Metric::Wdl);
        let max_pieces = results.map(|(material, _)| material.len()).max();
        let max_pieces = max_pieces.ok_or_else(|| Error::NoTables(folders.as_ref().into()))?;
        Ok(Self { files, max_pieces, largest_checked: u64::MAX })
    }

    /// Holds only files of up to this size to their checksums, which takes reading all of them. It
    /// is for a program on a clock: damage to a larger file may bring a wrong answer, but no crash.
    #[must_use]
    pub fn checking_up_to(self, bytes: u64) -> Self {
        Self { largest_checked: bytes, ..self }
    }

    /// The most pieces in any of the tables, kings included.
    pub fn max_pieces(&self) -> usize {
        self.max_pieces
    }

    /// Whether the position has no castling right, and few enough pieces.
    #[inline]
    pub fn covers(&self, position: &Position) -> bool {
        position.board().occupied().len() <= self.max_pieces && position.castling_rooks().is_empty()
    }

    /// What is wrong with each file that has been needed, and could not be used.
    pub fn failures(&self) -> impl Iterator<Item = &Error> {
        self.files.values().filter_map(|file| file.opened.get()?.as_ref().err())
    }

    /// Puts a question to the position's table. No answer means that the file is damaged.
    pub(crate) fn ask<T>(
        &self,
        position: &Position,
        metric: Metric,
        question: impl FnOnce(&Table, &[u8]) -> Option<T>,
    ) -> Result<T, Error> {
        let material = Material::of(position.board()).normalised();
        let missing = || Error::Missing(format!("{material}.{}", metric.extension()));
        let TableFile { path, opened } = self.files.get(&(material, metric)).ok_or_else(missing)?;
        let opened = opened.get_or_init(|| self.load(path, material, metric));
        let (bytes, table) = opened.as_ref().map_err(Error::clone)?;
        question(table, bytes).ok_or_else(|| Error::Damaged(path.clone(), MALFORMED))
    }

    #[expect(unsafe_code)]
    fn load(
        &self,
        path: &Path,
        material: Material,
        metric: Metric,
    ) -> Result<(Mmap, Table), Error> {
        let file = File::open(path).map_err(unreadable(path))?;
        // SAFETY: nothing writes to a table once it is made, and every read is checked.
        let bytes = unsafe { Mmap::map(&file) }.map_err(unreadable(path))?;
        let damaged = |why| Error::Damaged(path.to_owned(), why);
        if bytes.len() as u64 <= self.largest_checked && !is_intact(&bytes) {
            return Err(damaged("it fails its checksum"));
        }
        let table = Table::read(&bytes, material, metric).ok_or_else(|| damaged(MALFORMED))?;
        Ok((bytes, table))
    }
}

fn table_named(path: &Path) -> Option<(Material, Metric)> {
    let (name, extension) = path.file_name()?.to_str()?.split_once('.')?;
    let metric = [Metric::Wdl, Metric::Dtz].into_iter().find(|it| it.extension() == extension)?;
    Some((Material::from_name(name)?.normalised(), metric))
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    |error| Error::Unreadable(path.to_owned(), error.to_string())
}
