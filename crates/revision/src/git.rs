//! Running git.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use plyforge_system::path_from;

use crate::Error;

/// What a hook's environment would otherwise point at the user's own checkout.
pub(crate) const LOCATING_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

/// Git, in one folder, with no hooks and no questions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Git<'a> {
    folder: &'a Path,
    index: Option<&'a Path>,
}

/// The arguments of one git command.
pub(crate) trait Args: IntoIterator<Item: AsRef<OsStr>> {}

impl<List: IntoIterator<Item: AsRef<OsStr>>> Args for List {}

impl<'a> Git<'a> {
    pub(crate) fn at(folder: &'a Path) -> Self {
        Self { folder, index: None }
    }

    /// Uses this index file, and leaves the repository's own alone.
    pub(crate) fn with_index(self, index: &'a Path) -> Self {
        Self { index: Some(index), ..self }
    }

    /// What the command prints, without its last line break.
    pub(crate) fn run(self, args: impl Args) -> Result<Vec<u8>, Error> {
        let args: Vec<_> = args.into_iter().map(|arg| arg.as_ref().to_owned()).collect();
        let mut git = Command::new("git");
        for variable in LOCATING_VARIABLES {
            git.env_remove(variable);
        }
        git.envs(self.index.map(|index| ("GIT_INDEX_FILE", index))).env("GIT_TERMINAL_PROMPT", "0");
        git.args(["-c", "core.hooksPath=/dev/null", "-C"]).arg(self.folder).args(&args);
        let mut output = git.output().map_err(Error::NoGit)?;
        if !output.status.success() {
            let command = args.join(OsStr::new(" ")).to_string_lossy().into_owned();
            let said = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            return Err(Error::Git { command, said });
        }
        output.stdout.pop_if(|last| *last == b'\n');
        Ok(output.stdout)
    }

    pub(crate) fn text(self, args: impl Args) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.run(args)?).into_owned())
    }

    pub(crate) fn path(self, args: impl Args) -> Result<PathBuf, Error> {
        Ok(path_from(&self.run(args)?))
    }

    /// The paths that `git ls-files` lists with these flags.
    pub(crate) fn files(self, flags: &[&str]) -> Result<Vec<PathBuf>, Error> {
        let list = self.run(["ls-files", "-z"].iter().chain(flags))?;
        Ok(list.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(path_from).collect())
    }

    /// The hash of the commit that goes by `name`, if it is here.
    pub(crate) fn commit(self, name: &str) -> Option<String> {
        let object = self.text(["rev-parse", "--verify", "--end-of-options", name]).ok()?;
        self.text(["rev-parse", "--verify", &format!("{object}^{{commit}}")]).ok()
    }

    /// The path and the commit of each submodule of `commit`.
    pub(crate) fn submodules(self, commit: &str) -> Result<Vec<(PathBuf, String)>, Error> {
        let tree = self.run(["ls-tree", "-r", "-z", commit])?;
        let links = tree.split(|&byte| byte == 0).filter_map(|entry| {
            let link = entry.strip_prefix(b"160000 commit ")?;
            let (hash, path) = link.split_at(link.iter().position(|&byte| byte == b'\t')?);
            Some((path_from(&path[1..]), String::from_utf8_lossy(hash).into_owned()))
        });
        Ok(links.collect())
    }
}
