//! Searches under perf.

use std::ops::Range;
use std::process::Command;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::runner::{Runner, Session, TakesTurns, Task};
use crate::stacks::Samples;
use crate::{Error, Tool};

const DATA: &str = "perf.data";

/// How to take a profile.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// How long to search for.
    pub time: Duration,
    /// Whether to walk stacks by their frame pointers, and not by their unwinding tables.
    pub frame_pointers: bool,
    /// Whether to show inlined functions, which needs a build with debug information.
    pub inlined: bool,
}

/// An engine that perf is sampling.
#[derive(Debug)]
pub(crate) struct Recorder {
    session: Session,
    recording: Recording,
}

/// What perf has written, and when the engine was searching.
#[derive(Debug)]
pub(crate) struct Recording {
    pub(crate) engine: String,
    pub(crate) nodes: u64,
    folder: TempDir,
    searches: Vec<Range<f64>>,
}

impl Sampling {
    /// The processor time between two samples. A sample that holds a copy of the stack is dear, so
    /// about as many of those are taken in any length of time.
    pub(crate) fn period(self) -> Duration {
        // None of them is a round number, so as not to fall in step with a timer.
        match self.frame_pointers {
            true => (self.time / 80_021).max(Duration::from_micros(251)),
            false => (self.time / 10_007).max(Duration::from_micros(1003)),
        }
    }
}

impl Recorder {
    pub(crate) fn start(runner: &Runner, sampling: Sampling) -> Result<Self, Error> {
        let folder = tempfile::tempdir().map_err(Error::Scratch)?;
        let args = [
            "record",
            // The software clock works in virtual machines, which often have no counters.
            "--event=cpu-clock:u",
            &format!("--count={}", sampling.period().as_nanos()),
            if sampling.frame_pointers { "--call-graph=fp" } else { "--call-graph=dwarf,16384" },
            "--clockid=CLOCK_REALTIME",
            "--no-buildid",
            "--no-buildid-cache",
            "--no-bpf-event",
            &format!("--output={}", folder.path().join(DATA).display()),
            "--",
        ];
        let session = runner.under(Tool::Perf, &args)?.start()?;
        let recording =
            Recording { engine: session.name(), nodes: 0, folder, searches: Vec::new() };
        Ok(Self { session, recording })
    }

    pub(crate) fn search(&mut self, task: &Task) -> Result<(), Error> {
        // The time as perf stamps its samples.
        let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        self.session.prepare(task)?;
        let began = now();
        let nodes = self.session.go(task, |_| {})?.nodes;
        self.recording.searches.push(began..now());
        self.recording.nodes = self.recording.nodes.saturating_add(nodes);
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<Recording, Error> {
        self.session.finish().map(|()| self.recording)
    }
}

impl Recording {
    /// The call stacks that were seen during the searches.
    pub(crate) fn samples(&self, inlined: bool) -> Result<Samples, Error> {
        let inline = if inlined { "--inline" } else { "--no-inline" };
        let text = self.script(&["--fields=time,ip,sym,dso", inline])?;
        let samples = Samples::read(&text, |time| self.was_searching(time));
        if let Some(binary) = samples.stripped_binary() {
            return Err(Error::Stripped(binary.to_owned()));
        }
        if samples.count() == 0 {
            let why = "it took no sample during a search; search deeper or for longer";
            return Err(Error::ToolFailed(Tool::Perf, why.to_owned()));
        }
        Ok(samples)
    }

    /// The place, such as `search.c:120`, of each of those samples that has one.
    pub(crate) fn source_lines(&self) -> Result<Vec<String>, Error> {
        let text =
            self.script(&["--fields=time,ip,srcline", "--hide-call-graph", "--no-inline"])?;
        let place = |(sample, next): (&str, &str)| {
            let time = sample.split_once(": ")?.0.trim().parse().ok()?;
            let line: u32 = next.rsplit_once(':')?.1.parse().ok()?;
            (line > 0 && self.was_searching(time)).then(|| next.trim().to_owned())
        };
        Ok(text.lines().zip(text.lines().skip(1)).filter_map(place).collect())
    }

    fn was_searching(&self, time: f64) -> bool {
        let next = self.searches.partition_point(|search| search.end <= time);
        self.searches.get(next).is_some_and(|search| search.contains(&time))
    }

    fn script(&self, flags: &[&str]) -> Result<String, Error> {
        let failed = |why: String| Error::ToolFailed(Tool::Perf, why);
        let mut script = Command::new(Tool::Perf.name());
        script.arg("script").args(flags).arg("--input").arg(self.folder.path().join(DATA));
        // With this set, perf would ask the network for symbols.
        let output = script.env_remove("DEBUGINFOD_URLS").output();
        let output = output.map_err(|error| failed(error.to_string()))?;
        if !output.status.success() {
            return Err(failed(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
