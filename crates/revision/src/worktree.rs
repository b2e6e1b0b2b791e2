//! A temporary checkout.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::git::Git;
use crate::{Repository, Revision, RevisionError, files};

/// A revision's files in a temporary git worktree, which is removed when this is dropped.
#[derive(Debug)]
pub struct Worktree {
    repository: Repository,
    scratch: TempDir,
    missing_submodules: Vec<PathBuf>,
}

impl Repository {
    /// Checks `revision` out with its submodules. The user's files, index and hooks are left alone.
    pub fn check_out(&self, revision: &Revision) -> Result<Worktree, RevisionError> {
        let scratch = tempfile::Builder::new().prefix("plyforge-").tempdir();
        let scratch = scratch.map_err(RevisionError::Scratch)?;
        let mut tree =
            Worktree { repository: self.clone(), scratch, missing_submodules: Vec::new() };
        let top = tree.top();
        let add = |commit: &str, checkout: &str| {
            let add = ["worktree", "add", "--detach", checkout].map(Path::new);
            self.git().run(add.into_iter().chain([top.as_path(), Path::new(commit)]))
        };
        match revision {
            Revision::Commit(commit) => {
                add(commit, "--checkout")?;
                let mut lacking = files::export_submodules(&self.top, commit, &top)?;
                lacking.retain(|path| !fetch_submodule(&top, path));
                tree.missing_submodules = lacking;
            }
            Revision::WorkingTree => {
                add(&self.commit("HEAD")?, "--no-checkout")?;
                Git::at(&top).run(["read-tree", "HEAD"])?;
                files::copy_working_tree(&self.top, &top)?;
                let submodules = self.git().submodules("HEAD")?.into_iter().map(|(path, _)| path);
                let is_empty = |path: &PathBuf| {
                    top.join(path).read_dir().is_ok_and(|mut files| files.next().is_none())
                };
                let lacking = submodules.filter(is_empty);
                tree.missing_submodules = lacking.filter(|it| !fetch_submodule(&top, it)).collect();
            }
        }
        Ok(tree)
    }
}

impl Worktree {
    /// The copy of the folder around which the repository was found.
    pub fn folder(&self) -> PathBuf {
        self.top().join(&self.repository.prefix)
    }

    /// The submodules that are neither in the user's checkout nor to be fetched.
    pub fn missing_submodules(&self) -> &[PathBuf] {
        &self.missing_submodules
    }

    /// Copies in an untracked file or folder, by its path from the user's folder.
    pub fn copy(&self, path: &Path) -> Result<(), RevisionError> {
        self.copy_from_top(&self.repository.prefix.join(path))
    }

    /// Copies in the untracked files that look like neural networks, and returns their paths.
    /// `binary`, from the user's folder, is never one.
    pub fn copy_networks(&self, binary: &Path) -> Result<Vec<PathBuf>, RevisionError> {
        let Repository { top, prefix } = &self.repository;
        let binary = top.join(prefix).join(binary).canonicalize().ok();
        let mut networks = files::networks(top)?;
        networks.retain(|file| top.join(file).canonicalize().ok() != binary);
        networks.retain(|file| !self.top().join(file).exists());
        networks.iter().try_for_each(|file| self.copy_from_top(file))?;
        Ok(networks)
    }

    fn copy_from_top(&self, path: &Path) -> Result<(), RevisionError> {
        // A link to a network often leads out of the repository, so it is followed.
        let from = self.repository.top.join(path);
        let from = from.canonicalize().map_err(|error| RevisionError::Copy(from, error))?;
        files::copy_missing(&from, &self.top().join(path))
    }

    fn top(&self) -> PathBuf {
        self.scratch.path().join("tree")
    }
}

impl Drop for Worktree {
    fn drop(&mut self) {
        // With the files gone, git has no ground to refuse, and only forgets the worktree.
        let top = self.top();
        let _ = fs::remove_dir_all(&top);
        let remove = ["worktree", "remove", "--force", "--force"].map(Path::new);
        let _ = self.repository.git().run(remove.into_iter().chain([top.as_path()]));
    }
}

/// Clones a submodule into the worktree. `--init` would write to the user's configuration.
fn fetch_submodule(top: &Path, path: &Path) -> bool {
    let update = ["-c", "submodule.active=.", "submodule", "update", "--recursive", "--"];
    let fetched = Git::at(top).run(update.map(Path::new).into_iter().chain([path]));
    fetched.is_ok() && top.join(path).join(".git").exists()
}
