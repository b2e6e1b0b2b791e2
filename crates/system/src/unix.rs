//! What every Unix has.

mod guardian;
mod pipes;

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use rustix::fs::FlockOperation;
use rustix::process::{Resource, getrlimit, setrlimit};

pub use self::pipes::Pipes;
use crate::Flock;

/// Tells a file from all others, and from itself after any change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileStamp {
    device: u64,
    inode: u64,
    changed: SystemTime,
}

impl FileStamp {
    /// None if the file has changed so lately that another change might get the same time.
    pub fn of(file: &Metadata) -> Option<Self> {
        const COARSEST_TICK: Duration = Duration::from_secs(2);
        let since_1970 = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec() as u32);
        let changed = SystemTime::UNIX_EPOCH + since_1970;
        let stamp = Self { device: file.dev(), inode: file.ino(), changed };
        (changed.elapsed().ok()? > COARSEST_TICK).then_some(stamp)
    }
}

/// Takes as many open files as the system allows. Each engine needs three.
pub fn raise_open_file_limit() {
    /// More than any match needs. Some programs that we start close every possible descriptor.
    const AMPLE: u64 = 10_240;
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.map_or(AMPLE, |most| most.min(AMPLE));
    limit.current = limit.current.map(|current| current.max(wanted));
    let _ = setrlimit(Resource::Nofile, limit);
}

/// A path as another program printed it.
pub fn path_from(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// Copies a symbolic link as a link.
pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    symlink(from.read_link()?, to)
}

/// Locks or unlocks a file that is open for reading.
pub fn flock(file: &File, action: Flock) -> io::Result<()> {
    let operation = match action {
        Flock::TryExclusive => FlockOperation::NonBlockingLockExclusive,
        Flock::TryShared => FlockOperation::NonBlockingLockShared,
        Flock::Exclusive => FlockOperation::LockExclusive,
        Flock::Shared => FlockOperation::LockShared,
        Flock::Unlock => FlockOperation::Unlock,
    };
    Ok(rustix::fs::flock(file, operation)?)
}

/// Runs `words` in `folder`, with standard error sent to standard output. The shell reads none of
/// them, and holds the pipe open even if the command closes it.
pub fn command_in(folder: &Path, words: &[String]) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", r#""$@" 2>&1; exit $?"#, "sh"]).args(words).current_dir(folder);
    command
}

/// The words of a command line, unless a quote is not closed.
pub fn split_words(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}

/// `word` as the user would type it in a command line.
pub fn quote_word(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or(word.into())
}

pub(crate) fn read_once(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}
