//! Running the user's build.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{mem, thread};

use plyforge_system::{MERGE_OUTPUT, Pipes};
use tempfile::TempDir;

use crate::Error;
use crate::git::LOCATING_VARIABLES;
use crate::repository::{Repository, Revision};
use crate::worktree::Worktree;

/// The longest wait between looks at whether to stop.
const SLICE: Duration = Duration::from_millis(20);

/// How to build any revision of a repository. Paths are from the folder around which it was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Builder {
    /// Where the revisions come from.
    pub repository: Repository,
    /// The program that builds, and its arguments.
    pub command: Vec<String>,
    /// The file that it makes.
    pub binary: PathBuf,
    /// Untracked files and folders that it needs.
    pub copies: Vec<PathBuf>,
    /// Any untracked file with one of these endings is copied too.
    pub copied_endings: &'static [&'static str],
    /// Once this is true, all that the build has started is killed.
    pub should_stop: fn() -> bool,
}

/// A finished build. Its files last as long as this does.
#[derive(Debug)]
#[non_exhaustive]
pub struct Built {
    /// The whole path of the program.
    pub binary: PathBuf,
    /// The copy of the folder around which the repository was found.
    pub folder: PathBuf,
    _scratch: TempDir,
}

/// What happens during a build.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// This submodule's commit is not in the user's checkout, and could not be fetched.
    MissingSubmodule(&'a Path),
    /// This file was copied in for its ending.
    Copied(&'a Path),
    /// The build printed this line.
    Printed(&'a str),
}

impl Builder {
    /// A build that needs nothing but what is committed.
    pub fn new(repository: Repository, command: Vec<String>, binary: impl Into<PathBuf>) -> Self {
        let (binary, copies) = (binary.into(), Vec::new());
        Self { repository, command, binary, copies, copied_endings: &[], should_stop: || false }
    }

    /// Checks `revision` out with its submodules, and builds it.
    pub fn build(
        &self,
        revision: &Revision,
        mut on_event: impl FnMut(Event<'_>),
    ) -> Result<Built, Error> {
        let scratch = tempfile::Builder::new().prefix("plyforge-").tempdir();
        let scratch = scratch.map_err(Error::Scratch)?;
        let top = scratch.path().join("tree");
        let worktree = Worktree::add(&self.repository, revision, &top)?;
        worktree.missing_submodules.iter().for_each(|it| on_event(Event::MissingSubmodule(it)));
        for path in &self.copies {
            worktree.copy(&self.repository, &self.repository.prefix.join(path))?;
        }
        for path in self.found_by_ending()?.iter().filter(|path| !top.join(path).exists()) {
            worktree.copy(&self.repository, path)?;
            on_event(Event::Copied(path));
        }

        let (folder, mut output) = (top.join(&self.repository.prefix), Excerpt::default());
        let status = self.run(&folder, |line| {
            on_event(Event::Printed(line));
            output.add(line);
        })?;
        let (binary, output) = (folder.join(&self.binary), output.into_lines());
        if !status.success() {
            Err(Error::Build { status, output })
        } else if !binary.is_file() {
            Err(Error::NoBinary { binary: self.binary.clone(), output })
        } else {
            Ok(Built { binary, folder, _scratch: scratch })
        }
    }

    /// The user's own build of the binary is never among them.
    fn found_by_ending(&self) -> Result<Vec<PathBuf>, Error> {
        let Repository { top, prefix } = &self.repository;
        let binary = top.join(prefix).join(&self.binary).canonicalize().ok();
        let mut files = self.repository.untracked(self.copied_endings)?;
        files.retain(|file| top.join(file).canonicalize().ok() != binary);
        Ok(files)
    }

    fn run(&self, folder: &Path, mut on_line: impl FnMut(&str)) -> Result<ExitStatus, Error> {
        let mut words = MERGE_OUTPUT.iter().copied().chain(self.command.iter().map(String::as_str));
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(folder);
        for variable in LOCATING_VARIABLES {
            command.env_remove(variable);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut pipes = Pipes::spawn(&mut command).map_err(Error::Start)?;
        pipes.close_input();

        let mut line = Vec::new();
        let mut take = |bytes: &[u8]| {
            for &byte in bytes {
                match byte {
                    b'\n' | b'\r' if line.is_empty() => {}
                    b'\n' | b'\r' => on_line(&String::from_utf8_lossy(&mem::take(&mut line))),
                    _ if line.len() < Excerpt::LINE_BYTES => line.push(byte),
                    _ => {}
                }
            }
        };
        while !(self.should_stop)() {
            // Asked first, so that all that it printed is read. A daemon may keep the pipe open.
            let status = pipes.status();
            let is_open = pipes.stdout_is_open() || pipes.stderr_is_open();
            if !is_open {
                thread::sleep(SLICE / 20);
            } else if pipes.wait(SLICE, false, |_, bytes| take(bytes)).map_err(Error::Start)? {
                continue;
            }
            if let Some(status) = status {
                take(b"\n");
                return Ok(status);
            }
        }
        Err(Error::Interrupted)
    }
}

/// The end of a build's output, and its first error, which a parallel build leaves far behind.
#[derive(Debug, Default)]
struct Excerpt {
    first_error: Vec<String>,
    last: VecDeque<String>,
}

impl Excerpt {
    const LINE_BYTES: usize = 300;
    const ERROR_LINES: usize = 6;
    const LAST_LINES: usize = 24;

    fn add(&mut self, line: &str) {
        self.last.push_back(line.to_owned());
        if self.last.len() > Self::LAST_LINES
            && let Some(old) = self.last.pop_front()
            && self.first_error.len() < Self::ERROR_LINES
            && (!self.first_error.is_empty() || old.contains("error:") || old.contains("error["))
        {
            self.first_error.push(old);
        }
    }

    fn into_lines(self) -> Vec<String> {
        let gap = (!self.first_error.is_empty()).then(|| "...".to_owned());
        self.first_error.into_iter().chain(gap).chain(self.last).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_outlasts_any_amount_of_later_output() {
        let mut excerpt = Excerpt::default();
        excerpt.add("cc -Werror -c a.c");
        excerpt.add("a.c:3: error: expected `;`");
        (0..1000).for_each(|nth| excerpt.add(&format!("warning {nth}")));
        let lines = excerpt.into_lines();
        assert_eq!(lines.len(), 31);
        assert_eq!([&lines[0], &lines[30]], ["a.c:3: error: expected `;`", "warning 999"]);
    }
}
