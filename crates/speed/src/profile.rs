//! Where one engine's time goes.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use serde::Serialize;

use crate::Error;
use crate::perf::{Recorder, Sampling};
use crate::runner::{Runner, Task};
use crate::stacks::Function;

/// The time of an engine's searches, without start-up and `ucinewgame`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// The engine's name.
    pub engine: String,
    /// The number of samples.
    pub samples: u64,
    /// The functions, costliest first.
    pub functions: Vec<Function>,
    /// The lines of source, costliest first. A build without debug information has none.
    pub lines: Vec<SourceLine>,
    /// The search's own counts, if the engine gives them.
    pub statistics: Option<Statistics>,
    /// Each call stack, outermost function first and recursion folded, with its samples.
    #[serde(skip)]
    pub stacks: Vec<(Vec<String>, u64)>,
}

/// One line's part of a [`Profile`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// Its file and number, such as `search.c:120`.
    pub place: String,
    /// Its share of the time, from 0 to 1.
    pub share: f64,
}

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
    /// Searches `tasks` over and over under perf. `on_progress` hears what share is done.
    pub fn profile(
        &self,
        tasks: &[Task],
        sampling: Sampling,
        mut on_progress: impl FnMut(f64),
    ) -> Result<Profile, Error> {
        // First, so that an engine that cannot run is reported as itself.
        let statistics = self.statistics(tasks)?;
        let (mut recorder, start) = (Recorder::start(self, sampling)?, Instant::now());
        for task in tasks.iter().cycle().take_while(|_| start.elapsed() < sampling.time) {
            recorder.search(task)?;
            on_progress(start.elapsed().div_duration_f64(sampling.time).min(1.0));
        }
        let recording = recorder.finish()?;
        let samples = recording.samples(sampling.inlined)?;
        Ok(Profile {
            lines: costliest(recording.source_lines()?, samples.count()),
            engine: recording.engine,
            samples: samples.count(),
            functions: samples.functions(),
            statistics,
            stacks: samples.folded(),
        })
    }

    /// Counting costs time, so it has a pass of its own, which is not sampled.
    fn statistics(&self, tasks: &[Task]) -> Result<Option<Statistics>, Error> {
        let mut session = self.start()?;
        if session.engine.set_option("Statistics", "true").is_err() {
            return Ok(None);
        }
        let mut counts = HashMap::<String, f64>::new();
        for task in tasks {
            session.prepare(task)?;
            session.go(task, |line| {
                let mut words =
                    line.strip_prefix("info string statistics ").unwrap_or("").split_whitespace();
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

/// If most samples have no place, those that have are in the system's libraries.
fn costliest(places: Vec<String>, samples: u64) -> Vec<SourceLine> {
    let mut counts = BTreeMap::<_, f64>::new();
    if 2 * places.len() as u64 > samples {
        places.into_iter().for_each(|place| *counts.entry(place).or_default() += 1.0);
    }
    let line = |(place, count)| SourceLine { place, share: count / samples as f64 };
    let mut lines: Vec<_> = counts.into_iter().map(line).collect();
    lines.sort_by(|one, other| other.share.total_cmp(&one.share));
    lines
}
