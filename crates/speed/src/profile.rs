//! Where a search's time goes, as perf samples it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;

use crate::runner::{Runner, TakesTurns, Task};
use crate::stacks::{Function, Samples};
use crate::{Error, Tool};

/// About this many samples are taken in any length of time, since each holds a copy of the stack.
const SAMPLES: f64 = 5000.0;

/// How to take a [`Profile`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sampling {
    /// How long to search for.
    pub time: Duration,
    /// Whether to walk stacks by their frame pointers, and not by their unwinding tables.
    pub frame_pointers: bool,
    /// Whether to show inlined functions, which needs a build with debug information.
    pub inlined: bool,
}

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
    /// The search's own counts, if the engine gives them.
    pub statistics: Option<Statistics>,
    /// Each call stack, outermost function first and recursion folded, with its samples.
    #[serde(skip)]
    pub stacks: Vec<(Vec<String>, u64)>,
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

impl Sampling {
    /// Sampling for this long, in the way that suits an ordinary optimised build.
    pub fn new(time: Duration) -> Self {
        Self { time, frame_pointers: false, inlined: false }
    }
}

impl Runner {
    /// Searches `tasks` over and over under perf. `on_progress` hears what share is done.
    pub fn profile(
        &self,
        tasks: &[Task],
        sampling: &Sampling,
        mut on_progress: impl FnMut(f64),
    ) -> Result<Profile, Error> {
        // First, so that an engine that cannot run is reported as itself.
        let statistics = self.statistics(tasks)?;
        let folder = tempfile::tempdir().map_err(Error::Scratch)?;
        let data = folder.path().join("perf.data");
        let mut session = self.under_perf(sampling, &data)?.start()?;

        let (start, mut searches) = (Instant::now(), Vec::new());
        for task in tasks.iter().cycle().take_while(|_| start.elapsed() < sampling.time) {
            session.prepare(task)?;
            let began = wall_clock();
            session.go(task, |_| {})?;
            searches.push(began..wall_clock());
            on_progress(start.elapsed().div_duration_f64(sampling.time).min(1.0));
        }
        let engine = session.name();
        session.finish()?;

        let samples = read_samples(&data, sampling, &searches)?;
        if let Some(binary) = samples.stripped_binary() {
            return Err(Error::Stripped(binary.to_owned()));
        }
        let (functions, stacks) = (samples.functions(), samples.folded());
        Ok(Profile { engine, samples: samples.count(), functions, statistics, stacks })
    }

    fn under_perf(&self, sampling: &Sampling, data: &Path) -> Result<Self, Error> {
        let hertz = (SAMPLES / sampling.time.as_secs_f64()).clamp(1.0, 997.0) as u32;
        let args = [
            "record",
            // The software clock works in virtual machines, which often have no counters.
            "--event=cpu-clock:u",
            &format!("--freq={hertz}"),
            if sampling.frame_pointers { "--call-graph=fp" } else { "--call-graph=dwarf,16384" },
            "--clockid=CLOCK_REALTIME",
            "--no-buildid",
            "--no-buildid-cache",
            "--no-bpf-event",
            &format!("--output={}", data.display()),
            "--",
        ];
        self.under(Tool::Perf, &args)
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

/// The time as perf stamps its samples.
fn wall_clock() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

fn read_samples(
    data: &Path,
    sampling: &Sampling,
    searches: &[Range<f64>],
) -> Result<Samples, Error> {
    let failed = |why: String| Error::ToolFailed(Tool::Perf, why);
    let mut script = Command::new(Tool::Perf.name());
    script.args(["script", "--fields=time,ip,sym,dso", "--input"]).arg(data);
    script.arg(if sampling.inlined { "--inline" } else { "--no-inline" });
    // With this set, perf would ask the network for symbols.
    let output = script.env_remove("DEBUGINFOD_URLS").output();
    let output = output.map_err(|error| failed(error.to_string()))?;
    if !output.status.success() {
        return Err(failed(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    let is_searching = |time: f64| {
        let next = searches.partition_point(|search| search.end <= time);
        searches.get(next).is_some_and(|search| search.contains(&time))
    };
    let samples = Samples::read(&String::from_utf8_lossy(&output.stdout), is_searching);
    match samples.count() {
        0 => Err(failed("it took no sample during a search; search deeper or for longer".into())),
        _ => Ok(samples),
    }
}
