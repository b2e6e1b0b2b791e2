//! One process's turn at a job, and doing its units on this machine's threads.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use plyforge_perft::Backend;

use crate::watch::pause;
use crate::{Error, Event, Job, Ledger, Resources, Stop, Watch, Work};

/// How often a unit that waits for earlier ones looks for their results.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The right to do some of a job's units, [here](Self::here) or [on Slurm](Self::on_slurm).
pub struct Run<'a, W: Work> {
    pub(crate) ledger: Ledger<'a, W>,
    pub(crate) watch: Arc<dyn Watch>,
    pub(crate) scope: Range<usize>,
    /// How many of the ledger's rejected files have been set aside.
    set_aside: usize,
    _lock: Option<File>,
}

impl<W: Work> Job<W> {
    /// Takes charge of the whole job: locks it, reads its results, and sets the bad ones aside.
    pub fn run(&self, watch: Arc<dyn Watch>) -> Result<Run<'_, W>, Error> {
        let _lock = self.folder.lock(&*watch)?;
        self.take_in_spares()?;
        let (ledger, scope) = (self.ledger()?, 0..self.units());
        let mut run = Run { ledger, watch, scope, set_aside: 0, _lock };
        run.set_rejected_aside();
        Ok(run)
    }

    /// Takes on only these units, beside other runs, as a task on a cluster does.
    pub fn task(&self, units: Range<usize>, watch: Arc<dyn Watch>) -> Result<Run<'_, W>, Error> {
        if units.end > self.units() {
            return Err(Error::NoUnit { unit: units.end - 1, units: self.units() });
        }
        let mut ledger = Ledger::new(self)?;
        ledger.refresh(units.clone())?;
        Ok(Run { ledger, watch, scope: units, set_aside: 0, _lock: None })
    }
}

impl<'a, W: Work> Run<'a, W> {
    /// The units that are still to do, in order.
    pub fn pending(&self) -> impl Iterator<Item = usize> {
        let needed = if self.ledger.is_complete() { 0..0 } else { self.scope.clone() };
        needed.filter(|&unit| !self.ledger.has(unit))
    }

    /// What the run knows of the results.
    pub fn ledger(&mut self) -> &mut Ledger<'a, W> {
        &mut self.ledger
    }

    /// Does the pending units on the current rayon pool, in order. Each thread takes a unit of its
    /// own; when none is left, it helps with the parallel work within the others.
    pub fn here(&mut self, resources: Resources) -> Result<(), Error> {
        let pending: Vec<_> = self.pending().collect();
        self.watch.event(Event::Started(pending.len()));
        self.ledger.work_on(&pending, resources, &self.watch)
    }

    pub(crate) fn set_rejected_aside(&mut self) {
        for rejected in &self.ledger.rejected()[self.set_aside..] {
            self.watch.event(Event::Rejected(rejected));
            self.ledger.job.folder.set_aside(&rejected.file);
        }
        self.set_aside = self.ledger.rejected().len();
    }
}

impl<W: Work> Ledger<'_, W> {
    /// Does a random `sample` of the finished units again, each on a back end other than the one
    /// that made its result, and returns how many that was.
    ///
    /// The second results are stored beside the first, so one that differs stays a
    /// [conflict](Self::conflicts) until someone has looked into it.
    pub fn audit(
        &mut self,
        sample: usize,
        seed: u64,
        resources: Resources,
        watch: &Arc<dyn Watch>,
    ) -> Result<usize, Error> {
        let mut drawn: Vec<_> = self.finished().collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut drawn);
        drawn.truncate(sample);

        let (audited, mut by_backend) = (drawn.len(), BTreeMap::new());
        for (unit, maker) in drawn {
            let other = Backend::available().find(|backend| backend.name() != maker.backend);
            let other = other.ok_or_else(|| Error::NoOtherBackend(maker.backend.clone()))?;
            by_backend.entry(other.name()).or_insert((other, Vec::new())).1.push(unit);
        }
        watch.event(Event::Started(audited));
        for (backend, units) in by_backend.into_values() {
            self.work_on(&units, Resources { backend: Some(backend), ..resources }, watch)?;
        }
        Ok(audited)
    }

    fn work_on(
        &mut self,
        units: &[usize],
        resources: Resources,
        watch: &Arc<dyn Watch>,
    ) -> Result<(), Error> {
        let (job, Some(&first)) = (self.job, units.first()) else { return Ok(()) };
        job.folder.check_writable(first)?;
        let is_over = Arc::new(AtomicBool::new(false));
        let (seen, caller) = (Arc::clone(&is_over), Arc::clone(watch));
        let stop: Stop = Arc::new(move || seen.load(Relaxed) || caller.should_stop());
        let share = units.len() as f64 / job.units() as f64;
        let worker = job.work().worker(resources, share, Arc::clone(&stop))?;

        let (ledger, next) = (Mutex::new(self), AtomicUsize::new(0));
        let prepare = |unit| {
            let (stored, needs, mut has_told) = (job.unit(unit)?, job.work().needs(unit), false);
            while !stop() {
                let mut ledger = ledger.lock().unwrap_or_else(PoisonError::into_inner);
                let summed = ledger.summed;
                if summed < needs {
                    ledger.refresh(summed..needs)?;
                }
                if ledger.summed >= needs || ledger.is_decided() {
                    return Ok(job.work().prepare(stored, &ledger.total));
                }
                let missing = ledger.summed;
                drop(ledger);
                if !units.contains(&missing) && !std::mem::replace(&mut has_told, true) {
                    watch.event(Event::Waiting { unit, missing });
                }
                pause(POLL_INTERVAL, &**watch)?;
            }
            Err(Error::Stopped)
        };
        let finish = |unit| {
            let Some(prepared) = prepare(unit)? else { return Ok(()) };
            let record = job.compute((unit, &prepared), &worker, &stop)?;
            let rival = if W::IS_REPEATABLE { None } else { job.find(unit) };
            let (file, record) = match rival {
                Some(first) => first,
                None => (job.save(&record, &**watch)?, record),
            };
            let mut ledger = ledger.lock().unwrap_or_else(PoisonError::into_inner);
            ledger.enter(file, record)?;
            is_over.fetch_or(ledger.is_decided(), Relaxed);
            watch.event(Event::Finished { units: 1, standing: ledger.standing() });
            Ok(())
        };
        let endings = rayon::broadcast(|_| {
            let mut units = std::iter::from_fn(|| units.get(next.fetch_add(1, Relaxed)).copied());
            units.try_for_each(finish).inspect_err(|_| is_over.store(true, Relaxed))
        });
        // One thread's failure or verdict stops the others, whose stops are then no news.
        let (stops, failures): (Vec<_>, Vec<_>) = (endings.into_iter().filter_map(Result::err))
            .partition(|error| matches!(error, Error::Stopped));
        match failures.into_iter().next() {
            Some(failure) => Err(failure),
            None if !stops.is_empty() && watch.should_stop() => Err(Error::Stopped),
            None => Ok(()),
        }
    }
}

impl<W: Work> fmt::Debug for Run<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("ledger", &self.ledger).finish_non_exhaustive()
    }
}
