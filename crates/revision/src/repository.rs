//! Finding revisions by their names.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::git::Git;

/// The git repository around a folder.
#[derive(Clone, Debug)]
pub struct Repository {
    pub(crate) top: PathBuf,
    /// The way from the top to that folder.
    pub(crate) prefix: PathBuf,
}

/// What can be built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Revision {
    /// The commit with this full hash.
    Commit(String),
    /// The files as they are, committed or not.
    WorkingTree,
}

/// An entry of the log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    /// Its full hash.
    pub hash: String,
    /// Its whole message.
    pub message: String,
}

/// Folders of build products, in which a file's ending says little.
const PRODUCTS: [&str; 4] = ["target", "build", "CMakeFiles", "node_modules"];

impl Revision {
    /// The hash, if it is a commit.
    pub fn hash(&self) -> Option<&str> {
        match self {
            Self::Commit(hash) => Some(hash),
            Self::WorkingTree => None,
        }
    }
}

impl Commit {
    /// The first line of its message.
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

impl Repository {
    /// The repository that `folder` is in. Builds run in that folder's copy.
    pub fn around(folder: &Path) -> Result<Self, Error> {
        let ask = |what| match Git::at(folder).path(["rev-parse", what]) {
            Err(Error::Git { said, .. }) => Err(Error::NoRepository(said)),
            answer => answer,
        };
        Ok(Self { top: ask("--show-toplevel")?, prefix: ask("--show-prefix")? })
    }

    /// The revision that git knows by `name`. `.` is the working tree.
    pub fn revision(&self, name: &str) -> Result<Revision, Error> {
        match name {
            "." => self.commit("HEAD").map(|_| Revision::WorkingTree),
            _ => self.commit(name).map(Revision::Commit),
        }
    }

    /// The commit `name` and its ancestors, newest first, up to `most` of them.
    pub fn ancestry(&self, name: &str, most: usize) -> Result<Vec<Commit>, Error> {
        self.log(&[&format!("--max-count={most}"), &self.commit(name)?])
    }

    /// The commits of `FIRST..LAST` along their first parents, oldest first, after the commit
    /// that they start from. A single name means all of its history.
    pub fn range(&self, range: &str) -> Result<Vec<Commit>, Error> {
        let end = |name: &str| self.commit(if name.is_empty() { "HEAD" } else { name });
        let ends = match range.split_once("..") {
            Some((first, last)) => [end(last)?, format!("^{}", end(first)?)].to_vec(),
            None => vec![end(range)?],
        };
        let ends = ends.iter().map(String::as_str);
        let mut commits = self.log(&ends.chain(["--first-parent"]).collect::<Vec<_>>())?;
        if let Some(start) =
            commits.last().and_then(|it| self.git().commit(&format!("{}^", it.hash)))
        {
            commits.extend(self.ancestry(&start, 1)?);
        }
        commits.reverse();
        if commits.len() < 2 { Err(Error::ShortRange(range.to_owned())) } else { Ok(commits) }
    }

    /// How to get the commits that are missing, if this is a shallow clone.
    pub fn advice_if_shallow(&self) -> Option<&'static str> {
        let answer = self.git().text(["rev-parse", "--is-shallow-repository"]);
        answer.is_ok_and(|answer| answer == "true").then_some(
            "this is a shallow clone, so run `git fetch --unshallow`, or check out with \
             `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab",
        )
    }

    /// The paths, from the top, of the untracked files with these endings.
    pub(crate) fn untracked(&self, endings: &[&str]) -> Result<Vec<PathBuf>, Error> {
        if endings.is_empty() {
            return Ok(Vec::new());
        }
        let mut flags = vec!["--others".to_owned()];
        flags.extend(PRODUCTS.map(|folder| format!("--exclude={folder}/")));
        flags.extend(endings.iter().map(|ending| format!(":(icase)*.{ending}")));
        self.git().files(&flags.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub(crate) fn git(&self) -> Git<'_> {
        Git::at(&self.top)
    }

    fn log(&self, selection: &[&str]) -> Result<Vec<Commit>, Error> {
        let log = ["log", "-z", "--no-show-signature", "--format=%H %B"];
        let log = self.git().text(log.iter().chain(selection).chain(&["--"]))?;
        let entries = log.split('\0').filter_map(|entry| entry.split_once(' '));
        Ok(entries.map(|(hash, text)| Commit { hash: hash.into(), message: text.into() }).collect())
    }

    fn commit(&self, name: &str) -> Result<String, Error> {
        let git = self.git();
        git.commit(name).ok_or_else(|| {
            let advice = if git.commit(&format!("origin/{name}")).is_some() {
                format!("write `origin/{name}`")
            } else {
                let usual = "give a branch, a tag, a commit, or `.` for the working tree";
                self.advice_if_shallow().unwrap_or(usual).to_owned()
            };
            Error::Unknown { name: name.to_owned(), advice }
        })
    }
}
