//! Training data: whole games, at four bytes a ply, in folders of small files.

mod file;
mod game;

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};

pub(crate) use self::file::{PlaySettings, Shard};
pub(crate) use self::game::{Game, Outcome, Turn};
use crate::files;

const EXTENSION: &str = "games";
const MOST_BYTES: u64 = 16 << 20;

pub(crate) fn path_of(folder: &Path, number: u32) -> PathBuf {
    folder.join(format!("{number:06}.{EXTENSION}"))
}

pub(crate) fn read_file(path: &Path) -> Result<Shard> {
    files::read(path, MOST_BYTES, Shard::from_bytes)
}

/// The games of a folder, in the order of its files' names.
pub(crate) fn read_folder(folder: &Path) -> Result<Vec<Game>> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>();
    let mut paths: Vec<_> = list().with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    ensure!(!paths.is_empty(), "{} has no .{EXTENSION} file", folder.display());
    paths.sort();
    let mut games = Vec::new();
    for path in paths {
        games.extend(read_file(&path)?.games);
    }
    Ok(games)
}
