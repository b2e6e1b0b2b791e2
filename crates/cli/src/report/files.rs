//! The files that a command names. All are claimed before any work, so that a slip of the
//! keyboard destroys nothing and is found at once.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, anyhow};
use plyforge_io::{ClaimError, Claims, FileKind};

use crate::exit::{Blame, Failure};
use crate::report::{html, output};

/// A process runs one command, and these are that command's.
static CLAIMS: Mutex<Claims> = Mutex::new(Claims::new());

pub(crate) const JUNIT: FileKind =
    FileKind::new("a JUnit report", |head| head.starts_with('<') && head.contains("<testsuite"));
pub(crate) const PAGE: FileKind = FileKind::new("a page of Plyforge's", html::recognises);
pub(crate) const SVG: FileKind =
    FileKind::new("an SVG picture", |head| head.starts_with('<') && head.contains("<svg"));

/// Adds to the command's claims.
pub(crate) fn claim(
    add: impl FnOnce(&mut Claims) -> Result<(), ClaimError>,
) -> Result<(), Failure> {
    match add(&mut CLAIMS.lock().unwrap_or_else(PoisonError::into_inner)) {
        unwritable @ Err(ClaimError::Unwritable(..)) => unwritable.cannot_run(),
        claimed => claimed.bad_input(),
    }
}

/// Claims the files that the command reads.
pub(crate) fn inputs(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Failure> {
    claim(|claims| paths.into_iter().try_for_each(|path| claims.input(path.as_ref())))
}

/// Claims the file that `flag` names, if it is given. `-` is standard output.
pub(crate) fn output(
    flag: &str,
    path: Option<&Path>,
    kind: FileKind,
) -> Result<Option<OutputFile>, Failure> {
    let Some(path) = path else { return Ok(None) };
    claim(|claims| claims.output(flag, path, kind))?;
    Ok(Some(OutputFile { path: path.to_owned() }))
}

/// A file that a report will go to.
#[derive(Clone, Debug)]
pub(crate) struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    pub(crate) fn is_stdout(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// Replaces the file. A reader sees the old contents or the new, never a part.
    pub(crate) fn write(&self, text: impl Display) -> Result<(), Failure> {
        if self.is_stdout() {
            return output::report(text);
        }
        self.blame(plyforge_io::replace(&self.path, |file| write!(file, "{text}")))
    }

    /// As [`Self::write`], for what may be in another encoding.
    pub(crate) fn write_bytes(&self, bytes: &[u8]) -> Result<(), Failure> {
        if self.is_stdout() {
            return output::report(String::from_utf8_lossy(bytes));
        }
        self.blame(plyforge_io::replace(&self.path, |file| file.write_all(bytes)))
    }

    fn blame(&self, result: io::Result<()>) -> Result<(), Failure> {
        result.with_context(|| format!("cannot write {}", self.path.display())).cannot_run()
    }
}

/// Whether one of these flags' files takes standard output, which has room for one report only.
pub(crate) fn one_is_printed<const FLAGS: usize>(
    files: [(&str, &Option<OutputFile>); FLAGS],
    json: bool,
) -> Result<bool, Failure> {
    let printed = files.iter().filter(|(_, file)| file.as_ref().is_some_and(OutputFile::is_stdout));
    let flags = printed.map(|(flag, _)| format!("{flag} -"));
    match &flags.chain(json.then(|| "--json".into())).collect::<Vec<_>>()[..] {
        [one, other, ..] => {
            Err(anyhow!("{one} and {other} both need standard output; name a file")).bad_input()
        }
        [_] => Ok(!json),
        [] => Ok(false),
    }
}
