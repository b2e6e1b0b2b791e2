//! What the tests of `bench`, `compare` and `profile` share.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{PLYFORGE, Ran, run};

pub(crate) const MOCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/speed/engine.sh");
pub(crate) const SUITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/speed/suite.yaml");

/// The command of the stand-in engine, with these settings.
pub(crate) fn mock(settings: &str) -> String {
    format!("/bin/sh '{MOCK}' {settings}")
}

/// Runs `plyforge` where the only programs are those in `folder`.
pub(crate) fn plyforge_with_path(folder: &Path, arguments: &[&str]) -> Ran {
    run(assert_cmd::Command::new(PLYFORGE).args(arguments).env("PATH", folder))
}

/// A git repository in a folder that goes when the test ends.
#[derive(Debug)]
pub(crate) struct Repository(TempDir);

impl Repository {
    pub(crate) fn new() -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        repository.git(&["init", "--initial-branch=main"]);
        repository
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub(crate) fn commit(&self, message: &str) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", message]);
    }

    pub(crate) fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(self.path());
        for setting in
            ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"]
        {
            git.args(["-c", setting]);
        }
        let output = git.args(arguments).output().expect("git is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}
