//! The counts that a search keeps of itself, if its engine has the option `Statistics`.

use std::collections::HashMap;

use serde::Serialize;

use crate::{Error, Runner, Task, Work};

const OPTION: &str = "Statistics";
const PREFIX: &str = "info string statistics ";

/// The shape of the trees that were searched. A figure is absent if nothing was counted for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The nodes of the last iteration over those of the one before.
    pub branching_factor: Option<f64>,
    /// The share of the transposition table's probes that found the position.
    pub table_hits: Option<f64>,
    /// The share of cut-offs that the first move made.
    pub first_move_cutoffs: Option<f64>,
    /// The share of nodes that were in the quiescence search.
    pub quiescence_nodes: Option<f64>,
}

impl Runner {
    /// Counting costs time, so it has a pass of its own, which is not sampled.
    pub(super) fn statistics(&self, tasks: &[Task]) -> Result<Option<Statistics>, Error> {
        let mut session = self.start(Work::Search)?;
        if session.engine.set_option(OPTION, "true").is_err() {
            return Ok(None);
        }
        let mut counts = HashMap::<String, f64>::new();
        for task in tasks {
            session.prepare(task)?;
            session.go(task, |line| {
                let mut words = line.strip_prefix(PREFIX).unwrap_or("").split_whitespace();
                while let (Some(name), Some(count)) = (words.next(), words.next()) {
                    *counts.entry(name.to_owned()).or_default() += count.parse().unwrap_or(0.0);
                }
            })?;
        }
        let ratio = |part, whole| {
            Some(counts.get(part)? / counts.get(whole)?).filter(|ratio| ratio.is_finite())
        };
        Ok((!counts.is_empty()).then(|| Statistics {
            branching_factor: ratio("last_iteration_nodes", "previous_iteration_nodes"),
            table_hits: ratio("table_hits", "table_probes"),
            first_move_cutoffs: ratio("first_move_cutoffs", "cutoffs"),
            quiescence_nodes: ratio("quiescence_nodes", "nodes"),
        }))
    }
}
