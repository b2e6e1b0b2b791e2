//! The result of a count, as text and as JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use plyforge_movegen::Position;
use plyforge_perft::{Settings, Stats};
use plyforge_suite::Tally;
use serde::{Serialize, Serializer};

use crate::report::table::{Left, Right, Table, counted, elapsed, rate};

#[derive(Debug, Default, Serialize)]
pub(super) struct PerftCount {
    fen: String,
    depth: u32,
    pub(super) nodes: u128,
    pub(super) seconds: f64,
    pub(super) backend: String,
    pub(super) threads: usize,
    pub(super) hash_mib: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) divide: Option<BTreeMap<String, u128>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) unique: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "by_name")]
    pub(super) stats: Option<Stats>,
}

impl PerftCount {
    pub(super) fn new(root: &Position, depth: u32, settings: &Settings) -> Self {
        let (backend, hash_mib) = (settings.backend.to_string(), settings.hash_mib);
        Self { fen: root.to_string(), depth, backend, hash_mib, threads: 1, ..Self::default() }
    }

    /// How fast the count was, and on what.
    pub(super) fn speed(&self) -> String {
        let time = Duration::from_secs_f64(self.seconds);
        let (rate, threads) = (rate(self.nodes, time), counted(self.threads, "thread"));
        let table = match self.hash_mib {
            0 => "no table".to_owned(),
            mib => format!("{mib} MiB table"),
        };
        format!("{} at {rate} ({}, {threads}, {table})", elapsed(time), self.backend)
    }
}

/// The moves and the total are spelt as Stockfish spells them, so that the two can be compared.
impl fmt::Display for PerftCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = &self.divide {
            moves.iter().try_for_each(|(mv, nodes)| writeln!(f, "{mv}: {nodes}"))?;
            writeln!(f)?;
        }
        writeln!(f, "Nodes searched: {}", self.nodes)?;
        if let Some(unique) = self.unique {
            writeln!(f, "Unique positions: {unique}")?;
        }
        if let Some(stats) = &self.stats {
            let mut table = Table::new([("", Left), ("", Right)]);
            for (name, leaves) in tallies(stats) {
                table.row([name.replace('_', " "), leaves.to_string()]);
            }
            write!(f, "\n{table}")?;
        }
        Ok(())
    }
}

fn tallies(stats: &Stats) -> impl Iterator<Item = (&'static str, u128)> {
    Tally::ALL.iter().map(|tally| (tally.name(), tally.of(stats)))
}

fn by_name<S: Serializer>(stats: &Option<Stats>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(stats.iter().flat_map(tallies))
}
