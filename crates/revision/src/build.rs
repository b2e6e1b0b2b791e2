//! Running the user's build.

use std::collections::VecDeque;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;
use std::{mem, thread};

use plyforge_system::{Pipes, command_in};

use crate::Error;
use crate::cache::{Cache, Key, Slot};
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
    /// The folder in which it runs.
    pub subfolder: PathBuf,
    /// The file that it makes, from that folder.
    pub binary: PathBuf,
    /// Untracked files and folders that it needs.
    pub copies: Vec<PathBuf>,
    /// Any untracked file with one of these endings is copied too.
    pub copied_endings: &'static [&'static str],
    /// Where the builds of commits are kept.
    pub cache: Option<Cache>,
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
    _slot: Slot,
}

/// What happens during a build.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// This submodule's commit is not in the user's checkout, and could not be fetched.
    MissingSubmodule(&'a Path),
    /// This file was copied in for its ending.
    Copied(&'a Path),
    /// An earlier run's build is used.
    Cached,
    /// The build printed this line.
    Printed(&'a str),
}

impl Builder {
    /// A build that needs nothing but what is committed.
    pub fn new(repository: Repository, command: Vec<String>, binary: impl Into<PathBuf>) -> Self {
        Self {
            repository,
            command,
            subfolder: PathBuf::new(),
            binary: binary.into(),
            copies: Vec::new(),
            copied_endings: &[],
            cache: None,
            should_stop: || false,
        }
    }

    /// Checks `revision` out with its submodules and builds it, unless the cache has its build.
    pub fn build(
        &self,
        revision: &Revision,
        mut on_event: impl FnMut(Event<'_>),
    ) -> Result<Built, Error> {
        let (found, mut outside) = (self.found_by_ending()?, self.outside_files());
        let slot = match (&self.cache, revision) {
            (Some(cache), Revision::Commit(hash)) => {
                cache.claim(self.key(hash, &found)?, &self.binary_from_top(), &outside)
            }
            (cache, _) => Slot::private(cache.as_ref()),
        };
        let mut slot = slot.map_err(Error::Scratch)?;
        let top = slot.tree();
        if slot.is_finished {
            on_event(Event::Cached);
        } else {
            let worktree = self.check_out(revision, &top, &found, &mut on_event)?;
            self.make(&top, &mut on_event)?;
            // With the submodule fetched, the same commit would build otherwise.
            let is_whole = worktree.missing_submodules.is_empty();
            drop(worktree);
            if is_whole {
                // A file that has changed since is one that the build writes, such as its log.
                let after = self.outside_files();
                outside.retain(|digest| after.contains(digest));
                slot.finish(&outside).map_err(Error::Scratch)?;
            }
        }
        let (binary, folder) =
            (top.join(self.binary_from_top()), top.join(&self.repository.prefix));
        Ok(Built { binary, folder, _slot: slot })
    }

    fn binary_from_top(&self) -> PathBuf {
        let mut binary = self.repository.prefix.join(&self.subfolder).join(&self.binary);
        // On Windows, `make EXE=engine` makes `engine.exe`, and nothing else could be run.
        let ending = binary.extension().unwrap_or_default().to_ascii_lowercase();
        if !["exe", "bat", "cmd"].iter().any(|&runnable| ending == runnable) {
            binary.as_mut_os_string().push(EXE_SUFFIX);
        }
        binary
    }

    fn copies_from_top(&self) -> impl Iterator<Item = PathBuf> {
        self.copies.iter().map(|path| self.repository.prefix.join(path))
    }

    /// What could make two builds of a commit differ, but for the outside files.
    fn key(&self, commit: &str, found: &[PathBuf]) -> Result<Key, Error> {
        let mut key = Key::of_machine();
        key.add((commit, &self.command, &self.repository.prefix, &self.subfolder, &self.binary));
        for path in self.copies_from_top().chain(found.to_vec()) {
            key.add(&path);
            let path = self.repository.top.join(path);
            key.add_content(&path).map_err(|error| Error::Unreadable(path, error))?;
        }
        Ok(key)
    }

    /// The digest of each file outside the worktree that the command names.
    fn outside_files(&self) -> Vec<String> {
        let words = self.command.iter().flat_map(|word| word.split([' ', '=', ';', '\'', '"']));
        let named = words.chain(self.command.iter().map(String::as_str)).map(PathBuf::from);
        let is_bare = |name: &&String| Path::new(name).components().count() == 1;
        let program = self.command.first().filter(is_bare).and_then(|it| which::which(it).ok());
        let files = named.filter(|path| path.is_absolute() && path.is_file()).chain(program);
        let digest = |path: PathBuf| {
            let mut key = Key::default();
            key.add(&path);
            key.add_content(&path).ok().map(|()| key.digest())
        };
        files.filter_map(digest).collect()
    }

    fn check_out(
        &self,
        revision: &Revision,
        top: &Path,
        found: &[PathBuf],
        on_event: &mut impl FnMut(Event<'_>),
    ) -> Result<Worktree, Error> {
        let worktree = Worktree::add(&self.repository, revision, top)?;
        worktree.missing_submodules.iter().for_each(|it| on_event(Event::MissingSubmodule(it)));
        self.copies_from_top().try_for_each(|path| worktree.copy(&self.repository, &path))?;
        for path in found.iter().filter(|path| !top.join(path).exists()) {
            worktree.copy(&self.repository, path)?;
            on_event(Event::Copied(path));
        }
        Ok(worktree)
    }

    fn make(&self, top: &Path, on_event: &mut impl FnMut(Event<'_>)) -> Result<(), Error> {
        let folder = self.repository.prefix.join(&self.subfolder);
        if !top.join(&folder).is_dir() {
            return Err(Error::NoFolder(folder));
        }
        let mut output = Excerpt::default();
        let status = self.run(&top.join(folder), |line| {
            on_event(Event::Printed(line));
            output.add(line);
        })?;
        let output = output.into_lines();
        if !status.success() {
            Err(Error::Build { status, output })
        } else if !top.join(self.binary_from_top()).is_file() {
            Err(Error::NoBinary { binary: self.subfolder.join(&self.binary), output })
        } else {
            Ok(())
        }
    }

    /// The user's own build of the binary is never among them.
    fn found_by_ending(&self) -> Result<Vec<PathBuf>, Error> {
        let top = &self.repository.top;
        let binary = top.join(self.binary_from_top()).canonicalize().ok();
        let mut files = self.repository.untracked(self.copied_endings)?;
        files.retain(|file| top.join(file).canonicalize().ok() != binary);
        Ok(files)
    }

    fn run(&self, folder: &Path, mut on_line: impl FnMut(&str)) -> Result<ExitStatus, Error> {
        let mut command = command_in(folder, &self.command);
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
