//! A job's manifest and its list of units, which never change once they are written.

use std::fs;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::folder::{Flush, write_new};
use crate::seal::{MANIFEST_VERSION, Sealed, read_file, sha256};
use crate::work::PROGRAM;
use crate::{Damage, Error, Folder, MAX_UNITS, Resources, Split, Work, version_1};

/// Some work, cut into units and stored in a folder.
#[derive(Debug)]
pub struct Job<W> {
    pub(crate) folder: Folder,
    id: String,
    manifest: Manifest<W>,
    /// One line a unit, each parsed only when its turn comes.
    units: String,
    lines: Vec<Range<usize>>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Manifest<W> {
    kind: String,
    program: String,
    /// Tells apart two jobs that were made by the same command.
    nonce: String,
    units: usize,
    units_sha256: String,
    #[serde(default)]
    defaults: Resources,
    work: W,
}

impl Folder {
    /// The [`Work::KIND`] of the job in this folder.
    pub fn kind(&self) -> Result<String, Error> {
        let manifest = self.sealed_manifest()?.open::<Manifest<Box<RawValue>>>();
        Ok(manifest.map_err(Error::damaged(self.manifest()))?.kind)
    }

    fn sealed_manifest(&self) -> Result<Sealed, Error> {
        if matches!(self.manifest().try_exists(), Ok(false)) || self.path().is_file() {
            return Err(Error::NoJob(self.path().to_owned()));
        }
        Sealed::read(&self.manifest(), MANIFEST_VERSION).map_err(Error::damaged(self.manifest()))
    }
}

impl<W: Work> Job<W> {
    /// Writes a new job, with the `defaults` of its runs.
    pub fn create(folder: Folder, split: Split<W>, defaults: Resources) -> Result<Self, Error> {
        let Split { work, units } = split;
        if units.len() > MAX_UNITS {
            return Err(Error::TooManyUnits(units.len()));
        }
        folder.check_vacant()?;
        let lines = units.iter().map(|unit| Ok(serde_json::to_string(unit)? + "\n"));
        let text = lines.collect::<serde_json::Result<String>>().map_err(Error::work)?;
        let manifest = Manifest {
            kind: W::KIND.to_owned(),
            program: PROGRAM.to_owned(),
            nonce: format!("{:016x}", fastrand::u64(..)),
            units: units.len(),
            units_sha256: sha256(text.as_bytes()),
            defaults,
            work,
        };
        let content = serde_json::to_string_pretty(&manifest).map_err(Error::work)?;
        let sealed = Sealed::new(MANIFEST_VERSION, content);

        // Of two rival calls, the one that writes the units has the folder.
        write_new(&folder.units(), text.as_bytes(), Flush::Now)?;
        write_new(&folder.manifest(), sealed.to_file().as_bytes(), Flush::Now)
            .inspect_err(|_| drop(fs::remove_file(folder.units())))?;
        Ok(Self::new(folder, sealed.sha256, manifest, text))
    }

    /// Reads a job of this kind.
    pub fn open(folder: Folder) -> Result<Self, Error> {
        let sealed = folder.sealed_manifest()?;
        let manifest = if sealed.version == 1 { migrate(&sealed) } else { sealed.open() };
        let manifest: Manifest<W> = manifest.map_err(Error::damaged(folder.manifest()))?;
        let read_units = || {
            let text = String::from_utf8(read_file(&folder.units())?).ok();
            let is_intact = |text: &String| sha256(text.as_bytes()) == manifest.units_sha256;
            text.filter(is_intact).ok_or(Damage::Edited)
        };
        let text = read_units().map_err(Error::damaged(folder.units()))?;
        Ok(Self::new(folder, sealed.sha256, manifest, text))
    }

    /// Its identity, which every result carries: the checksum of its manifest.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Where it is.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// What it is to do.
    pub fn work(&self) -> &W {
        &self.manifest.work
    }

    /// What its runs use, unless they say otherwise.
    pub fn defaults(&self) -> Resources {
        self.manifest.defaults
    }

    /// How many units it has.
    pub fn units(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn unit(&self, unit: usize) -> Result<W::Unit, Error> {
        let parsed = serde_json::from_str(&self.units[self.lines[unit].clone()]);
        parsed.map_err(|error| Error::damaged(self.folder.units())(error.into()))
    }

    fn new(folder: Folder, id: String, manifest: Manifest<W>, units: String) -> Self {
        let mut start = 0;
        let ends = units.match_indices('\n').map(|(end, _)| end);
        let lines = ends.map(|end| std::mem::replace(&mut start, end + 1)..end).collect();
        Self { folder, id, manifest, units, lines }
    }
}

/// The file is left as it is, since its checksum is the job's identity.
fn migrate<W: Work>(sealed: &Sealed) -> Result<Manifest<W>, Damage> {
    let Manifest::<Box<RawValue>> { kind, program, nonce, units, units_sha256, work, .. } =
        sealed.open()?;
    let work =
        W::from_version_1(work.get()).map_err(|error| Damage::Malformed(error.to_string()))?;
    let defaults = sealed.open::<version_1::RunFlags>()?.resources();
    Ok(Manifest { kind, program, nonce, units, units_sha256, defaults, work })
}
