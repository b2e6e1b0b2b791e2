//! Where a search's time goes, as perf samples it.

mod stacks;
mod statistics;

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;

use self::stacks::Samples;
pub use self::statistics::Statistics;
use crate::{Error, Runner, Task, Tool, Work};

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

/// One function's part of a [`Profile`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Function {
    /// Its name.
    pub name: String,
    /// The share of the time, from 0 to 1, in its own code.
    pub share: f64,
    /// The share in it and in all that it calls.
    pub total_share: f64,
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
        let mut session = self.under_perf(sampling, &data)?.start(Work::Search)?;

        let (start, mut searches) = (Instant::now(), Vec::new());
        for task in tasks.iter().cycle().take_while(|_| start.elapsed() < sampling.time) {
            session.prepare(task)?;
            let began = wall_clock();
            session.go(task, |_| {})?;
            searches.push(began..wall_clock());
            on_progress(start.elapsed().div_duration_f64(sampling.time).min(1.0));
        }
        let engine = session.name(self);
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
        Tool::Perf.around(self, &args)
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
