use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

/// Why a revision could not be found or built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("git did not start; on Debian, run `apt-get install git`")]
    NoGit(#[source] io::Error),
    #[error("revisions need a git repository, and git finds none here: {0}")]
    NoRepository(String),
    #[error("`{name}` is not a revision of this repository; {advice}")]
    Unknown { name: String, advice: String },
    #[error("`{0}` has no two commits; write OLDER..NEWER, and fetch both if the clone is shallow")]
    ShortRange(String),
    #[error("`git {command}` failed: {said}")]
    Git { command: String, said: String },
    #[error("cannot copy {}", .0.display())]
    Copy(PathBuf, #[source] io::Error),
    #[error("cannot read {}", .0.display())]
    Unreadable(PathBuf, #[source] io::Error),
    #[error("the revision has no folder {} to build in", .0.display())]
    NoFolder(PathBuf),
    #[error("cannot use a folder to build in")]
    Scratch(#[source] io::Error),
    #[error("cannot run the build")]
    Start(#[source] io::Error),
    #[error("the build failed ({status}){}", quoted(output))]
    Build { status: ExitStatus, output: Vec<String> },
    #[error("the build made no file {}{}", binary.display(), quoted(output))]
    NoBinary { binary: PathBuf, output: Vec<String> },
    #[error("the build was interrupted")]
    Interrupted,
}

impl Error {
    /// Whether it is the revision that does not build, while another might.
    pub fn is_broken_build(&self) -> bool {
        matches!(self, Self::NoFolder(_) | Self::Build { .. } | Self::NoBinary { .. })
    }
}

fn quoted(lines: &[String]) -> String {
    let heading = if lines.is_empty() { "" } else { "; it printed:" };
    lines.iter().fold(heading.to_owned(), |text, line| text + "\n  | " + line)
}
