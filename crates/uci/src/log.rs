use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use crate::ErrorKind;

/// A file that records whole exchanges. Its clones write to the same file, from any thread.
///
/// A line holds the seconds since the log began, the engine's label, a mark and the text. The
/// mark is `>` for what was sent, `<` for what was read, and `!` for standard error.
#[derive(Clone, Debug)]
pub struct Log(Arc<Shared>);

struct Shared {
    writer: Mutex<Box<dyn Write + Send>>,
    path: PathBuf,
    began: Instant,
}

impl Log {
    /// Begins a log, in place of any file at `path`.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        File::create(&path)?;
        Self::append(path)
    }

    /// Begins a log after whatever `path` holds.
    pub fn append(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::to(File::options().create(true).append(true).open(&path)?, path))
    }

    /// Begins a log in any stream, which errors call `path`.
    pub fn to(writer: impl Write + Send + 'static, path: impl AsRef<Path>) -> Self {
        let (writer, path) = (Mutex::new(Box::new(writer) as _), path.as_ref().to_owned());
        Self(Arc::new(Shared { writer, path, began: Instant::now() }))
    }

    /// Whether a file that begins with this text is a log.
    pub fn recognises(text: &str) -> bool {
        let line = text.lines().next().unwrap_or_default();
        line.split_once(' ').is_some_and(|(seconds, rest)| {
            let is_mark = |word| matches!(word, ">" | "<" | "!" | "#");
            seconds.contains('.') && seconds.parse::<f64>().is_ok() && rest.split(' ').any(is_mark)
        })
    }

    /// Adds lines of the caller's own, marked `#`.
    pub fn remark(&self, label: &str, text: &str) -> Result<(), ErrorKind> {
        self.record(label, '#', text.as_bytes())
    }

    /// One unbuffered append, so that threads do not interleave and a crash loses nothing.
    pub(crate) fn record(&self, label: &str, mark: char, text: &[u8]) -> Result<(), ErrorKind> {
        let seconds = self.0.began.elapsed().as_secs_f64();
        let entries: String = String::from_utf8_lossy(text)
            .split_terminator('\n')
            .map(|line| format!("{seconds:.6} {label} {mark} {}\n", line.trim_end()))
            .collect();
        (self.0.writer.lock().unwrap_or_else(PoisonError::into_inner))
            .write_all(entries.as_bytes())
            .map_err(|error| ErrorKind::Log(self.0.path.clone(), error))
    }
}

impl fmt::Debug for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}
