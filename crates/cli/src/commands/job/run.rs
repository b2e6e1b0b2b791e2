//! `plyforge job run` and `plyforge job task`.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::anyhow;
use plyforge_jobs::{Error, Job, MAX_UNITS, Run};

use super::slurm::SlurmArgs;
use super::status::Reporting;
use super::watch::Console;
use super::{Kind, failure, kind};
use crate::exit::{Blame, Outcome, Verdict};
use crate::options::counting::Counting;
use crate::report::table::grouped;

/// Do a job's unfinished units, here or on Slurm, and print its result
#[derive(Debug, clap::Args)]
#[command(after_help = "\
A run may be stopped or killed at any moment; the next goes on from there.

Examples:
  plyforge job run deep --threads 8 --hash 4096
  plyforge job run deep --slurm --partition long --time 2:00:00 --cpus-per-task 4 -- --qos=low")]
pub(super) struct Args {
    /// The job's folder
    pub(super) dir: PathBuf,

    #[command(flatten)]
    counting: Counting,

    #[command(flatten)]
    reporting: Reporting,

    #[command(flatten)]
    slurm: SlurmArgs,
}

/// Do only some of a job's units, as each task on a cluster does
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  plyforge job task deep 0-99")]
pub(super) struct TaskArgs {
    /// The job's folder
    pub(super) dir: PathBuf,

    /// One unit's number, from 0, or the first and the last, as in 16-31
    #[arg(value_parser = units)]
    units: Range<usize>,

    #[command(flatten)]
    counting: Counting,
}

pub(super) fn run<K: Kind>(args: &Args, job: &Job<K>) -> Outcome {
    let mut outputs = args.reporting.outputs(job)?;
    outputs.ends_a_run = true;
    let (defaults, console) = (kind::defaults(job)?, Console::new()?);
    let counting = args.counting.or(defaults);
    let slurm = args.slurm.settings(job.folder(), args.counting, defaults)?;
    kind::go_home(job)?;
    counting.threads.install(|| {
        let mut run = job.run(&console).map_err(failure)?;
        let ran = match &slurm {
            Some(slurm) => run.on_slurm(slurm),
            None => here(&mut run, job, counting),
        };
        let ledger = run.ledger();
        console.clear();
        if let Err(Error::Stopped) = ran {
            let [done, units] = [ledger.done(), job.units()].map(grouped);
            let message =
                anyhow!("stopped with {done} of {units} units done; run it again to go on");
            return Err(message).cannot_run();
        }
        ran.map_err(failure)?;
        outputs.report(ledger, counting)
    })?
}

pub(super) fn task<K: Kind>(args: &TaskArgs, job: &Job<K>) -> Outcome {
    let (counting, console) = (args.counting.or(kind::defaults(job)?), Console::new()?);
    kind::go_home(job)?;
    let work = || here(&mut job.task(args.units.clone(), &console)?, job, counting);
    counting.threads.install(work)?.map_err(failure)?;
    Ok(Verdict::Pass)
}

fn here<K: Kind>(run: &mut Run<'_, K>, job: &Job<K>, counting: Counting) -> Result<(), Error> {
    match run.pending().count() {
        0 => Ok(()),
        pending => run.here(&*job.work().worker(counting, pending as f64 / job.units() as f64)?),
    }
}

fn units(text: &str) -> Result<Range<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse::<usize>()) {
        (Ok(first), Ok(last)) if first <= last && last < MAX_UNITS => Ok(first..last + 1),
        _ => Err("write one unit's number, or the first and the last, as in 16-31"),
    }
}
