//! The one check that a command will destroy nothing of the user's.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::draft::past_links;
use crate::whole::{check_replaceable, is_device_or_pipe};

/// So much of a file is enough to tell its kind.
const HEAD_BYTES: u64 = 64 << 10;

/// The files that a command reads, runs and writes. Each is checked against the earlier ones as
/// it is claimed, so the order does not matter; claim all before any work.
///
/// ```
/// use plyforge_io::{Claims, FileKind};
///
/// const REPORT: FileKind = FileKind::new("a report", |head| head.starts_with("Report"));
/// let folder = tempfile::tempdir()?;
/// let notes = folder.path().join("notes");
/// std::fs::write(&notes, "My notes")?;
///
/// let mut claims = Claims::new();
/// assert!(claims.output("--report", &notes, REPORT).is_err());
/// assert!(claims.output("--report", &folder.path().join("new"), REPORT).is_ok());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Claims {
    /// Each with what it is to the command.
    read: Vec<(PathBuf, &'static str)>,
    /// Each with the flag that names it.
    written: Vec<(PathBuf, String)>,
}

/// What an output holds. Only an empty file, or one of the same kind, may already be there.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    name: &'static str,
    recognises: fn(&str) -> bool,
}

/// Why a file will not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum ClaimError {
    #[error("{flag} would write over {}, which is {role}; name another file", .path.display())]
    InUse { flag: String, path: PathBuf, role: &'static str },
    #[error("{} and {} would both write {}; name a file for each", .flags[0], .flags[1], .path.display())]
    Shared { flags: [String; 2], path: PathBuf },
    #[error(
        "{flag} would write over {}, which is not {kind}; name another file, or delete that one",
        .path.display()
    )]
    OtherKind { flag: String, path: PathBuf, kind: &'static str },
    #[error("cannot write {}", .0.display())]
    Unwritable(PathBuf, #[source] io::Error),
}

impl FileKind {
    /// A kind called `name`, with its article. `recognises` sees the first 64 KiB of a file, less
    /// a byte order mark and the white space at its start.
    pub const fn new(name: &'static str, recognises: fn(&str) -> bool) -> Self {
        Self { name, recognises }
    }

    fn may_replace(self, path: &Path) -> io::Result<bool> {
        if !path.is_file() {
            return Ok(true);
        }
        let mut head = Vec::new();
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        let head = String::from_utf8_lossy(&head);
        let text = head.trim_start_matches('\u{feff}').trim_start();
        Ok(text.is_empty() && head.len() < HEAD_BYTES as usize || (self.recognises)(text))
    }
}

impl Claims {
    /// No claims yet.
    pub const fn new() -> Self {
        Self { read: Vec::new(), written: Vec::new() }
    }

    /// A file that the command reads. `-` is whatever standard input comes from.
    pub fn input(&mut self, path: &Path) -> Result<(), ClaimError> {
        self.reads(path, "an input")
    }

    /// An engine's program, or a file that it is given.
    pub fn engine(&mut self, path: &Path) -> Result<(), ClaimError> {
        self.reads(path, "part of an engine")
    }

    /// A file that `flag` has the command write or add to. It is left as it is. Standard output
    /// and devices are anyone's.
    pub fn output(&mut self, flag: &str, path: &Path, kind: FileKind) -> Result<(), ClaimError> {
        if path.as_os_str() == "-" || is_device_or_pipe(path) {
            return Ok(());
        }
        let (flag, path) = (flag.to_owned(), path.to_owned());
        if let Some(&(_, role)) = self.read.iter().find(|(read, _)| is_same(read, &path)) {
            return Err(ClaimError::InUse { flag, path, role });
        }
        if let Some((_, other)) = self.written.iter().find(|(other, _)| is_same(other, &path)) {
            return Err(ClaimError::Shared { flags: [other.clone(), flag], path });
        }
        let unwritable = |error| ClaimError::Unwritable(path.clone(), error);
        if !kind.may_replace(&path).map_err(unwritable)? {
            return Err(ClaimError::OtherKind { flag, path, kind: kind.name });
        }
        check_replaceable(&path).map_err(unwritable)?;
        self.written.push((path, flag));
        Ok(())
    }

    fn reads(&mut self, path: &Path, role: &'static str) -> Result<(), ClaimError> {
        if handle(path).is_some_and(|file| Handle::stdout().is_ok_and(|stdout| file == stdout)) {
            let flag = "standard output".to_owned();
            return Err(ClaimError::InUse { flag, path: path.to_owned(), role });
        }
        if let Some((path, flag)) = self.written.iter().find(|(written, _)| is_same(path, written))
        {
            return Err(ClaimError::InUse { flag: flag.clone(), path: path.clone(), role });
        }
        self.read.push((path.to_owned(), role));
        Ok(())
    }
}

/// Whether two paths lead to one regular file, or will when it is made.
fn is_same(one: &Path, output: &Path) -> bool {
    if !output.exists() {
        return place(one).is_some_and(|one| Some(one) == place(output));
    }
    handle(one).is_some_and(|one| Some(one) == handle(output))
}

/// Only of a regular file: opening a pipe would wait for a writer, and all share a terminal.
fn handle(path: &Path) -> Option<Handle> {
    let is_file = |stdin: &Handle| stdin.as_file().metadata().is_ok_and(|found| found.is_file());
    if path.as_os_str() == "-" {
        return Handle::stdin().ok().filter(is_file);
    }
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn place(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(past_links(path).ok()?).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
