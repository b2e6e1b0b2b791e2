//! Running the binaries under test.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;

/// The path of our own engine.
pub(crate) const ENGINE: &str = env!("CARGO_BIN_EXE_plyforge-engine");

/// The path of the CLI.
pub(crate) const PLYFORGE: &str = env!("CARGO_BIN_EXE_plyforge");

/// What a finished command printed, and its exit code.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub(crate) fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn json(self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// Runs `plyforge` with nothing on its standard input.
pub(crate) fn plyforge(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
    run(Command::new(PLYFORGE).args(arguments))
}

/// Runs `plyforge` with `input` on its standard input.
pub(crate) fn plyforge_reading(
    input: impl Into<Vec<u8>>,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Ran {
    run(Command::new(PLYFORGE).args(arguments).write_stdin(input))
}

/// Runs `plyforge` in `folder`.
pub(crate) fn plyforge_in(
    folder: impl AsRef<Path>,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Ran {
    run(Command::new(PLYFORGE).args(arguments).current_dir(folder))
}

/// Runs a command to its end. One that hangs fails its test instead of the whole run.
pub(crate) fn run(command: &mut Command) -> Ran {
    let output = command.timeout(Duration::from_secs(300)).output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// The path of one of the workspace's examples, which `cargo test` builds beside the tests.
pub(crate) fn example(name: &str) -> String {
    let path = Path::new(PLYFORGE).with_file_name(format!("examples/{name}{EXE_SUFFIX}"));
    assert!(path.is_file(), "build it first: cargo build --workspace --example {name}");
    path.to_str().unwrap().to_owned()
}
