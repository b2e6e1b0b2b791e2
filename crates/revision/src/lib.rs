//! Revisions of a git repository, built where they disturb nothing.

mod build;
mod files;
mod git;
mod worktree;

use std::io;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use self::git::Git;
pub use self::worktree::Worktree;

/// The git repository around a folder.
#[derive(Clone, Debug)]
pub struct Repository {
    top: PathBuf,
    /// The way from the top to that folder.
    prefix: PathBuf,
}

/// What can be checked out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Revision {
    /// The commit with this hash.
    Commit(String),
    /// The files as they are, committed or not.
    WorkingTree,
}

/// The node count that a commit message states.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct StatedBench {
    /// The commit's short hash.
    pub commit: String,
    /// The count.
    pub nodes: u64,
}

/// Why a revision could not be found or built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum RevisionError {
    #[error("git did not start; on Debian, run `apt-get install git`")]
    NoGit(#[source] io::Error),
    #[error("revisions need a git repository, and git finds none here: {0}")]
    NoRepository(String),
    #[error("`{name}` is not a revision of this repository; {advice}")]
    Unknown { name: String, advice: String },
    #[error("no message of `{name}` or its ancestors has a line such as `Bench: 1234567`{advice}")]
    NoBenchLine { name: String, advice: String },
    #[error("`git {command}` failed: {said}")]
    Git { command: String, said: String },
    #[error("cannot copy {}", .0.display())]
    Copy(PathBuf, #[source] io::Error),
    #[error("cannot make a temporary folder")]
    Scratch(#[source] io::Error),
    #[error("the build {ending}{output}")]
    Build { ending: String, output: String },
    #[error("the build made no file {}{}", .0.display(), .1)]
    NoBinary(PathBuf, String),
}

const SHALLOW: &str = "this is a shallow clone, so run `git fetch --unshallow`, or check out with \
                       `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab";

impl Repository {
    /// The repository that `folder` is in. Builds run in that folder's copy.
    pub fn around(folder: &Path) -> Result<Self, RevisionError> {
        let ask = |what| match Git::at(folder).path(["rev-parse", what]) {
            Err(RevisionError::Git { said, .. }) => Err(RevisionError::NoRepository(said)),
            answer => answer,
        };
        Ok(Self { top: ask("--show-toplevel")?, prefix: ask("--show-prefix")? })
    }

    /// The revision that git knows by `name`. `.` is the working tree.
    pub fn revision(&self, name: &str) -> Result<Revision, RevisionError> {
        match name {
            "." => Ok(Revision::WorkingTree),
            _ => self.commit(name).map(Revision::Commit),
        }
    }

    /// The `Bench:` line of a commit. One that changes no search often has none, and then its
    /// nearest ancestor's holds.
    pub fn stated_bench(&self, name: &str) -> Result<StatedBench, RevisionError> {
        let log = ["log", "-z", "--max-count=1000", "--no-show-signature", "--format=%h %n%B"];
        let commit = self.commit(name)?;
        let log = self.git().text(log.into_iter().chain([commit.as_str(), "--"]))?;
        let line = Regex::new(r"(?im)(?:\bbench|^\s*nodes)[ \t:=]+(\d+(?:,\d{3})*)[ \t.\r]*$");
        let line = line.expect("the pattern is well formed");
        let stated = log.split('\0').find_map(|entry| {
            let (commit, message) = entry.split_once(' ')?;
            let nodes = line.captures_iter(message).last()?[1].replace(',', "").parse().ok()?;
            Some(StatedBench { commit: commit.to_owned(), nodes })
        });
        stated.ok_or_else(|| RevisionError::NoBenchLine {
            name: name.to_owned(),
            advice: if self.is_shallow() { format!("; {SHALLOW}") } else { String::new() },
        })
    }

    fn commit(&self, name: &str) -> Result<String, RevisionError> {
        let git = self.git();
        git.commit(name).ok_or_else(|| {
            let advice = if git.commit(&format!("origin/{name}")).is_some() {
                format!("write `origin/{name}`")
            } else if self.is_shallow() {
                SHALLOW.to_owned()
            } else {
                "give a branch, a tag, a commit, or `.` for the working tree".to_owned()
            };
            RevisionError::Unknown { name: name.to_owned(), advice }
        })
    }

    fn is_shallow(&self) -> bool {
        self.git().text(["rev-parse", "--is-shallow-repository"]).is_ok_and(|it| it == "true")
    }

    fn git(&self) -> Git<'_> {
        Git::at(&self.top)
    }
}
