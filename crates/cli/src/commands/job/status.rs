//! `plyforge job status`, and the report with which a run ends.

mod json;
mod text;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{self, PathBuf};

use anyhow::anyhow;
use plyforge_jobs::suite::Suites;
use plyforge_jobs::{Job, Ledger, Maker, Work};
use serde::Serialize;

use super::watch::Console;
use super::{Kind, failure, kind};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::counting::Counting;
use crate::options::seed::Seed;
use crate::report::files::OutputFile;
use crate::report::output;

/// Show how far a job is, and its result once it is complete
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge job status deep --json
  plyforge job status deep --audit 20")]
pub(super) struct Args {
    /// The job's folder
    pub(super) dir: PathBuf,

    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Debug, clap::Args)]
pub(super) struct Reporting {
    /// Count so many finished units again, here, on another back end [default: 10]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "10")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    audit: Option<u32>,

    #[command(flatten)]
    seed: Seed,

    /// Write a complete suite's JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Print the status and the result as JSON
    #[arg(long)]
    json: bool,
}

/// The flags of a report, checked before the work.
#[derive(Debug, Default)]
pub(crate) struct Outputs {
    audit: Option<Audit>,
    pub(crate) junit: Option<OutputFile>,
    json: bool,
    /// Only a run writes the files that the job's own flags name.
    pub(crate) ends_a_run: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Audit {
    units: usize,
    seed: u64,
}

/// How far a job is.
#[derive(Debug)]
pub(crate) struct Status<'a, W: Work> {
    pub(crate) ledger: &'a Ledger<'a, W>,
    pub(crate) outputs: Outputs,
}

pub(super) fn run<K: Kind>(args: &Args, job: &Job<K>) -> Outcome {
    let (outputs, counting) = (args.reporting.outputs(job)?, kind::defaults(job)?);
    // A status needs no engine, so it can be had where they are missing.
    let _ = kind::go_home(job);
    counting.threads.install(|| {
        let mut ledger = job.ledger().map_err(failure)?;
        text::warn_of(ledger.rejected());
        outputs.report(&mut ledger, counting)
    })?
}

pub(super) fn print_as_json<K: Kind>(job: &Job<K>) -> Outcome {
    let outputs = Outputs { json: true, ..Outputs::default() };
    outputs.report(&mut job.ledger().map_err(failure)?, kind::defaults(job)?)
}

impl Reporting {
    pub(super) fn outputs<K: Kind>(&self, job: &Job<K>) -> Result<Outputs, Failure> {
        if self.audit.is_some() && job.work().recipe().is_some() {
            let message = "--audit is for our own counts: engines have no second back end";
            return Err(anyhow!(message)).bad_input();
        }
        if self.junit.is_some() && K::KIND != Suites::KIND {
            return Err(anyhow!("--junit is for a suite, and this is a {} job", K::KIND))
                .bad_input();
        }
        if self.junit.as_ref().is_some_and(|path| path.as_os_str() == "-") {
            return Err(anyhow!("--junit: standard output has the status; name a file"))
                .bad_input();
        }
        // A job with an engine changes the current folder.
        let junit = self.junit.as_ref().map(path::absolute).transpose().bad_input()?;
        let junit = OutputFile::optional(junit.as_deref())?;
        let audit = self.audit.map(|n| Audit { units: n as usize, seed: self.seed.resolve() });
        Ok(Outputs { audit, junit, json: self.json, ends_a_run: false })
    }
}

impl Outputs {
    /// Makes the audit, if one was asked for, and prints the status.
    pub(super) fn report<K: Kind>(
        mut self,
        ledger: &mut Ledger<'_, K>,
        counting: Counting,
    ) -> Outcome {
        let job = ledger.job();
        if let Some(Audit { units, seed }) = &mut self.audit {
            let share = (*units as f64 / job.units() as f64).min(1.0);
            let hire = |backend| job.work().worker(counting.on(backend), share);
            *units = ledger.audit(*units, *seed, hire, &Console::new()?).map_err(failure)?;
        }
        let ledger = &*ledger;
        let status = Status { ledger, outputs: self };
        if let Some(total) = ledger.total() {
            return job.work().conclude(total, &status);
        }
        status.print(&(), "")?;
        text::complain_of(ledger.conflicts());
        Ok(if ledger.conflicts().is_empty() { Verdict::Pass } else { Verdict::Fail })
    }
}

impl<W: Work> Status<'_, W> {
    /// Prints the status, with the result in whichever form was asked for.
    pub(crate) fn print(&self, json: &impl Serialize, text: impl Display) -> Result<(), Failure> {
        if self.outputs.json {
            output::json(&json::Summary::new(self, json))
        } else {
            output::report(format_args!("{}{text}", text::heading(self)))
        }
    }

    /// The back ends that made the results: `avx2`, or `avx2+avx512`.
    pub(crate) fn backends(&self) -> String {
        self.distinct(|maker| &maker.backend).join("+")
    }

    fn programs(&self) -> Vec<&str> {
        self.distinct(|maker| &maker.program)
    }

    fn distinct(&self, part: impl Fn(&Maker) -> &str) -> Vec<&str> {
        let parts = self.ledger.makers().into_iter().map(part);
        parts.collect::<BTreeSet<_>>().into_iter().collect()
    }
}
