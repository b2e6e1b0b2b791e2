//! Writing files atomically.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use tempfile::NamedTempFile;

use crate::exit::{Blame, Failure};
use crate::report::output;

/// A file that a report will go to. Making one checks the path, so that a slip of the keyboard
/// is found before the work and not after it.
#[derive(Clone, Debug)]
pub(crate) struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Checks that `path` can be written, and leaves it as it is. `-` is standard output.
    pub(crate) fn new(path: impl Into<PathBuf>) -> Result<Self, Failure> {
        let file = Self { path: path.into() };
        if !file.is_stdout() {
            file.blame(check(&file.path))?;
        }
        Ok(file)
    }

    /// The file of a flag that may be absent.
    pub(crate) fn optional(path: Option<&Path>) -> Result<Option<Self>, Failure> {
        path.map(Self::new).transpose()
    }

    pub(crate) fn is_stdout(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// Replaces the file. A reader sees the old contents or the new, never a part.
    pub(crate) fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
        if self.is_stdout() {
            return output::report(String::from_utf8_lossy(contents.as_ref()));
        }
        self.blame(replace(&self.path, contents.as_ref()))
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

fn check(path: &Path) -> io::Result<()> {
    if is_device_or_pipe(path) {
        return Ok(());
    }
    if path.exists() {
        File::options().append(true).open(path)?;
    } else if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it names a folder; add a file name"));
    }
    draft_beside(&behind_links(path)).map(drop)
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    if is_device_or_pipe(path) {
        return fs::write(path, contents);
    }
    let path = behind_links(path);
    let mut draft = draft_beside(&path)?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// Such as `/dev/null`, which must be written to and not replaced.
fn is_device_or_pipe(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn behind_links(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::other(format!("there is no folder {}", folder.display())));
    }
    // Created as any other file is, so that the umask decides who may read it.
    tempfile::Builder::new().prefix(".plyforge-").make_in(folder, |draft| File::create_new(draft))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_changes_only_when_it_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let (path, ordinary) = (folder.path().join("report"), folder.path().join("ordinary"));
        let file = OutputFile::new(&path).unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        file.write("a long first text").unwrap();
        file.write("second").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        fs::write(&ordinary, "").unwrap();
        let permissions = |path: &Path| path.metadata().unwrap().permissions();
        assert_eq!(permissions(&path), permissions(&ordinary));
    }

    #[test]
    fn an_unwritable_path_fails_before_the_work() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["", "missing/report", "missing/"] {
            let refused = OutputFile::new(folder.path().join(name));
            assert!(matches!(refused, Err(Failure::CannotRun(_))), "{name}");
        }
    }
}
