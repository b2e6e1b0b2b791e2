//! Which units are done, and their sum.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use rayon::prelude::*;

use crate::record::Record;
use crate::{Error, Job, Maker, Rejected, Work};

/// Results are read so many at a time, so that their attachments are never all in memory.
const PORTION: usize = 1024;

/// Reading many small files is mostly waiting for a disk, so it takes more threads than cores.
const READERS: usize = 16;

/// The results of a job, as far as they have been read.
pub struct Ledger<'a, W: Work> {
    pub(crate) job: &'a Job<W>,
    entries: BTreeMap<usize, Entry<W::Answer>>,
    seen: HashSet<PathBuf>,
    /// The sum of the first `summed` units. One that is done early waits for those before it.
    pub(crate) total: W::Total,
    pub(crate) summed: usize,
    rejected: Vec<Rejected>,
    conflicts: Vec<Conflict>,
}

struct Entry<Answer> {
    file: PathBuf,
    record: Record<Answer>,
}

/// Two sound results of one unit that differ.
#[derive(Debug)]
#[non_exhaustive]
pub struct Conflict {
    /// The unit.
    pub unit: usize,
    /// The two files.
    pub files: [PathBuf; 2],
    /// What made each.
    pub makers: [Maker; 2],
}

impl<W: Work> Job<W> {
    /// Reads every result. It writes nothing.
    pub fn ledger(&self) -> Result<Ledger<'_, W>, Error> {
        let mut ledger = Ledger::new(self)?;
        let files = self.folder.all_results()?;
        if files.len() <= PORTION {
            ledger.read(files)?;
        } else {
            let readers = rayon::ThreadPoolBuilder::new().num_threads(READERS).build();
            readers.map_err(Error::work)?.install(|| ledger.read(files))?;
        }
        Ok(ledger)
    }
}

impl<'a, W: Work> Ledger<'a, W> {
    /// The job whose results these are.
    pub fn job(&self) -> &'a Job<W> {
        self.job
    }

    /// How many units have a sound result.
    pub fn done(&self) -> usize {
        self.entries.len()
    }

    /// Whether no more units are needed.
    pub fn is_complete(&self) -> bool {
        self.summed == self.job.units() || self.is_decided()
    }

    /// The job's result, once it is complete and free of conflicts.
    pub fn total(&self) -> Option<&W::Total> {
        (self.is_complete() && self.conflicts.is_empty()).then_some(&self.total)
    }

    /// A few words on the sum of the units up to the first that is missing.
    pub fn standing(&self) -> Option<String> {
        self.job.work().describe(&self.total)
    }

    /// The sum of the times that the done units took.
    pub fn time(&self) -> Duration {
        let seconds = self.entries.values().map(|entry| entry.record.seconds).sum();
        Duration::try_from_secs_f64(seconds).unwrap_or_default()
    }

    /// What made the results.
    pub fn makers(&self) -> BTreeSet<&Maker> {
        self.entries.values().map(|entry| &entry.record.maker).collect()
    }

    /// The files that do not count.
    pub fn rejected(&self) -> &[Rejected] {
        &self.rejected
    }

    /// The units whose results differ.
    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }

    /// The attachments of the units in the sum, in order. Each is read when it is asked for.
    pub fn attachments(&self) -> impl Iterator<Item = Result<String, Error>> {
        self.entries.values().take(self.summed).map(|Entry { file, .. }| {
            let record = self.job.read(file).map_err(Error::damaged(file.clone()))?;
            Ok(record.attachment.unwrap_or_default())
        })
    }

    pub(crate) fn new(job: &'a Job<W>) -> Result<Self, Error> {
        let (entries, seen, rejected, conflicts) = Default::default();
        Ok(Self { job, entries, seen, total: job.work().start()?, summed: 0, rejected, conflicts })
    }

    pub(crate) fn is_decided(&self) -> bool {
        self.job.work().is_decided(&self.total)
    }

    pub(crate) fn has(&self, unit: usize) -> bool {
        self.entries.contains_key(&unit)
    }

    /// Each unit that is done, with what made its result.
    pub(crate) fn finished(&self) -> impl Iterator<Item = (usize, &Maker)> {
        self.entries.iter().map(|(&unit, entry)| (unit, &entry.record.maker))
    }

    /// Reads the new results of these units.
    pub(crate) fn refresh(&mut self, units: Range<usize>) -> Result<(), Error> {
        self.read(self.job.folder.results_of(units)?)
    }

    pub(crate) fn enter(
        &mut self,
        file: PathBuf,
        mut record: Record<W::Answer>,
    ) -> Result<(), Error> {
        self.seen.insert(file.clone());
        record.attachment = None;
        match self.entries.get(&record.unit) {
            None => drop(self.entries.insert(record.unit, Entry { file, record })),
            Some(first) if first.record.answer == record.answer => {}
            Some(first) => self.conflicts.push(Conflict {
                unit: record.unit,
                files: [first.file.clone(), file],
                makers: [first.record.maker.clone(), record.maker],
            }),
        }
        while let Some(next) = self.entries.get(&self.summed).filter(|_| !self.is_complete()) {
            self.job.work().add(&mut self.total, &next.record.answer)?;
            self.summed += 1;
        }
        Ok(())
    }

    fn read(&mut self, mut files: Vec<PathBuf>) -> Result<(), Error> {
        files.retain(|file| !self.seen.contains(file));
        files.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
        let job = self.job;
        for files in files.chunks(PORTION) {
            let records: Vec<_> = files.par_iter().map(|file| job.read(file)).collect();
            for (file, record) in files.iter().cloned().zip(records) {
                match record {
                    Ok(record) => self.enter(file, record)?,
                    // A run has set it aside since it was listed.
                    Err(_) if file.symlink_metadata().is_err() => {}
                    Err(damage) => {
                        self.seen.insert(file.clone());
                        self.rejected.push(Rejected { file, damage });
                    }
                }
            }
        }
        Ok(())
    }
}

impl<W: Work> fmt::Debug for Ledger<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ledger({} of {} units)", self.done(), self.job.units())
    }
}
