//! Doing units on this machine's threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, Event, Job, Ledger, Run, Watch, Work, Worker};

impl<W: Work> Run<'_, W> {
    /// Does the pending units on the current rayon pool, in order. Each thread takes a unit of its
    /// own; when none is left, it helps with the parallel work within the others.
    pub fn here(&mut self, worker: &dyn Worker<W>) -> Result<(), Error> {
        let pending: Vec<_> = self.pending().collect();
        self.watch.event(Event::Started(pending.len()));
        Crew::new(&mut self.ledger, &pending, self.watch).work(worker)
    }
}

/// What the threads share while they do a list of units.
pub(crate) struct Crew<'r, 'a, W: Work> {
    job: &'a Job<W>,
    ledger: Mutex<&'r mut Ledger<'a, W>>,
    units: &'r [usize],
    next: AtomicUsize,
    is_over: AtomicBool,
    watch: &'r dyn Watch,
}

impl<'r, 'a, W: Work> Crew<'r, 'a, W> {
    pub(crate) fn new(
        ledger: &'r mut Ledger<'a, W>,
        units: &'r [usize],
        watch: &'r dyn Watch,
    ) -> Self {
        let (next, is_over) = Default::default();
        Self { job: ledger.job, ledger: Mutex::new(ledger), units, next, is_over, watch }
    }

    pub(crate) fn work(&self, worker: &dyn Worker<W>) -> Result<(), Error> {
        let Some(&first) = self.units.first() else { return Ok(()) };
        self.job.folder.check_writable(first)?;
        let endings = rayon::broadcast(|_| {
            self.take_units(worker).inspect_err(|_| self.is_over.store(true, Relaxed))
        });
        // One thread's failure or verdict stops the others, whose stops are then no news.
        let (stops, failures): (Vec<_>, Vec<_>) = (endings.into_iter().filter_map(Result::err))
            .partition(|error| matches!(error, Error::Stopped));
        match failures.into_iter().next() {
            Some(failure) => Err(failure),
            None if !stops.is_empty() && self.watch.should_stop() => Err(Error::Stopped),
            None => Ok(()),
        }
    }

    fn take_units(&self, worker: &dyn Worker<W>) -> Result<(), Error> {
        while let Some(&unit) = self.units.get(self.next.fetch_add(1, Relaxed)) {
            if self.should_stop() {
                return Err(Error::Stopped);
            }
            self.finish(unit, worker)?;
        }
        Ok(())
    }

    fn finish(&self, unit: usize, worker: &dyn Worker<W>) -> Result<(), Error> {
        let record = self.job.compute(unit, worker, &|| self.should_stop())?;
        let rival = if W::IS_REPEATABLE { None } else { self.job.find(unit) };
        let (file, record) = match rival {
            Some(first) => first,
            None => (self.job.save(&record, self.watch)?, record),
        };
        let mut ledger = self.ledger();
        ledger.enter(file, record)?;
        self.is_over.fetch_or(ledger.is_decided(), Relaxed);
        self.watch.event(Event::Finished { units: 1, standing: ledger.standing() });
        Ok(())
    }

    fn should_stop(&self) -> bool {
        self.is_over.load(Relaxed) || self.watch.should_stop()
    }

    fn ledger(&self) -> MutexGuard<'_, &'r mut Ledger<'a, W>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
