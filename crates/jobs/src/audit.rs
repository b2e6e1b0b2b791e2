//! Doing finished units again, by other code.

use std::collections::BTreeMap;

use plyforge_perft::Backend;

use crate::local::Crew;
use crate::{Error, Event, Ledger, Watch, Work, Worker};

impl<W: Work> Ledger<'_, W> {
    /// Does a random `sample` of the finished units again, each on a back end other than the one
    /// that made its result, and returns how many that was.
    ///
    /// The second results are stored beside the first, so one that differs stays a
    /// [conflict](Self::conflicts) until someone has looked into it.
    pub fn audit<'w>(
        &mut self,
        sample: usize,
        seed: u64,
        hire: impl Fn(Backend) -> Result<Box<dyn Worker<W> + 'w>, Error>,
        watch: &dyn Watch,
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
            Crew::new(self, &units, watch).work(&*hire(backend)?)?;
        }
        Ok(audited)
    }
}
