//! Whole files, with errors that name them.

use std::path::Path;

use anyhow::{Context, Result};
use plyforge_io::{Claims, FileKind};

/// Parses a file of at most `most_bytes`.
pub(crate) fn read<T, E: Into<anyhow::Error>>(
    path: &Path,
    most_bytes: u64,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T> {
    let read = || parse(&plyforge_io::read(path, most_bytes)?).map_err(Into::into);
    read().with_context(|| format!("cannot use {}", path.display()))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    plyforge_io::replace(path, |file| file.write_all(bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses an `--out` that cannot be written, or that holds another kind of file, such as games.
pub(crate) fn claim_output(path: &Path, kind: FileKind) -> Result<()> {
    Ok(Claims::new().output("--out", path, kind)?)
}
