//! The stored form of a bench. It holds no times, since no later run could be judged by them.

use serde::{Deserialize, Serialize};

use crate::bench::Bench;
use crate::native::StatedBench;
use crate::runner::Task;

const VERSION: u64 = 1;

/// The figures of a [`Bench`] that another run should repeat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    version: u64,
    suite: String,
    nodes: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    instructions: Option<u64>,
    positions: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    fen: String,
    depth: u32,
    nodes: u64,
    best_move: Option<String>,
}

/// A bench, and what it was held to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckedBench {
    /// Whether every check holds.
    pub passed: bool,
    /// The name of its suite.
    pub suite: String,
    /// What the engine did.
    #[serde(flatten)]
    pub bench: Bench,
    /// How that stands to a baseline.
    pub baseline: Option<BaselineCheck>,
    /// What a commit says that its nodes must be.
    pub commit: Option<StatedBench>,
}

/// A baseline's figures, and how a bench stands to them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BaselineCheck {
    /// The baseline's signature.
    pub nodes: u64,
    /// Whether the bench has it too, position by position.
    pub signature_holds: bool,
    /// The positions that it searched otherwise.
    pub changed: Vec<Drift>,
    /// The baseline's instructions.
    pub instructions: Option<u64>,
    /// Whether the bench's are few enough. Absent unless both have a count.
    pub instructions_hold: Option<bool>,
}

/// A position whose search is not what the baseline has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Drift {
    /// The task's name.
    pub name: String,
    /// Its position.
    pub fen: String,
    /// The baseline's nodes.
    pub expected: u64,
    /// This run's nodes.
    pub actual: u64,
    /// The baseline's move.
    pub expected_move: Option<String>,
    /// This run's move.
    pub actual_move: Option<String>,
}

/// Why a baseline cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BaselineError {
    /// The text is no baseline.
    #[error("this is not a baseline that `plyforge bench --save` wrote: {0}")]
    Malformed(String),
    /// It has this later version of the format.
    #[error(
        "this baseline is in version {0} of the format, and this Plyforge reads only up to \
         version {VERSION}; use a newer Plyforge"
    )]
    Newer(u64),
    /// It was made on other positions or depths.
    #[error(
        "this is a baseline of another suite, `{suite}`: {difference}; run that suite, or save a \
         new baseline"
    )]
    OtherSuite {
        /// The name of the baseline's suite.
        suite: String,
        /// The first way in which the two differ.
        difference: String,
    },
}

impl Baseline {
    /// The baseline of a bench on the suite of this name.
    pub fn new(suite: &str, bench: &Bench) -> Self {
        let entries = bench.positions.iter().map(|searched| Entry {
            fen: searched.fen.clone(),
            depth: searched.depth,
            nodes: searched.nodes,
            best_move: searched.best_move.clone(),
        });
        let (suite, positions) = (suite.to_owned(), entries.collect());
        Self {
            version: VERSION,
            suite,
            nodes: bench.nodes,
            instructions: bench.instructions,
            positions,
        }
    }

    /// Reads what [`Self::to_json`] wrote.
    pub fn from_json(text: &str) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with a `version`")]
        struct Versioned {
            version: u64,
        }
        let malformed = |error: serde_json::Error| BaselineError::Malformed(error.to_string());
        match serde_json::from_str::<Versioned>(text).map_err(malformed)?.version {
            0 => Err(BaselineError::Malformed("there is no version 0".to_owned())),
            VERSION => serde_json::from_str(text).map_err(malformed),
            newer => Err(BaselineError::Newer(newer)),
        }
    }

    /// Whether a file that starts so is a baseline.
    pub fn recognises(head: &str) -> bool {
        let keys = [r#""version""#, r#""suite""#, r#""nodes""#, r#""positions""#];
        head.starts_with('{') && keys.iter().all(|key| head.contains(key))
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("strings and numbers are JSON") + "\n"
    }

    /// The instructions, if they were counted.
    pub fn instructions(&self) -> Option<u64> {
        self.instructions
    }

    /// Checks that it was made on these tasks. An engine's own bench has none.
    pub fn check_suite(&self, tasks: &[Task]) -> Result<(), BaselineError> {
        let differs = |(entry, task): (&Entry, &Task)| {
            let Task { name, depth, .. } = task;
            if entry.fen != task.fen() {
                return Some(format!("in place of {name} it has {}", entry.fen));
            }
            (entry.depth != *depth)
                .then(|| format!("it searched {name} to depth {}, not {depth}", entry.depth))
        };
        let difference = match (self.positions.len(), tasks.len()) {
            (0, 1..) => Some("it is of the engine's own bench command".to_owned()),
            (1.., 0) => Some("it is not of the engine's own bench command".to_owned()),
            (has, wanted) if has != wanted => Some(format!("it has {has} positions, not {wanted}")),
            _ => self.positions.iter().zip(tasks).find_map(differs),
        };
        difference.map_or(Ok(()), |difference| {
            Err(BaselineError::OtherSuite { suite: self.suite.clone(), difference })
        })
    }

    /// Checks a bench of the same suite, whose instructions may have grown by `max_growth`.
    pub fn check(&self, bench: &Bench, max_growth: f64) -> BaselineCheck {
        let changed: Vec<_> = (self.positions.iter().zip(&bench.positions))
            .filter(|(old, new)| old.nodes != new.nodes || old.best_move != new.best_move)
            .map(|(old, new)| Drift {
                name: new.name.clone(),
                fen: new.fen.clone(),
                expected: old.nodes,
                actual: new.nodes,
                expected_move: old.best_move.clone(),
                actual_move: new.best_move.clone(),
            })
            .collect();
        let counts = self.instructions.zip(bench.instructions);
        BaselineCheck {
            nodes: self.nodes,
            signature_holds: self.nodes == bench.nodes && changed.is_empty(),
            changed,
            instructions: self.instructions,
            instructions_hold: counts
                .map(|(old, new)| new as f64 <= old as f64 * (1.0 + max_growth)),
        }
    }
}

impl BaselineCheck {
    /// Whether all that was checked holds.
    pub fn passed(&self) -> bool {
        self.signature_holds && self.instructions_hold != Some(false)
    }
}

impl CheckedBench {
    /// Rules on a bench of the suite of this name.
    pub fn new(
        suite: &str,
        bench: Bench,
        baseline: Option<BaselineCheck>,
        commit: Option<StatedBench>,
    ) -> Self {
        let passed = baseline.iter().all(BaselineCheck::passed)
            && commit.iter().all(|stated| stated.nodes == bench.nodes);
        Self { passed, suite: suite.to_owned(), bench, baseline, commit }
    }
}
