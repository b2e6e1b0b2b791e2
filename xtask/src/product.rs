//! The ordinary release build of the CLI.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::{Run, cargo};

/// The binaries `plyforge` and `plyforge-engine`.
#[derive(Clone, Debug)]
pub(crate) struct Product {
    /// Cargo's target folder.
    pub(crate) target: PathBuf,
    /// Whether tasks may compile what they need.
    pub(crate) may_build: bool,
}

impl Product {
    pub(crate) fn of_working_tree(may_build: bool) -> Result<Self> {
        Self { target: target_folder()?, may_build }.built_from(root())
    }

    /// The same binaries as a git revision has them.
    pub(crate) fn of_revision(&self, revision: &str) -> Result<Self> {
        let git = || {
            let mut git = Command::new("git");
            git.current_dir(root());
            git
        };
        let commit = format!("{revision}^{{commit}}");
        let commit = git().args(["rev-parse", "--verify", "--end-of-options", &commit]).text();
        let commit = commit.with_context(|| format!("{revision} is not a git revision"))?;
        let (commit, folder) = (commit.trim(), self.target.join("against"));
        let (source, index) = (folder.join("source"), folder.join("index"));
        // An index of its own leaves the repository untouched, and unchanged files uncompiled.
        fs::create_dir_all(&source)?;
        let mut checkout = git();
        checkout.env("GIT_INDEX_FILE", index).arg("--work-tree").arg(&source);
        checkout.args(["read-tree", "--reset", "-u", commit]).run()?;
        Self { target: folder.join("target"), may_build: true }.built_from(&source)
    }

    /// `plyforge` with these arguments.
    pub(crate) fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(self.cli());
        command.args(args);
        command
    }

    /// The path of `plyforge`.
    pub(crate) fn cli(&self) -> PathBuf {
        self.binary("plyforge")
    }

    /// The path of `plyforge-engine`.
    pub(crate) fn engine(&self) -> PathBuf {
        self.binary("plyforge-engine")
    }

    /// The counting back ends that this CPU runs, fastest first.
    pub(crate) fn backends(&self) -> Result<Vec<&'static str>> {
        let mut backends = Vec::new();
        let wide: &[_] =
            if cfg!(target_arch = "aarch64") { &["neon"] } else { &["avx512", "avx2"] };
        for &backend in wide.iter().chain(&["portable"]) {
            let tried = self.command(["perft", "1", "--backend", backend]).exits_with(&[0, 2])?;
            if tried.status.success() {
                backends.push(backend);
            } else {
                println!("this CPU lacks {backend}, so that back end is left out");
            }
        }
        ensure!(!backends.is_empty(), "no back end runs");
        Ok(backends)
    }

    /// A command that runs a script of xtask/interop/, in a Python that has python-chess.
    pub(crate) fn script(&self, name: &str) -> Result<Command> {
        let mut command = Command::new(self.python()?);
        command.arg(root().join("xtask/interop").join(name));
        Ok(command)
    }

    /// The Python that `PLYFORGE_PYTHON` names, or the one that CI sets up, or the system's.
    pub(crate) fn python(&self) -> Result<PathBuf> {
        let of_ci = Some(self.target.join("venv/bin/python")).filter(|path| path.exists());
        let python = env::var_os("PLYFORGE_PYTHON").map(PathBuf::from).or(of_ci);
        let python = python.unwrap_or_else(|| "python3".into());
        let import = Command::new(&python).args(["-c", "import chess"]).text();
        import
            .context("python-chess is not installed: pip install chess, or set PLYFORGE_PYTHON")?;
        Ok(python)
    }

    fn binary(&self, name: &str) -> PathBuf {
        self.target.join("release").join(format!("{name}{EXE_SUFFIX}"))
    }

    fn built_from(self, source: &Path) -> Result<Self> {
        if self.may_build {
            let mut build = cargo();
            build.current_dir(source).args(["build", "--release", "--package", "plyforge"]);
            build.arg("--target-dir").arg(&self.target).run()?;
        }
        let binary = self.cli();
        ensure!(binary.is_file(), "{} has not been built", binary.display());
        Ok(self)
    }
}

/// Cargo's target folder. We run from `<target>/<profile>/`, wherever it was told to put that.
pub(crate) fn target_folder() -> Result<PathBuf> {
    let xtask = env::current_exe()?;
    Ok(xtask.ancestors().nth(2).context("cannot find the target folder")?.to_owned())
}

/// The top of the repository.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}
