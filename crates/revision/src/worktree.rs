//! A revision's files, with those that a build needs and a plain checkout lacks.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use plyforge_system::copy_link;

use crate::Error;
use crate::git::Git;
use crate::repository::{Repository, Revision};

/// A git worktree, so that a build can ask git for its version. When this is dropped, git forgets
/// it, and the files stay.
#[derive(Debug)]
pub(crate) struct Worktree {
    top: PathBuf,
    /// Where the user's repository keeps its record of it.
    record: PathBuf,
    /// The submodules that are neither in the user's checkout nor to be fetched.
    pub(crate) missing_submodules: Vec<PathBuf>,
}

impl Worktree {
    /// Checks `revision` out at `top`. The user's files, index and hooks are left alone.
    pub(crate) fn add(
        repository: &Repository,
        revision: &Revision,
        top: &Path,
    ) -> Result<Self, Error> {
        let (git, commit) = (repository.git(), revision.hash().unwrap_or("HEAD"));
        let add = ["worktree", "add", "--force", "--detach", "--no-checkout"].map(Path::new);
        git.run(add.into_iter().chain([top, Path::new(commit)]))?;
        // Named outright, so that git cannot answer with a repository further up.
        let record = Git::at(top).path(["--git-dir=.git", "rev-parse", "--absolute-git-dir"])?;
        let mut tree = Self { top: top.to_owned(), record, missing_submodules: Vec::new() };

        let mut lacking = match revision {
            Revision::Commit(_) => {
                Git::at(top).run(["reset", "--hard", "--no-recurse-submodules"])?;
                export_submodules(&repository.top, commit, top)?
            }
            Revision::WorkingTree => {
                Git::at(top).run(["read-tree", commit])?;
                copy_working_tree(&repository.top, top)?;
                let is_empty = |path: &PathBuf| {
                    top.join(path).read_dir().is_ok_and(|mut files| files.next().is_none())
                };
                git.submodules(commit)?.into_iter().map(|(path, _)| path).filter(is_empty).collect()
            }
        };
        lacking.retain(|path| !fetch_submodule(top, path));
        tree.missing_submodules = lacking;
        Ok(tree)
    }

    /// Copies in a file or a folder of the user's checkout, by its path from the top.
    pub(crate) fn copy(&self, repository: &Repository, path: &Path) -> Result<(), Error> {
        // A link to a large file often leads out of the repository, so it is followed.
        let from = repository.top.join(path);
        let from = from.canonicalize().map_err(|error| Error::Copy(from, error))?;
        copy_missing(&from, &self.top.join(path))
    }
}

impl Drop for Worktree {
    fn drop(&mut self) {
        // `git worktree remove` would take the build with it, and `prune` the user's worktrees.
        let _ = fs::remove_file(self.top.join(".git"));
        let _ = fs::remove_dir_all(&self.record);
    }
}

/// Clones a submodule into the worktree. `--init` would write to the user's configuration.
fn fetch_submodule(top: &Path, path: &Path) -> bool {
    let update = ["-c", "submodule.active=.", "submodule", "update", "--recursive", "--"];
    let fetched = Git::at(top).run(update.map(Path::new).into_iter().chain([path]));
    fetched.is_ok() && is_repository(&top.join(path))
}

/// Copies all that git does not ignore, and likewise from each submodule.
fn copy_working_tree(from: &Path, to: &Path) -> Result<(), Error> {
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
fn copy_missing(from: &Path, to: &Path) -> Result<(), Error> {
    let failed = |error| Error::Copy(from.to_owned(), error);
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
fn export_submodules(from: &Path, commit: &str, to: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut lacking = Vec::new();
    for (path, commit) in Git::at(from).submodules(commit)? {
        let (from, to) = (from.join(&path), to.join(&path));
        if !is_repository(&from) || Git::at(&from).commit(&commit).is_none() {
            lacking.push(path);
            continue;
        }
        let scratch = tempfile::tempdir().map_err(Error::Scratch)?;
        fs::create_dir_all(&to).map_err(Error::Scratch)?;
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
    let copy = File::options().read(true).write(cfg!(windows)).open(to);
    let _ = copy.and_then(|copy| copy.set_modified(found.modified()?));
    Ok(())
}
