//! Running other programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

/// Ways to run a command to its end. Each error shows the command and what it printed.
pub(crate) trait Run {
    /// Runs it on our own terminal. It must succeed.
    fn run(&mut self) -> Result<()>;

    /// What it printed. It must exit with one of `codes`.
    fn exits_with(&mut self, codes: &[i32]) -> Result<Output>;

    /// Its standard output. It must succeed.
    fn text(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.exits_with(&[0])?.stdout).into_owned())
    }

    /// Its standard output as JSON. It must succeed.
    fn json<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.json_exiting_with(&[0])
    }

    /// Its standard output as JSON. It must exit with one of `codes`.
    fn json_exiting_with<T: DeserializeOwned>(&mut self, codes: &[i32]) -> Result<T> {
        let stdout = self.exits_with(codes)?.stdout;
        serde_json::from_slice(&stdout).with_context(|| format!("in this JSON:\n{}", tail(&stdout)))
    }
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("cannot start {self:?}"))?;
        ensure!(status.success(), "{self:?} ended with {status}");
        Ok(())
    }

    fn exits_with(&mut self, codes: &[i32]) -> Result<Output> {
        let output = self.output().with_context(|| format!("cannot start {self:?}"))?;
        ensure!(
            output.status.code().is_some_and(|code| codes.contains(&code)),
            "{self:?} ended with {}\n{}\n{}",
            output.status,
            tail(&output.stdout),
            tail(&output.stderr)
        );
        Ok(output)
    }
}

/// Finds an outside program, or fails with the name of the Debian package that has it.
pub(crate) fn program(name: &str, package: &str) -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    // Debian puts engines in a folder that is not on root's path.
    let folders = env::split_paths(&path).chain([PathBuf::from("/usr/games")]);
    let found = folders.map(|folder| folder.join(&file)).find(|file| Path::is_file(file));
    found.with_context(|| format!("{name} is not installed: apt-get install {package}"))
}

pub(crate) fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn tail(printed: &[u8]) -> String {
    let text = String::from_utf8_lossy(printed);
    let lines: Vec<_> = text.lines().collect();
    lines[lines.len().saturating_sub(40)..].join("\n")
}
