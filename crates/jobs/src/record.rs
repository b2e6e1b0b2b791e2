//! A unit's result as a file.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde::{Deserialize, Serialize};

use crate::folder::{Flush, list, unit_in_name, write_new};
use crate::seal::{RESULT_VERSION, Sealed};
use crate::watch::pause;
use crate::{Damage, Error, Event, Finished, Job, Maker, Stop, Watch, Work, Worker};

/// A quicker unit is not worth a wait for the disk: if a power cut tears it, its checksum tells.
const SECONDS_WORTH_A_FLUSH: f64 = 1.0;

/// Slurm's signal may reach an engine this much sooner than it reaches us.
const SIGNAL_LAG: Duration = Duration::from_millis(250);

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record<Answer> {
    job: String,
    pub(crate) unit: usize,
    pub(crate) maker: Maker,
    pub(crate) seconds: f64,
    pub(crate) answer: Answer,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attachment: Option<String>,
}

impl<W: Work> Job<W> {
    /// Has `worker` do one unit.
    pub(crate) fn compute(
        &self,
        (unit, prepared): (usize, &W::Unit),
        worker: &Worker<'_, W>,
        stop: &Stop,
    ) -> Result<Record<W::Answer>, Error> {
        let start = Instant::now();
        let Finished { answer, attachment, has_fault } = (worker.work)(prepared)?;
        let (job, seconds) = (self.id().to_owned(), start.elapsed().as_secs_f64());
        if has_fault {
            // An engine that was pre-empted has not crashed, and must not be blamed for it.
            thread::sleep(SIGNAL_LAG);
            if stop() {
                return Err(Error::Stopped);
            }
        }
        Ok(Record { job, unit, maker: worker.maker.clone(), seconds, answer, attachment })
    }

    /// Reads a result, if it is whole and ours.
    pub(crate) fn read(&self, file: &Path) -> Result<Record<W::Answer>, Damage> {
        #[derive(Deserialize)]
        struct Owner {
            job: String,
        }

        // The owner comes first, since another job's answer may be of another kind.
        let sealed = Sealed::read(file, RESULT_VERSION)?;
        let Owner { job } = sealed.open()?;
        if job != self.id() {
            return Err(Damage::Foreign(job));
        }
        let record: Record<W::Answer> = sealed.open()?;
        let unit = record.unit;
        if unit >= self.units() || unit_in_name(file).is_some_and(|named| named != unit) {
            return Err(Damage::Misfiled(unit));
        }
        Ok(record)
    }

    /// A sound result of this unit, if its shelf has one.
    pub(crate) fn find(&self, unit: usize) -> Option<(PathBuf, Record<W::Answer>)> {
        let files = self.folder.results_of(unit..unit + 1).ok()?;
        files.into_iter().find_map(|file| self.read(&file).ok().map(|record| (file, record)))
    }

    /// Writes a result to its shelf. Failing that, it goes to the spare folder, which ends the
    /// run; failing that too, it is held until one of the two takes it.
    pub(crate) fn save(
        &self,
        record: &Record<W::Answer>,
        watch: &dyn Watch,
    ) -> Result<PathBuf, Error> {
        let mut is_stalled = false;
        loop {
            let cause = match record.write_into(&self.folder.shelf(record.unit)) {
                Ok(file) => return Ok(file),
                Err(cause) => cause,
            };
            if let Some(spare) = self.spare().filter(|spare| record.write_into(spare).is_ok()) {
                return Err(Error::Spared { spare, cause: Box::new(cause) });
            }
            if !std::mem::replace(&mut is_stalled, true) {
                watch.event(Event::Stalled(&cause));
            }
            pause(Duration::from_secs(1), watch).map_err(|_| cause)?;
        }
    }

    /// Brings home the results that went to the spare folder.
    pub(crate) fn take_in_spares(&self) -> Result<(), Error> {
        let Some(spare) = self.spare().filter(|spare| spare.is_dir()) else { return Ok(()) };
        for file in list(&spare)? {
            if let Ok(record) = self.read(&file) {
                record.write_into(&self.folder.shelf(record.unit))?;
                let _ = fs::remove_file(file);
            }
        }
        let _ = fs::remove_dir(spare);
        Ok(())
    }

    fn spare(&self) -> Option<PathBuf> {
        self.folder.spare.as_ref().map(|spare| spare.join(self.id()))
    }
}

impl<Answer: Serialize> Record<Answer> {
    /// The name holds the checksum, so that two results of one unit lie side by side.
    fn write_into(&self, folder: &Path) -> Result<PathBuf, Error> {
        let sealed = Sealed::new(RESULT_VERSION, serde_json::to_string(self).map_err(Error::work)?);
        let file = folder.join(format!("{:06}-{:.12}.json", self.unit, sealed.sha256));
        let flush = if self.seconds < SECONDS_WORTH_A_FLUSH { Flush::Later } else { Flush::Now };
        match write_new(&file, sealed.to_file().as_bytes(), flush) {
            Ok(()) | Err(Error::Exists(_)) => Ok(file),
            Err(error) => Err(error),
        }
    }
}
