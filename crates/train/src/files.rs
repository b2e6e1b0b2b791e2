//! Reading and writing whole files, with errors that name them.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use plyforge_eval::Network;

/// Parses a file of at most `most_bytes`.
pub(crate) fn read<T, E: Into<anyhow::Error>>(
    path: &Path,
    most_bytes: u64,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T> {
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(most_bytes + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= most_bytes, "it is over {} MiB", most_bytes >> 20);
        parse(&bytes).map_err(Into::into)
    };
    read().with_context(|| format!("cannot use {}", path.display()))
}

pub(crate) fn read_network(path: &Path) -> Result<Network> {
    read(path, Network::MOST_BYTES, Network::from_bytes)
}

/// Replaces the file whole, or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || -> Result<()> {
        let create = |path: &Path| File::create_new(path);
        let mut file = tempfile::Builder::new().make_in(folder_of(path), create)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now, rather than after the work, if there is no folder to put the file in.
pub(crate) fn check_destination(path: &Path) -> Result<()> {
    let has_folder = fs::metadata(folder_of(path)).is_ok_and(|folder| folder.is_dir());
    ensure!(has_folder, "cannot write {}: there is no such folder", path.display());
    ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
