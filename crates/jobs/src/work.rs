//! What a kind of job must provide.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Maker};

/// Work that splits into independent units. It is stored in the job's manifest.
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

/// Says whether to abandon a unit. It is cheap to ask.
pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Does units. Each thread of a run asks it for one at a time.
pub trait Worker<W: Work>: Sync {
    /// What its results are signed with.
    fn maker(&self) -> Maker;

    /// Does one unit, or fails with [`Error::Stopped`] soon after `stop` says so.
    fn work(&self, unit: &W::Unit, stop: Stop<'_>) -> Result<Finished<W::Answer>, Error>;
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

impl<Answer> From<Answer> for Finished<Answer> {
    fn from(answer: Answer) -> Self {
        Self { answer, attachment: None, has_fault: false }
    }
}

/// Cuts `items` into `count` runs of nearly one length; into fewer if there are too few items.
pub(crate) fn even_runs<T>(items: Vec<T>, count: usize) -> Vec<Vec<T>> {
    let count = count.min(items.len()).max(1);
    let (length, longer) = (items.len() / count, items.len() % count);
    let mut items = items.into_iter();
    (0..count)
        .map(|run| items.by_ref().take(length + usize::from(run < longer)).collect())
        .collect()
}
