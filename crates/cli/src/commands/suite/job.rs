//! Suites as a job.

use anyhow::anyhow;
use plyforge_jobs::suite::{CountingEngine, Replies, Suites};

use super::report::{Rerun, SuiteRun};
use crate::exit::{Blame, Failure, Outcome};
use crate::options::{counting, dialect, engine};
use crate::report::job::{JobStatus, NewJob};
use crate::report::table::counted;

#[derive(Debug, clap::Args)]
#[group(id = "job")]
#[command(
    about = "Perft suites, cut into groups of cases",
    after_help = "\
Example:
  plyforge job new checks suite perftsuite.epd --max-depth 7"
)]
#[command(mut_arg("junit", |junit| junit.hide(true)))]
pub(crate) struct Args {
    #[command(flatten)]
    plain: super::Args,
}

impl Args {
    pub(crate) fn split(self, units: Option<usize>) -> Result<NewJob<Suites>, Failure> {
        let args = self.plain;
        if args.junit.is_some() {
            return Err(anyhow!("give --junit to `job run` or `job status`")).bad_input();
        }
        if args.launching.log.is_some() {
            return Err(anyhow!("a job keeps no --log; use the plain command for that"))
                .bad_input();
        }
        let mut split = Suites::split(&args.suites()?, &args.selection(), units).bad_input()?;
        match &args.engine {
            Some(command) => {
                let launch = args.launching.launch(command)?;
                split.work.engine = Some(CountingEngine::new(&launch, args.dialect.overrides())?);
            }
            None => args.refuse_engine_flags()?,
        }
        let contents = counted(split.units.iter().map(Vec::len).sum::<usize>(), "check");
        Ok(NewJob { split, contents, defaults: args.counting.resources(), json: args.json })
    }
}

pub(crate) fn conclude(total: &Replies, status: &JobStatus<'_, Suites>) -> Outcome {
    let (job, work) = (status.ledger.job(), status.ledger.job().work());
    let suites = work.suites()?;
    let mut results = work.judge(&suites, total)?;
    results.time = status.ledger.time();
    let rerun = match &work.engine {
        Some(it) => {
            Rerun::Verify([engine::flags(&it.launch()), dialect::flags(&it.overrides)].concat())
        }
        None => Rerun::Perft(counting::flags(job.defaults())),
    };
    let run = SuiteRun { results, counted_by: status.backends(), rerun };
    status.print(&run.json(), &run)?;
    if let Some(file) = &status.forms.junit {
        file.write(run.junit())?;
    }
    super::outcome(&run.results)
}
