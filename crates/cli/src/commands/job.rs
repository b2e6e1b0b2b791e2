//! `plyforge job`. Each kind's flags and result are beside its plain command, in a `job` module.

mod console;
mod new;
mod slurm;

use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use plyforge_jobs::matches::Games;
use plyforge_jobs::perft::Perft;
use plyforge_jobs::suite::Suites;
use plyforge_jobs::tune::Tune;
use plyforge_jobs::{Error, Folder, Job, Ledger, MAX_UNITS, Resources, Work};

use self::console::Console;
use self::slurm::SlurmArgs;
use crate::commands::{matches, perft, suite, tune};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::counting::Counting;
use crate::options::seed::Seed;
use crate::options::threads::Threads;
use crate::report::job::{Audit, Forms, JobStatus};
use crate::report::table::grouped;
use crate::report::{files, output};

/// Run a long count, suite, match or tune in units: resumable here, or spread over Slurm
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge job new deep perft 10
  plyforge job run deep
  plyforge job run deep --slurm --partition long --time 2:00:00
  plyforge job status deep")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    New(Box<new::Args>),
    #[command(flatten)]
    On(Visit),
}

/// What can be done to a job that exists.
#[derive(Debug, clap::Subcommand)]
enum Visit {
    Run(Box<RunArgs>),
    Status(StatusArgs),
    Task(TaskArgs),
}

/// Do a job's unfinished units, here or on Slurm, and print its result
#[derive(Debug, clap::Args)]
#[command(after_help = "\
A run may be stopped or killed at any moment; the next goes on from there.

Examples:
  plyforge job run deep --threads 8 --hash 4096
  plyforge job run deep --slurm --partition long --time 2:00:00 --cpus-per-task 4 -- --qos=low")]
struct RunArgs {
    /// The job's folder
    dir: PathBuf,

    #[command(flatten)]
    counting: Counting,

    #[command(flatten)]
    reporting: Reporting,

    #[command(flatten)]
    slurm: SlurmArgs,
}

/// Show how far a job is, and its result once it is complete
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge job status deep --json
  plyforge job status deep --audit 20")]
struct StatusArgs {
    /// The job's folder
    dir: PathBuf,

    #[command(flatten)]
    reporting: Reporting,
}

/// Do only some of a job's units, as each task on a cluster does
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  plyforge job task deep 0-99")]
struct TaskArgs {
    /// The job's folder
    dir: PathBuf,

    /// One unit's number, from 0, or the first and the last, as in 16-31
    #[arg(value_parser = units)]
    units: Range<usize>,

    #[command(flatten)]
    counting: Counting,
}

#[derive(Debug, clap::Args)]
struct Reporting {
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

/// Prints the status with the plain command's result, and gives that command's verdict.
type Conclude<W> = fn(&<W as Work>::Total, &JobStatus<'_, W>) -> Outcome;

pub(crate) fn run(args: Args) -> Outcome {
    let visit = match args.action {
        Action::New(args) => return new::run(folder(&args.dir)?, *args),
        Action::On(visit) => visit,
    };
    let folder = folder(match &visit {
        Visit::Run(args) => &args.dir,
        Visit::Status(args) => &args.dir,
        Visit::Task(args) => &args.dir,
    })?;
    match folder.kind()?.as_str() {
        Perft::KIND => visit.on(&Job::open(folder)?, perft::job::conclude),
        Suites::KIND => visit.on(&Job::open(folder)?, suite::job::conclude),
        Games::KIND => {
            let job = Job::<Games>::open(folder)?;
            if !job.work().knows_its_engines() && !matches!(visit, Visit::Status(_)) {
                output::warn(matches::job::NO_IDENTITY);
            }
            visit.on(&job, matches::job::conclude)
        }
        Tune::KIND => visit.on(&Job::open(folder)?, tune::job::conclude),
        kind => Err(anyhow!("a {kind} job needs the Plyforge that made it")).bad_input(),
    }
}

impl Visit {
    fn on<W: Work>(&self, job: &Job<W>, conclude: Conclude<W>) -> Outcome {
        let resources = match self {
            Self::Run(args) => args.counting.resources().or(job.defaults()),
            Self::Task(args) => args.counting.resources().or(job.defaults()),
            Self::Status(_) => job.defaults(),
        };
        Threads::new(resources.threads).install(|| match self {
            Self::Run(args) => args.run(job, resources, conclude),
            Self::Task(args) => {
                job.task(args.units.clone(), Console::new()?)?.here(resources)?;
                Ok(Verdict::Pass)
            }
            Self::Status(args) => {
                let (forms, mut ledger) = (args.reporting.forms(job)?, job.ledger()?);
                for rejected in ledger.rejected() {
                    output::warn(format_args!("{rejected}; it does not count"));
                }
                report(&mut ledger, forms, resources, conclude)
            }
        })?
    }
}

impl RunArgs {
    fn run<W: Work>(&self, job: &Job<W>, resources: Resources, conclude: Conclude<W>) -> Outcome {
        let forms = Forms { ends_a_run: true, ..self.reporting.forms(job)? };
        let slurm = self.slurm.settings(job.folder(), self.counting.resources(), job.defaults())?;
        let console = Console::new()?;
        let mut run = job.run(console.clone())?;
        let ran = match &slurm {
            Some(slurm) => run.on_slurm(slurm),
            None => run.here(resources),
        };
        console.clear();
        if let Err(Error::Stopped) = ran {
            let [done, units] = [run.ledger().done(), job.units()].map(grouped);
            let message =
                anyhow!("stopped with {done} of {units} units done; run it again to go on");
            return Err(message).cannot_run();
        }
        ran?;
        report(run.ledger(), forms, resources, conclude)
    }
}

impl Reporting {
    fn forms<W: Work>(&self, job: &Job<W>) -> Result<Forms, Failure> {
        let why = match &self.junit {
            _ if self.audit.is_some() && job.work().runs_engines() => {
                anyhow!("--audit is for our own counts: engines have no second back end")
            }
            Some(_) if W::KIND != Suites::KIND => {
                anyhow!("--junit is for a suite, and this is a {} job", W::KIND)
            }
            Some(path) if path.as_os_str() == "-" => {
                anyhow!("--junit: standard output has the status; name a file")
            }
            junit => {
                let junit = files::output("--junit", junit.as_deref(), files::JUNIT)?;
                let audit =
                    self.audit.map(|n| Audit { units: n as usize, seed: self.seed.resolve() });
                return Ok(Forms { audit, junit, json: self.json, ends_a_run: false });
            }
        };
        Err(why).bad_input()
    }
}

/// Makes the audit, if one was asked for, and prints the status.
fn report<W: Work>(
    ledger: &mut Ledger<'_, W>,
    mut forms: Forms,
    resources: Resources,
    conclude: Conclude<W>,
) -> Outcome {
    if let Some(Audit { units, seed }) = &mut forms.audit {
        *units = ledger.audit(*units, *seed, resources, &(Console::new()? as _))?;
    }
    let status = JobStatus { ledger, forms: &forms };
    if let Some(total) = status.ledger.total() {
        return conclude(total, &status);
    }
    status.print(&(), "")?;
    Ok(if status.ledger.conflicts().is_empty() { Verdict::Pass } else { Verdict::Fail })
}

/// The spare folder is under the user's home, which a cluster's nodes share as a rule.
fn folder(path: &Path) -> Result<Folder, Failure> {
    let state = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let state = state.or_else(|| Some(env::home_dir()?.join(".local/state")));
    Ok(Folder::new(path).bad_input()?.with_spare(state.map(|state| state.join("plyforge"))))
}

fn units(text: &str) -> Result<Range<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse::<usize>()) {
        (Ok(first), Ok(last)) if first <= last && last < MAX_UNITS => Ok(first..last + 1),
        _ => Err("write one unit's number, or the first and the last, as in 16-31"),
    }
}
