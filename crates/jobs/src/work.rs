//! What a kind of job must provide.

use std::fmt;
use std::sync::Arc;

use plyforge_perft::{Backend, Settings, suggested_hash_mib};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

pub(crate) const PROGRAM: &str = env!("CARGO_PKG_VERSION");

/// Work that splits into units. It is stored in the job's manifest.
pub trait Work: Serialize + DeserializeOwned + Sync {
    /// Its name in the manifest.
    const KIND: &'static str;

    /// Whether a unit always has the same answer. If not, a worker that finds its unit answered
    /// in the meantime keeps its own answer to itself.
    const IS_REPEATABLE: bool = true;

    /// What one unit is to do.
    type Unit: Serialize + DeserializeOwned;

    /// What one unit found. Two answers to one unit must be equal.
    type Answer: Serialize + DeserializeOwned + PartialEq + Send;

    /// The sum of the first so many answers.
    type Total: Send;

    /// Gets ready to do this `share` of the units, from 0 to 1. Once `stop` says so, the units
    /// in progress soon fail with [`Error::Stopped`].
    fn worker(
        &self,
        resources: Resources,
        share: f64,
        stop: Stop,
    ) -> Result<Worker<'_, Self>, Error>;

    /// Reads it from the JSON of a manifest of version 1.
    fn from_version_1(json: &str) -> Result<Self, Error> {
        serde_json::from_str(json).map_err(Error::work)
    }

    /// Whether engines do it, so that there is no second back end to audit it on.
    fn runs_engines(&self) -> bool {
        false
    }

    /// How many of the first units must be in the sum before this one can be done. It is never
    /// more than the unit's own number, nor less than for an earlier unit.
    fn needs(&self, _unit: usize) -> usize {
        0
    }

    /// Completes a unit from a sum that has all that it [needs](Self::needs), unless the sum has no
    /// more use for it.
    fn prepare(&self, unit: Self::Unit, _total: &Self::Total) -> Option<Self::Unit> {
        Some(unit)
    }

    /// The sum of no answers.
    fn start(&self) -> Result<Self::Total, Error>;

    /// Adds the next unit's answer. Answers come in the order of the units, whichever was done
    /// first.
    fn add(&self, total: &mut Self::Total, answer: &Self::Answer) -> Result<(), Error>;

    /// Whether it may be [decided](Self::is_decided) before its last unit.
    fn may_end_early(&self) -> bool {
        false
    }

    /// Whether the remaining units are no longer needed.
    fn is_decided(&self, _total: &Self::Total) -> bool {
        false
    }

    /// A few words on a partial sum, if one means anything.
    fn describe(&self, _total: &Self::Total) -> Option<String> {
        None
    }
}

/// Says whether to abandon the work. It is cheap to ask.
pub type Stop = Arc<dyn Fn() -> bool + Send + Sync>;

/// What a run may use. None of it changes a result, and what is not given suits the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resources {
    /// How many units are done at once.
    pub threads: Option<usize>,
    /// The size of the table of counts.
    pub hash_mib: Option<usize>,
    /// The instructions to count with.
    #[serde(with = "by_name")]
    pub backend: Option<Backend>,
}

/// Does units. Each thread of a run asks it for one at a time.
pub struct Worker<'a, W: Work> {
    pub(crate) maker: Maker,
    pub(crate) work: Box<DoUnit<'a, W::Unit, W::Answer>>,
}

type DoUnit<'a, Unit, Answer> = dyn Fn(&Unit) -> Result<Finished<Answer>, Error> + Sync + 'a;

/// What made a result.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Maker {
    /// The version of Plyforge.
    pub program: String,
    /// The back end or the engine that counted.
    pub backend: String,
    /// The size of its table of counts.
    pub hash_mib: usize,
}

/// What a [`Worker`] made of a unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finished<Answer> {
    /// What is summed and compared.
    pub answer: Answer,
    /// Bulky text that is only stored, such as games.
    pub attachment: Option<String>,
    /// Whether an engine failed. Such an answer is dropped if a stop comes right after it.
    pub has_fault: bool,
}

/// Work that has been cut into units, and is not yet in a folder.
#[derive(Debug)]
pub struct Split<W: Work> {
    /// The work.
    pub work: W,
    /// Its units, in order.
    pub units: Vec<W::Unit>,
}

impl Resources {
    /// These, with `defaults` for what is not given.
    #[must_use]
    pub fn or(self, defaults: Self) -> Self {
        Self {
            threads: self.threads.or(defaults.threads),
            hash_mib: self.hash_mib.or(defaults.hash_mib),
            backend: self.backend.or(defaults.backend),
        }
    }

    /// A counter's settings for about this many leaves.
    pub fn settings(self, leaves: u128) -> Settings {
        let mut settings = Settings::default();
        settings.backend = self.backend.unwrap_or_else(Backend::best);
        settings.hash_mib = self.hash_mib.unwrap_or_else(|| suggested_hash_mib(leaves));
        settings.parallel = self.threads != Some(1);
        settings
    }
}

impl<'a, W: Work> Worker<'a, W> {
    /// `work` does one unit, and its results are signed by `maker`.
    pub fn new(
        maker: Maker,
        work: impl Fn(&W::Unit) -> Result<Finished<W::Answer>, Error> + Sync + 'a,
    ) -> Self {
        Self { maker, work: Box::new(work) }
    }
}

impl<W: Work> fmt::Debug for Worker<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Worker").field("maker", &self.maker).finish_non_exhaustive()
    }
}

impl Maker {
    /// This program, with that back end and table.
    pub fn new(backend: impl Into<String>, hash_mib: usize) -> Self {
        Self { program: PROGRAM.to_owned(), backend: backend.into(), hash_mib }
    }
}

impl From<&Settings> for Maker {
    fn from(settings: &Settings) -> Self {
        Self::new(settings.backend.name(), settings.hash_mib)
    }
}

impl<Answer> From<Answer> for Finished<Answer> {
    fn from(answer: Answer) -> Self {
        Self { answer, attachment: None, has_fault: false }
    }
}

mod by_name {
    use plyforge_perft::Backend;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub(super) fn serialize<S: Serializer>(it: &Option<Backend>, to: S) -> Result<S::Ok, S::Error> {
        it.map(Backend::name).serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Backend>, D::Error> {
        let name = Option::<String>::deserialize(from)?;
        name.map(|name| name.parse().map_err(de::Error::custom)).transpose()
    }
}
