//! What an engine is made of, so that one result is never credited to two programs.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use plyforge_system::{FileStamp, Usage, files_in_use};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The system's libraries and data differ between machines and updates, and make no other engine.
const SYSTEM_FOLDERS: [&str; 11] = [
    "/dev",
    "/etc",
    "/lib",
    "/lib64",
    "/proc",
    "/run",
    "/sys",
    "/usr/lib",
    "/usr/lib64",
    "/usr/share/locale",
    "/var/cache",
];
/// Tablebases are opened as a search meets them, and there may be terabytes.
const TABLEBASE_EXTENSIONS: [&str; 2] = ["rtbw", "rtbz"];

/// The SHA-256 of each file that makes an engine what it is.
///
/// Take it from a running engine by [`Engine::identity`](crate::Engine::identity), and hold later
/// starts to it by [`Launch::identity`](crate::Launch::identity).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// Its program, and the files that its arguments and options name.
    named: BTreeMap<PathBuf, String>,
    /// What its processes had executed, mapped, open or on their command lines. Only Linux tells.
    used: BTreeMap<PathBuf, String>,
}

/// The way in which an engine is not the one that it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Change {
    /// A file has other contents.
    #[error("{} has changed", .0.display())]
    Edited(PathBuf),
    /// A file that it names is gone, or cannot be read.
    #[error("{} is gone", .0.display())]
    Gone(PathBuf),
    /// It uses the second file where it used the first.
    #[error("{} has taken the place of {}", .1.display(), .0.display())]
    Replaced(PathBuf, PathBuf),
}

impl Identity {
    /// Of the process group of `leader`, whose launch names these files.
    pub(crate) fn new(named: Vec<PathBuf>, leader: u32) -> Self {
        let in_use = files_in_use(leader);
        let written: Vec<_> = in_use.iter().filter(|file| file.usage == Usage::Written).collect();
        let is_written = |path: &Path| {
            path.canonicalize().is_ok_and(|path| written.iter().any(|file| file.path == path))
        };
        let named = named.into_iter().filter(|path| !is_written(path));
        let used = in_use.iter().filter(|file| match file.usage {
            Usage::Executed => true,
            Usage::Read => is_part_of_an_engine(&file.path) && !is_written(&file.path),
            Usage::Written => false,
        });
        let used = used.filter(|file| file.path.to_str().is_some());
        Self {
            named: named.filter_map(|path| Some((path.clone(), sha256(&path).ok()?))).collect(),
            used: used
                .filter_map(|file| Some((file.path.clone(), sha256(&file.content).ok()?)))
                .collect(),
        }
    }

    /// Of nothing but these files, each with its SHA-256.
    pub fn of_files(files: impl IntoIterator<Item = (PathBuf, String)>) -> Self {
        Self { named: files.into_iter().collect(), used: BTreeMap::new() }
    }

    /// The same engine, after the folder `from` has been moved to `to`.
    #[must_use]
    pub fn moved(self, from: &Path, to: &Path) -> Self {
        let follow = |(path, digest): (PathBuf, String)| {
            (path.strip_prefix(from).map_or(path.clone(), |rest| to.join(rest)), digest)
        };
        let [named, used] =
            [self.named, self.used].map(|files| files.into_iter().map(follow).collect());
        Self { named, used }
    }

    /// Every file of it.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.named.keys().chain(self.used.keys()).map(PathBuf::as_path)
    }

    /// Checks the files as they are on disk, and starts nothing.
    pub fn check_files(&self) -> Result<(), Change> {
        for (path, expected) in self.named.iter().chain(&self.used) {
            match sha256(path) {
                Ok(found) if found != *expected => return Err(Change::Edited(path.clone())),
                // Some programs unpack themselves into a new folder at each start.
                Err(_) if self.named.contains_key(path) => return Err(Change::Gone(path.clone())),
                _ => {}
            }
        }
        Ok(())
    }

    /// Checks the process group of `leader`, which may run what no file of ours leads to.
    pub(crate) fn check_running(&self, leader: u32) -> Result<(), Change> {
        self.check_files()?;
        let now = Self::new(Vec::new(), leader);
        // A file that only comes, or only goes, is a wrapper's passing helper.
        match (self.used_but_not_by(&now), now.used_but_not_by(self)) {
            (Some(old), Some(new)) if old == new => Err(Change::Edited(new.clone())),
            (Some(old), Some(new)) => Err(Change::Replaced(old.clone(), new.clone())),
            _ => Ok(()),
        }
    }

    fn used_but_not_by(&self, other: &Self) -> Option<&PathBuf> {
        let is_shared = |digest| other.used.values().any(|theirs| theirs == digest);
        self.used.iter().find(|(_, digest)| !is_shared(*digest)).map(|(path, _)| path)
    }
}

/// Whether an option's name, a flag or a file's name says that the file is a log.
pub(crate) fn speaks_of_a_log(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let mut words = name.split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| word == "log" || word.ends_with("logfile") || word.ends_with("logpath"))
}

fn is_part_of_an_engine(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    !SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
        && !TABLEBASE_EXTENSIONS.iter().any(|&tablebase| extension == tablebase)
        && !speaks_of_a_log(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// A file's SHA-256. An engine may be restarted for every game, so a file is read again only if it
/// was touched.
pub fn sha256(path: &Path) -> io::Result<String> {
    static KNOWN: LazyLock<Mutex<HashMap<FileStamp, String>>> = LazyLock::new(Mutex::default);

    let mut file = File::open(path)?;
    let stamp = FileStamp::of(&file.metadata()?);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(digest) = stamp.and_then(|stamp| known.get(&stamp)) {
        return Ok(digest.clone());
    }
    let mut hasher = Sha256::new();
    io::copy(&mut file, &mut hasher)?;
    let digest = format!("{:x}", hasher.finalize());
    known.extend(stamp.map(|stamp| (stamp, digest.clone())));
    Ok(digest)
}
