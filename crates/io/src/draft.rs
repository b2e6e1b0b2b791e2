use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A hidden file that takes its real name once it is whole, and vanishes if it is dropped before.
#[derive(Debug)]
pub struct Draft {
    hidden: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// An empty draft of the file at `path`, or of the one to which that links.
    pub fn of(path: &Path) -> io::Result<Self> {
        let path = past_links(path)?;
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", folder.display())));
        }
        // Created as any other file is, so that the umask decides who may read it.
        let create = |hidden: &Path| File::create_new(hidden);
        let hidden = tempfile::Builder::new().prefix(".plyforge-").make_in(folder, create)?;
        if let Ok(old) = path.metadata() {
            hidden.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { hidden, path })
    }

    /// Where to write.
    pub fn file(&self) -> &File {
        self.hidden.as_file()
    }

    /// Waits for the disk, and takes the place of any file of that name. The file stays open.
    pub fn replace(self) -> io::Result<File> {
        self.file().sync_all()?;
        Ok(self.hidden.persist(self.path)?)
    }

    /// Takes the name only if it is free, and does not wait for the disk.
    pub fn add(self) -> io::Result<File> {
        Ok(self.hidden.persist_noclobber(self.path)?)
    }
}

/// Where a chain of links ends, though no file may be there yet.
pub(crate) fn past_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its links lead round in a circle"))
}
