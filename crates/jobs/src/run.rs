//! One process's turn at a job.

use std::fmt;
use std::fs::File;
use std::ops::Range;

use crate::{Error, Event, Job, Ledger, Watch, Work};

/// The right to do some of a job's units, [here](Self::here) or [on Slurm](Self::on_slurm).
pub struct Run<'a, W: Work> {
    pub(crate) ledger: Ledger<'a, W>,
    pub(crate) watch: &'a dyn Watch,
    pub(crate) scope: Range<usize>,
    /// How many of the ledger's rejected files have been set aside.
    set_aside: usize,
    _lock: Option<File>,
}

impl<W: Work> Job<W> {
    /// Takes charge of the whole job: locks it, reads its results, and sets the bad ones aside.
    pub fn run<'a>(&'a self, watch: &'a dyn Watch) -> Result<Run<'a, W>, Error> {
        let _lock = self.folder.lock(watch)?;
        self.take_in_spares()?;
        let (ledger, scope) = (self.ledger()?, 0..self.units());
        let mut run = Run { ledger, watch, scope, set_aside: 0, _lock };
        run.set_rejected_aside();
        Ok(run)
    }

    /// Takes on only these units, beside other runs, as a task on a cluster does.
    pub fn task<'a>(
        &'a self,
        units: Range<usize>,
        watch: &'a dyn Watch,
    ) -> Result<Run<'a, W>, Error> {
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

    pub(crate) fn set_rejected_aside(&mut self) {
        for rejected in &self.ledger.rejected()[self.set_aside..] {
            self.watch.event(Event::Rejected(rejected));
            self.ledger.job.folder.set_aside(&rejected.file);
        }
        self.set_aside = self.ledger.rejected().len();
    }
}

impl<W: Work> fmt::Debug for Run<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("ledger", &self.ledger).finish_non_exhaustive()
    }
}
