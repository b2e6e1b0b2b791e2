//! What the tests of `bench`, `compare` and `profile` share.

use std::fs;
use std::os::unix::fs::PermissionsExt;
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

/// Compares `text` with its snapshot, but for what depends on the clock or on this machine.
pub(crate) fn assert_steady(name: &str, text: &str) {
    let filters = vec![
        (r"/bin/sh '[^']*'", "MOCK"),
        (r"(?m)(^|, on ).*, \d{4}-\d\d-\d\d \d\d:\d\d UTC", "${1}CPU, DATE"),
        (r"[+-]\d+\.\d\d% \([^)]*\)", "SPEED"),
        (r"\b[0-9a-f]{10}\b", "HASH"),
        (r"\d+ rounds?", "ROUNDS"),
        (r"[\d.]+ (m?s\b|[kMG]?/s)|\d+ min \d+ s", "TIME"),
        (r"  +", "  "),
    ];
    insta::with_settings!({ filters => filters }, { insta::assert_snapshot!(name, text) });
}

/// Runs `plyforge` where the only program is `tool`, if it has a script.
pub(crate) fn plyforge_with_tool(tool: &str, script: Option<&str>, arguments: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    if let Some(script) = script {
        let path = folder.path().join(tool);
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    run(assert_cmd::Command::new(PLYFORGE).args(arguments).env("PATH", folder.path()))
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
