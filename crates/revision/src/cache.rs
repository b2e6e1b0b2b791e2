//! Builds that are kept for later runs, each in a slot named for all that went into it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, io};

use plyforge_system::{Flock, flock};
use same_file::Handle;
use sha2::{Digest, Sha256};

/// In a slot: the worktree, the file that its users lock, the digests of the outside files that the
/// build read, and the mark of a finished build, which holds its size and is touched at each use.
const TREE: &str = "tree";
const LOCK: &str = "lock";
const INPUTS: &str = "inputs";
const SIZE: &str = "size";

const PREFIX: &str = "plyforge-build-";

/// A build by an older one of these is no fair match for one by a newer.
const COMPILERS: [&str; 14] = [
    "cc", "c++", "gcc", "g++", "clang", "clang++", "icx", "cl", "ld", "go", "zig", "nim", "dotnet",
    "javac",
];

/// The starts of the names of variables that differ from run to run, and that no build heeds. Any
/// other variable might matter.
const PASSING_VARIABLES: &str = "ACTIONS_ CI_ COLUMNS DBUS_ DISPLAY GITHUB_ GITLAB_ GIT_ HOSTNAME \
    INVOCATION_ID JOURNAL_STREAM LINES OLDPWD PLYFORGE_ PWD RUNNER_ SHLVL SSH_ SYSTEMD_ TERM TMUX \
    VSCODE_ WINDOWID XDG_SESSION _";

/// A folder of builds. The least recently used are removed to keep it within its size.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    max_bytes: u64,
}

/// The place of one build, which nobody removes while this lives.
#[derive(Debug)]
pub(crate) struct Slot {
    folder: PathBuf,
    lock: File,
    is_private: bool,
    pub(crate) is_finished: bool,
    cache: Option<Cache>,
}

/// A digest of what goes into a build.
#[derive(Debug, Default)]
pub(crate) struct Key(Sha256);

impl Cache {
    /// The cache in `folder`, which is made if need be.
    pub fn new(folder: &Path, max_bytes: u64) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        tempfile::tempfile_in(folder)?;
        Ok(Self { folder: std::path::absolute(folder)?, max_bytes })
    }

    /// Where the user's is: at `PLYFORGE_CACHE`, or else among their other caches.
    pub fn usual_folder() -> Option<PathBuf> {
        let variable = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let caches = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
        let caches = caches.or_else(|| Some(env::home_dir()?.join(".cache")));
        variable("PLYFORGE_CACHE").or_else(|| Some(caches?.join("plyforge")))
    }

    /// Its folder. Other files may be kept there, and are left alone.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The finished slot of `key`, if it holds `binary` and its inputs are all among `digests`; or
    /// else an empty one to build in.
    pub(crate) fn claim(&self, key: Key, binary: &Path, digests: &[String]) -> io::Result<Slot> {
        let name = format!("{PREFIX}{}", key.digest());
        let (folder, cache) = (self.folder.join(name), Some(self.clone()));
        let lock = open_lock(&folder)?;
        // The slot may have been removed while we waited to open it.
        let is_current = |lock: &File| {
            let ours = lock.try_clone().and_then(Handle::from_file).ok();
            ours.is_some() && ours == Handle::from_path(folder.join(LOCK)).ok()
        };
        if flock(&lock, Flock::TryShared).is_ok()
            && is_current(&lock)
            && folder.join(TREE).join(binary).is_file()
            && let Ok(inputs) = fs::read_to_string(folder.join(INPUTS))
            && inputs.lines().all(|input| digests.iter().any(|digest| digest == input))
            && let Ok(mark) = File::options().append(true).open(folder.join(SIZE))
        {
            mark.set_modified(SystemTime::now())?;
            return Ok(Slot { folder, lock, is_private: false, is_finished: true, cache });
        }
        let _ = flock(&lock, Flock::Unlock);
        if flock(&lock, Flock::TryExclusive).is_ok() && is_current(&lock) {
            empty(&folder);
            return Ok(Slot { folder, lock, is_private: false, is_finished: false, cache });
        }
        // Another run is building it, and might never end.
        Slot::private(Some(self))
    }

    /// Removes what killed runs have left, and then the oldest builds until the rest fit.
    fn trim(&self) {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let slots = entries.filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX));
        let mut slots: Vec<_> = slots.map(|it| (last_use(&it.path()), it.path())).collect();
        slots.sort();
        let mut total: u64 = slots.iter().flat_map(|(used, _)| used).map(|used| used.1).sum();
        for (used, folder) in slots {
            if (used.is_none() || total > self.max_bytes)
                && let Ok(lock) = File::options().read(true).append(true).open(folder.join(LOCK))
                && flock(&lock, Flock::TryExclusive).is_ok()
                && last_use(&folder) == used
            {
                remove(&folder);
                total -= used.map_or(0, |(_, bytes)| bytes);
            }
        }
    }
}

impl Slot {
    /// One that no later run will look for. It lies beside the cached ones, since the kind of disk
    /// that holds a program can change its speed.
    pub(crate) fn private(cache: Option<&Cache>) -> io::Result<Self> {
        let parent = cache.map_or_else(env::temp_dir, |cache| cache.folder.clone());
        let folder = tempfile::Builder::new().prefix(PREFIX).rand_bytes(32).tempdir_in(parent)?;
        let lock = open_lock(folder.path())?;
        // Only a cache is trimmed, so elsewhere the disk need not know of locks.
        let _ = flock(&lock, Flock::Exclusive);
        let (folder, cache) = (folder.keep(), cache.cloned());
        Ok(Self { folder, lock, is_private: true, is_finished: false, cache })
    }

    pub(crate) fn tree(&self) -> PathBuf {
        self.folder.join(TREE)
    }

    /// Keeps the build for later runs, if they can find it, and lets them use it from now on.
    pub(crate) fn finish(&mut self, inputs: &[String]) -> io::Result<()> {
        if self.is_private {
            return Ok(());
        }
        fs::write(self.folder.join(INPUTS), inputs.join("\n"))?;
        fs::write(self.folder.join(SIZE), bytes_in(&self.tree()).to_string())?;
        self.is_finished = true;
        flock(&self.lock, Flock::Unlock)?;
        flock(&self.lock, Flock::Shared)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if !self.is_finished {
            remove(&self.folder);
        }
        let _ = flock(&self.lock, Flock::Unlock);
        self.cache.iter().for_each(Cache::trim);
    }
}

impl Key {
    /// Of what this machine gives every build: its processor, compilers and variables.
    pub(crate) fn of_machine() -> Self {
        let mut key = Self::default();
        key.add((plyforge_system::cpu_name(), plyforge_system::cpu_features()));
        for program in COMPILERS.iter().flat_map(which::which) {
            let found = program.metadata().and_then(|it| Ok((it.len(), it.modified()?)));
            key.add((program, found.ok()));
        }
        // rustup's own file stays as it is through an update.
        let rustc = Command::new("rustc").arg("--version").current_dir(env::temp_dir()).output();
        key.add(rustc.map(|printed| printed.stdout).ok());
        let mut variables: Vec<_> = env::vars_os().collect();
        variables.retain(|(name, _)| {
            !PASSING_VARIABLES.split(' ').any(|start| name.to_string_lossy().starts_with(start))
        });
        variables.sort();
        key.add(variables);
        key
    }

    pub(crate) fn add(&mut self, part: impl std::fmt::Debug) {
        self.0.update(format!("{part:?}\n"));
    }

    pub(crate) fn digest(self) -> String {
        format!("{:x}", self.0.finalize())[..32].to_owned()
    }

    /// Adds what a file holds, or all the files in a folder.
    pub(crate) fn add_content(&mut self, path: &Path) -> io::Result<()> {
        if path.is_file() {
            let bytes = io::copy(&mut File::open(path)?, &mut self.0)?;
            self.add(bytes);
        } else if path.is_dir() {
            let mut entries = path.read_dir()?.collect::<Result<Vec<_>, _>>()?;
            entries.sort_by_key(fs::DirEntry::file_name);
            for entry in entries {
                self.add(entry.file_name());
                // A link to a folder may lead round in a circle.
                if !(entry.file_type()?.is_symlink() && entry.path().is_dir()) {
                    self.add_content(&entry.path())?;
                }
            }
        }
        Ok(())
    }
}

fn open_lock(slot: &Path) -> io::Result<File> {
    fs::create_dir_all(slot)?;
    File::options().create(true).read(true).append(true).open(slot.join(LOCK))
}

/// When a finished slot was last used, and its size.
fn last_use(slot: &Path) -> Option<(SystemTime, u64)> {
    let mark = slot.join(SIZE);
    Some((mark.metadata().ok()?.modified().ok()?, fs::read_to_string(mark).ok()?.parse().ok()?))
}

fn empty(slot: &Path) {
    let _ = fs::remove_file(slot.join(SIZE));
    let _ = fs::remove_file(slot.join(INPUTS));
    let _ = fs::remove_dir_all(slot.join(TREE));
}

/// The lock goes last, and the folder stays if another run has made a new lock in it.
fn remove(slot: &Path) {
    empty(slot);
    let _ = fs::remove_file(slot.join(LOCK));
    let _ = fs::remove_dir(slot);
}

fn bytes_in(folder: &Path) -> u64 {
    let bytes = |entry: fs::DirEntry| match entry.metadata() {
        Ok(found) if found.is_dir() => bytes_in(&entry.path()),
        found => found.map_or(0, |found| found.len()),
    };
    folder.read_dir().into_iter().flatten().flatten().map(bytes).sum()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn claim(cache: &Cache, name: &str) -> Slot {
        cache.claim(Key(Sha256::new_with_prefix(name)), "program".as_ref(), &[]).unwrap()
    }

    /// Builds a program of 100 bytes, last used so many seconds after 1970.
    fn build(cache: &Cache, name: &str, used: u64) -> Slot {
        let mut slot = claim(cache, name);
        fs::create_dir(slot.tree()).unwrap();
        fs::write(slot.tree().join("program"), [0; 100]).unwrap();
        slot.finish(&[]).unwrap();
        let mark = File::options().append(true).open(slot.folder.join(SIZE)).unwrap();
        mark.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(used)).unwrap();
        slot
    }

    #[test]
    fn the_least_recently_used_build_that_is_idle_makes_room() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path(), 350).unwrap();
        fs::create_dir(folder.path().join("notes")).unwrap();
        let _running = build(&cache, "running", 1);
        drop([build(&cache, "used again", 2), build(&cache, "stale", 3)]);
        drop(claim(&cache, "used again"));
        drop(build(&cache, "newest", 4));
        let kept = ["running", "used again", "stale", "newest"].map(|it| claim(&cache, it));
        assert_eq!(kept.map(|slot| slot.is_finished), [true, true, false, true]);
        assert!(folder.path().join("notes").exists());
    }

    #[test]
    fn an_unfinished_build_is_neither_shared_nor_left_behind() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path(), 1000).unwrap();
        let killed = folder.path().join(format!("{PREFIX}killed"));
        drop(open_lock(&killed).unwrap());
        let [first, second] = ["same"; 2].map(|name| claim(&cache, name));
        assert!(first.tree() != second.tree() && !second.is_finished);
        drop((first, second));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
