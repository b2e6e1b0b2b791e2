//! The files that a build needs, and a plain checkout lacks.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use plyforge_system::copy_link;

use crate::RevisionError;
use crate::git::Git;

/// The endings of neural networks' files, which are often too large to commit.
const NETWORKS: [&str; 8] = ["nnue", "nn", "net", "network", "bin", "weights", "onnx", "pb.gz"];

/// Folders of build products, in which such an ending means something else.
const PRODUCTS: [&str; 4] = ["target", "build", "CMakeFiles", "node_modules"];

/// The untracked files below `top` that look like networks.
pub(crate) fn networks(top: &Path) -> Result<Vec<PathBuf>, RevisionError> {
    let skipped = PRODUCTS.map(|folder| format!("--exclude={folder}/"));
    let wanted = NETWORKS.map(|ending| format!(":(icase)*.{ending}"));
    let flags = skipped.iter().chain(&wanted).map(String::as_str);
    Git::at(top).files(&["--others"].into_iter().chain(flags).collect::<Vec<_>>())
}

/// Copies all that git does not ignore, and likewise from each submodule.
pub(crate) fn copy_working_tree(from: &Path, to: &Path) -> Result<(), RevisionError> {
    for file in Git::at(from).files(&["--cached", "--others", "--exclude-standard"])? {
        let (from, to) = (from.join(&file), to.join(&file));
        match from.symlink_metadata() {
            Ok(found) if found.is_dir() && is_repository(&from) => copy_working_tree(&from, &to)?,
            Ok(_) => copy_missing(&from, &to)?,
            // It was deleted, and that is not yet committed.
            Err(_) => {}
        }
    }
    Ok(())
}

/// Copies a file, or a whole folder, but replaces nothing.
pub(crate) fn copy_missing(from: &Path, to: &Path) -> Result<(), RevisionError> {
    let failed = |error| RevisionError::Copy(from.to_owned(), error);
    let found = from.symlink_metadata().map_err(failed)?;
    if found.is_dir() {
        fs::create_dir_all(to).map_err(failed)?;
        for entry in from.read_dir().map_err(failed)? {
            let name = entry.map_err(failed)?.file_name();
            copy_missing(&from.join(&name), &to.join(&name))?;
        }
    } else if to.symlink_metadata().is_err() {
        copy_file(from, to, &found).map_err(failed)?;
    }
    Ok(())
}

/// Writes out the submodules of `commit` from their checkouts below `from`, with no network.
/// Returns the paths of those that lack the commit that is wanted.
pub(crate) fn export_submodules(
    from: &Path,
    commit: &str,
    to: &Path,
) -> Result<Vec<PathBuf>, RevisionError> {
    let mut lacking = Vec::new();
    for (path, commit) in Git::at(from).submodules(commit)? {
        let (from, to) = (from.join(&path), to.join(&path));
        if !is_repository(&from) || Git::at(&from).commit(&commit).is_none() {
            lacking.push(path);
            continue;
        }
        let scratch = tempfile::tempdir().map_err(RevisionError::Scratch)?;
        fs::create_dir_all(&to).map_err(RevisionError::Scratch)?;
        let read_tree = ["read-tree", "--no-recurse-submodules", "--reset", "-u", &commit];
        let args = [Path::new("--work-tree"), &to].into_iter().chain(read_tree.map(Path::new));
        Git::at(&from).with_index(&scratch.path().join("index")).run(args)?;
        let nested = export_submodules(&from, &commit, &to)?;
        lacking.extend(nested.iter().map(|inner| path.join(inner)));
    }
    Ok(lacking)
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

fn copy_file(from: &Path, to: &Path, found: &fs::Metadata) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    if found.is_symlink() {
        return copy_link(from, to);
    }
    fs::copy(from, to)?;
    // With its old date, `make` does not take a stale product for a fresh one.
    let _ = found.modified().and_then(|date| File::open(to)?.set_modified(date));
    Ok(())
}
