//! Whole files: read within a limit, and replaced so that a reader never sees a part.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("report");
//! plyforge_io::replace(&path, |file| write!(file, "{} nodes", 20))?;
//! assert_eq!(plyforge_io::read(&path, 1 << 20)?, b"20 nodes");
//! # Ok::<(), std::io::Error>(())
//! ```

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use crate::Draft;

/// The bytes of a regular file, unless there are more than `limit`.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    // Asked before it is opened, since opening a pipe would wait for a writer.
    let found = path.metadata()?;
    if !found.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if found.len() > limit {
        let limit = match limit.trailing_zeros() {
            30.. => format!("{} GiB", limit >> 30),
            20.. => format!("{} MiB", limit >> 20),
            _ => format!("{limit} bytes"),
        };
        return Err(io::Error::other(format!("it is above the limit of {limit}")));
    }
    let mut bytes = Vec::with_capacity(found.len() as usize);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Replaces the file with what `write` gives. A device, such as `/dev/null`, is only written to.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut file = BufWriter::new(file);
        write(&mut file).and_then(|()| file.flush())
    };
    if is_device_or_pipe(path) {
        return fill(&File::options().write(true).open(path)?);
    }
    let draft = Draft::of(path)?;
    fill(draft.file())?;
    draft.replace().map(drop)
}

/// Fails now, rather than after the work, if [`replace`] would. It changes nothing.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    if is_device_or_pipe(path) {
        return Ok(());
    }
    if path.exists() {
        File::options().append(true).open(path)?;
    } else if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it names a folder; add a file name"));
    }
    Draft::of(path).map(drop)
}

pub(crate) fn is_device_or_pipe(path: &Path) -> bool {
    let is_null_device = cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul");
    is_null_device || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}
