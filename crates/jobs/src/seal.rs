//! The envelope of a manifest or a result: a version, a checksum and the content, as JSON.

use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

/// The newest format of a manifest.
pub(crate) const MANIFEST_VERSION: u32 = 2;
/// The newest format of a result.
pub(crate) const RESULT_VERSION: u32 = 1;

/// No file of a job is larger.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;

/// Why a file cannot be trusted. Each reads as the rest of a sentence that begins with its name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// The system would not give it.
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    /// It ends early.
    #[error("is truncated")]
    Truncated,
    /// It does not have the expected form.
    #[error("is edited, or not a file of a job: {0}")]
    Malformed(String),
    /// Its bytes are not the ones that were written.
    #[error("is edited or damaged: it does not match its checksum")]
    Edited,
    /// It has this version of the format.
    #[error("has format version {0}, which this program does not read")]
    Version(u32),
    /// It belongs to the job with this identity.
    #[error("is foreign: it belongs to job {0:.12}")]
    Foreign(String),
    /// It answers this unit, but has another's name or place.
    #[error("is misfiled: it holds unit {0}")]
    Misfiled(usize),
}

/// A file among the results that does not count.
#[derive(Debug, thiserror::Error)]
#[error("{} {damage}", file.display())]
#[non_exhaustive]
pub struct Rejected {
    /// The file.
    pub file: PathBuf,
    /// What is wrong with it.
    pub damage: Damage,
}

impl Damage {
    /// What to do about a manifest or a list of units that has this damage.
    pub(crate) fn way_out(&self) -> &'static str {
        match self {
            Self::Version(_) => "; use the Plyforge that made it",
            _ => "; restore it, or make the job again",
        }
    }
}

impl From<serde_json::Error> for Damage {
    fn from(error: serde_json::Error) -> Self {
        if error.is_eof() { Self::Truncated } else { Self::Malformed(error.to_string()) }
    }
}

/// JSON with its checksum.
#[derive(Debug)]
pub(crate) struct Sealed {
    pub(crate) version: u32,
    pub(crate) sha256: String,
    content: String,
}

impl Sealed {
    pub(crate) fn new(version: u32, content: String) -> Self {
        Self { version, sha256: sha256(content.as_bytes()), content }
    }

    /// Reads a file that is, byte for byte, what [`Self::to_file`] gave.
    pub(crate) fn read(path: &Path, newest: u32) -> Result<Self, Damage> {
        #[derive(Deserialize)]
        struct Envelope<'a> {
            version: u32,
            #[serde(borrow)]
            content: Option<&'a RawValue>,
        }

        let bytes = read_file(path)?;
        let Envelope { version, content } = serde_json::from_slice(&bytes)?;
        if !(1..=newest).contains(&version) {
            return Err(Damage::Version(version));
        }
        let sealed = Self::new(version, content.ok_or(Damage::Edited)?.get().to_owned());
        match sealed.to_file().as_bytes().strip_prefix(bytes.as_slice()) {
            Some([]) => Ok(sealed),
            Some(_) => Err(Damage::Truncated),
            None => Err(Damage::Edited),
        }
    }

    pub(crate) fn to_file(&self) -> String {
        let Self { version, sha256, content } = self;
        format!("{{\"version\":{version},\"sha256\":\"{sha256}\",\"content\":{content}}}\n")
    }

    pub(crate) fn open<T: DeserializeOwned>(&self) -> Result<T, Damage> {
        Ok(serde_json::from_str(&self.content)?)
    }
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    plyforge_io::read(path, MAX_FILE_BYTES)
}
