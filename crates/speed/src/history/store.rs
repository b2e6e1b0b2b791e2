//! What a history has measured. A ratio of two commits holds on any later day, as a time would not.

use std::collections::BTreeMap;
use std::time::Duration;

use plyforge_revision::Builder;
use plyforge_stats::Ratio;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Pair;
use crate::runner::Task;

const VERSION: u64 = 1;

/// The commits that were tried, and the pairs of them that were measured.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Store {
    version: u64,
    conditions: Conditions,
    commits: BTreeMap<String, Trial>,
    speeds: Vec<Measured>,
}

/// Why a store cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The text is no store.
    #[error("this is not a store that `plyforge history` wrote: {0}")]
    Malformed(#[from] serde_json::Error),
    /// It has this version of the format.
    #[error(
        "this store is in version {0} of the format, and this Plyforge reads version {VERSION}"
    )]
    Version(u64),
    /// It differs in this from the present run.
    #[error("this store was measured with {0}; name another file, or delete this one")]
    OtherConditions(&'static str),
}

/// What must be the same for two measurements to belong together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Conditions {
    build: Vec<String>,
    binary: String,
    options: Vec<(String, String)>,
    /// A digest of the positions and their depths.
    suite: String,
}

/// What came of building a commit and searching the suite with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Trial {
    Signature(u64),
    Unbuilt(String),
    Faulty(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Measured {
    base: String,
    new: String,
    ratio: f64,
    low: f64,
    high: Option<f64>,
    /// The seconds that it was allowed, if it needed more.
    ran_out_of: Option<f64>,
}

impl Store {
    /// An empty one, for engines that are built so, have these options, and search `tasks`.
    pub fn new(builder: &Builder, options: &[(String, String)], tasks: &[Task]) -> Self {
        let suite: String = tasks.iter().map(|it| format!("{} {}\n", it.fen(), it.depth)).collect();
        let conditions = Conditions {
            build: builder.command.clone(),
            binary: builder.subfolder.join(&builder.binary).to_string_lossy().into_owned(),
            options: options.to_vec(),
            suite: digest(&suite),
        };
        Self { version: VERSION, conditions, ..Self::default() }
    }

    /// Whether a file that starts so is a store.
    pub fn recognises(head: &str) -> bool {
        let keys = [r#""version""#, r#""conditions""#, r#""commits""#];
        head.starts_with('{') && keys.iter().all(|key| head.contains(key))
    }

    /// A name for a file of it that no run under other conditions, or of another `range`, has.
    pub fn file_name(&self, range: &str) -> String {
        format!("history-{}.json", digest(&format!("{:?} {range}", self.conditions)))
    }

    /// Reads what [`Self::to_json`] wrote, under the same conditions as this one's.
    pub fn resume(&self, text: &str) -> Result<Self, StoreError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let stored: Self = match serde_json::from_str::<Versioned>(text)?.version {
            VERSION => serde_json::from_str(text)?,
            other => return Err(StoreError::Version(other)),
        };
        let (then, now) = (&stored.conditions, &self.conditions);
        let differences = [
            ("another build command", then.build != now.build || then.binary != now.binary),
            ("other options", then.options != now.options),
            ("other positions or depths", then.suite != now.suite),
        ];
        match differences.into_iter().find(|&(_, differs)| differs) {
            Some((what, _)) => Err(StoreError::OtherConditions(what)),
            None => Ok(stored),
        }
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("strings and numbers are JSON") + "\n"
    }

    pub(super) fn trial(&self, commit: &str) -> Option<&Trial> {
        self.commits.get(commit)
    }

    pub(super) fn add_trial(&mut self, commit: &str, trial: Trial) {
        self.commits.insert(commit.to_owned(), trial);
    }

    /// Whether `base` was measured against `new`, or against any later commit.
    pub(super) fn has_speed(&self, base: &str, new: Option<&str>) -> bool {
        self.speeds.iter().any(|it| it.base == base && new.is_none_or(|new| it.new == new))
    }

    /// The ratio of the two, unless measuring it for `time` could tell more about `margin`.
    pub(super) fn speed(&self, commits: Pair<&str>, margin: f64, time: Duration) -> Option<Ratio> {
        let found = self.speeds.iter().find(|it| it.is_of(commits))?;
        let high = found.high.unwrap_or(f64::INFINITY);
        let speed = Ratio { ratio: found.ratio, low: found.low, high };
        (speed.is_sized(margin) || found.ran_out_of >= Some(time.as_secs_f64())).then_some(speed)
    }

    pub(super) fn add_speed(
        &mut self,
        commits: Pair<&str>,
        speed: Ratio,
        ran_out: Option<Duration>,
    ) {
        self.speeds.retain(|earlier| !earlier.is_of(commits));
        self.speeds.push(Measured {
            base: commits.base.to_owned(),
            new: commits.new.to_owned(),
            ratio: speed.ratio,
            low: speed.low,
            high: Some(speed.high).filter(|high| high.is_finite()),
            ran_out_of: ran_out.map(|time| time.as_secs_f64()),
        });
    }
}

impl Measured {
    fn is_of(&self, commits: Pair<&str>) -> bool {
        self.base == commits.base && self.new == commits.new
    }
}

fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))[..16].to_owned()
}
