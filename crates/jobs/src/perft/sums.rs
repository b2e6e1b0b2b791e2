use std::collections::BTreeMap;

use plyforge_perft::Error::Overflow;
use plyforge_perft::Stats;
use plyforge_suite::Tally;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The figures of a count, or of a part of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sums {
    /// The leaves.
    pub nodes: u128,
    /// The leaves below each first move. A move with none may be missing.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) divide: BTreeMap<String, u128>,
    /// The leaves of each [`Tally`], by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) stats: BTreeMap<String, u128>,
    /// The distinct leaves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unique: Option<u128>,
}

impl Sums {
    /// The breakdown. It is all zeros if none was asked for.
    pub fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        stats.nodes = self.nodes;
        for tally in Tally::ALL {
            tally.set(&mut stats, self.stats.get(tally.name()).copied().unwrap_or(0));
        }
        stats
    }

    /// Adds `other`, so many `times`.
    pub(crate) fn add(&mut self, other: &Self, times: u128) -> Result<(), Error> {
        let add = |sum: &mut u128, term: u128| {
            let added = term.checked_mul(times).and_then(|term| sum.checked_add(term));
            added.map(|added| *sum = added).ok_or(Overflow)
        };
        add(&mut self.nodes, other.nodes)?;
        for (sums, terms) in [(&mut self.divide, &other.divide), (&mut self.stats, &other.stats)] {
            for (name, &term) in terms {
                add(sums.entry(name.clone()).or_default(), term)?;
            }
        }
        self.unique = self.unique.or(other.unique);
        Ok(())
    }
}

impl From<u128> for Sums {
    fn from(nodes: u128) -> Self {
        Self { nodes, ..Self::default() }
    }
}

impl From<Stats> for Sums {
    fn from(stats: Stats) -> Self {
        let named = Tally::ALL.iter().map(|tally| (tally.name().to_owned(), tally.of(&stats)));
        Self { stats: named.collect(), ..stats.nodes.into() }
    }
}
