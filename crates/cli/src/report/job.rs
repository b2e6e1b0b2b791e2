//! How far a job is, as text and as JSON, round the result of its plain command.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::time::Duration;

use plyforge_jobs::{Conflict, Ledger, Maker, Resources, Split, Work};
use serde::Serialize;

use crate::exit::Failure;
use crate::report::files::OutputFile;
use crate::report::output::{self, safe};
use crate::report::table::{counted, elapsed, grouped};

/// What `job new` makes of a plain command's flags.
pub(crate) struct NewJob<W: Work> {
    pub(crate) split: Split<W>,
    /// What the units hold between them, such as `400 positions at ply 2`.
    pub(crate) contents: String,
    pub(crate) defaults: Resources,
    pub(crate) json: bool,
}

/// A job's results, and the forms in which they are wanted.
#[derive(Debug)]
pub(crate) struct JobStatus<'a, W: Work> {
    pub(crate) ledger: &'a Ledger<'a, W>,
    pub(crate) forms: &'a Forms,
}

#[derive(Debug, Default)]
pub(crate) struct Forms {
    pub(crate) audit: Option<Audit>,
    pub(crate) junit: Option<OutputFile>,
    pub(crate) json: bool,
    /// Only a run writes the files that the job's own flags name.
    pub(crate) ends_a_run: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Audit {
    pub(crate) units: usize,
    pub(crate) seed: u64,
}

#[derive(Serialize)]
struct StatusJson<'a, R> {
    job: &'a str,
    kind: &'static str,
    units: usize,
    done: usize,
    seconds: f64,
    programs: Vec<&'a str>,
    rejected: Vec<RejectedJson<'a>>,
    conflicts: Vec<ConflictJson<'a>>,
    audit: Option<Audit>,
    result: R,
}

#[derive(Serialize)]
struct RejectedJson<'a> {
    file: Cow<'a, str>,
    reason: String,
}

#[derive(Serialize)]
struct ConflictJson<'a> {
    unit: usize,
    files: [Cow<'a, str>; 2],
}

impl<W: Work> JobStatus<'_, W> {
    /// Prints the status, with the result in whichever form was asked for.
    pub(crate) fn print(&self, json: &impl Serialize, text: impl Display) -> Result<(), Failure> {
        if self.forms.json {
            output::json(&self.json(json))?;
        } else {
            output::report(format_args!("{self}{text}"))?;
        }
        self.ledger.conflicts().iter().for_each(complain_of);
        Ok(())
    }

    /// The back ends that made the results: `avx2`, or `avx2+avx512`.
    pub(crate) fn backends(&self) -> String {
        self.distinct(|maker| &maker.backend).join("+")
    }

    fn distinct(&self, part: impl Fn(&Maker) -> &str) -> Vec<&str> {
        let parts = self.ledger.makers().into_iter().map(part);
        parts.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn json<R>(&self, result: R) -> StatusJson<'_, R> {
        let ledger = self.ledger;
        let rejected = ledger.rejected().iter().map(|rejected| RejectedJson {
            file: rejected.file.to_string_lossy(),
            reason: rejected.damage.to_string(),
        });
        let conflicts = ledger.conflicts().iter().map(|conflict| ConflictJson {
            unit: conflict.unit,
            files: conflict.files.each_ref().map(|file| file.to_string_lossy()),
        });
        StatusJson {
            job: ledger.job().id(),
            kind: W::KIND,
            units: ledger.job().units(),
            done: ledger.done(),
            seconds: ledger.time().as_secs_f64(),
            programs: self.distinct(|maker| &maker.program),
            rejected: rejected.collect(),
            conflicts: conflicts.collect(),
            audit: self.forms.audit,
            result,
        }
    }
}

impl<W: Work> Display for JobStatus<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ledger, job) = (self.ledger, self.ledger.job());
        let (done, left) = (ledger.done(), job.units() - ledger.done());
        let units = counted(job.units(), "unit");
        writeln!(f, "{} job {:.12}: {} of {units} done", W::KIND, job.id(), grouped(done))?;
        if done > 0 {
            write!(f, "thread time: {}", elapsed(ledger.time()))?;
            if !ledger.is_complete() {
                let to_go = ledger.time().as_secs_f64() * left as f64 / done as f64;
                let to_go = Duration::try_from_secs_f64(to_go).unwrap_or(Duration::MAX);
                let hedge = if job.work().may_end_early() { "at most" } else { "about" };
                write!(f, ", and {hedge} {} to go", elapsed(to_go))?;
            }
            writeln!(f)?;
        }
        if let Some(standing) = ledger.standing().filter(|_| done > 0 && !ledger.is_complete()) {
            writeln!(f, "so far: {standing}")?;
        }
        if let programs @ [_, _, ..] = &self.distinct(|maker| &maker.program)[..] {
            writeln!(f, "versions: {}", safe(&programs.join(", ")))?;
        }
        if let Some(Audit { units, seed }) = self.forms.audit {
            let units = counted(units, "unit");
            let finding = if ledger.conflicts().is_empty() { ", all alike" } else { "" };
            writeln!(f, "audit: {units} counted again on another back end{finding} (seed {seed})")?;
        }
        if ledger.total().is_some() { writeln!(f) } else { Ok(()) }
    }
}

fn complain_of(Conflict { unit, files, makers, .. }: &Conflict) {
    let [one, other] = [0, 1].map(|side| {
        let maker = &makers[side];
        format!("  {} ({}, version {})", files[side].display(), maker.backend, maker.program)
    });
    output::error(format_args!(
        "unit {unit} has two answers that differ, so the job has no result:\n{one}\n{other}\n\
         Remove the wrong one, or both to have the unit done again."
    ));
}
