//! Work that needs files outside the job's folder.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{env, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Error;

/// A command line that names engines or a book, with the checksums that they had.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recipe {
    /// The arguments, as they were typed.
    pub words: Vec<String>,
    /// The folder in which they were typed.
    pub directory: PathBuf,
    inputs: Vec<Input>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Input {
    file: PathBuf,
    sha256: String,
}

impl Recipe {
    /// `words` in the current folder, where they name these `files`.
    pub fn new(words: Vec<String>, files: &[PathBuf]) -> Result<Self, Error> {
        let input = |file: &PathBuf| Ok(Input { file: file.clone(), sha256: checksum(file)? });
        let inputs = files.iter().map(input).collect::<Result<_, Error>>()?;
        let directory = env::current_dir().map_err(Error::reading(Path::new(".")))?;
        Ok(Self { words, directory, inputs })
    }

    /// Fails unless the `files` that the words name now are what they were. An engine that is
    /// rebuilt half way must not have its games added to the old one's.
    pub fn check(&self, files: &[PathBuf]) -> Result<(), Error> {
        let now = files.iter().map(|file| checksum(file)).collect::<Result<Vec<_>, _>>()?;
        let changed = self.inputs.iter().find(|input| !now.contains(&input.sha256));
        let in_order = || self.inputs.iter().zip(&now).find(|(input, now)| input.sha256 != **now);
        match changed.or_else(|| Some(in_order()?.0)) {
            Some(input) => Err(Error::Changed(input.file.clone())),
            None => Ok(()),
        }
    }
}

fn checksum(path: &Path) -> Result<String, Error> {
    let mut hasher = Sha256::new();
    let read = File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher));
    read.map(|_| format!("{:x}", hasher.finalize())).map_err(Error::reading(path))
}
