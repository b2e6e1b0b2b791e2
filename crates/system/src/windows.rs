//! Windows: job objects for process groups, and backslashes that escape nothing.

#![expect(missing_docs, reason = "`unix` has them")]

mod lock;
mod pipes;

use std::borrow::Cow;
use std::os::windows::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

pub use self::lock::flock;
pub use self::pipes::Pipes;

/// Never made: a copy keeps its original's dates, so they do not tell two files apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileStamp(());

impl FileStamp {
    pub fn of(_file: &fs::Metadata) -> Option<Self> {
        None
    }
}

pub fn raise_open_file_limit() {}

pub fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Making a link takes a privilege, so its file is copied.
pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to).map(drop)
}

/// The program is found as `cmd` finds it: in `folder` first, and with any ending of `PATHEXT`.
pub fn command_in(folder: &Path, words: &[String]) -> Command {
    let name = words.first().map_or("", String::as_str);
    let found = which::which(folder.join(name));
    let found = found.or_else(|_| which::which_in(name, env::var_os("PATH"), folder));
    let mut command = Command::new(found.unwrap_or(name.into()));
    command.args(words.iter().skip(1)).current_dir(folder);
    command
}

pub fn split_words(line: &str) -> Option<Vec<String>> {
    // No command line holds a NUL, so it can stand in for the backslash.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

pub fn quote_word(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || r"\/:._-+=".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(['"', '$', '`']) {
        format!("'{}'", word.replace('\'', r#"'"'"'"#)).into()
    } else {
        format!("\"{word}\"").into()
    }
}

pub(crate) fn read_once(file: &fs::File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}
