//! Suites as a job.

use anyhow::anyhow;
use plyforge_jobs::perft::suggested_units;
use plyforge_jobs::suite::{Examiner, Replies, Suites};
use plyforge_jobs::{Error, Maker, Worker};
use plyforge_perft::Counter;

use super::failure::Rerun;
use super::{json, junit, text};
use crate::commands::job::{Draft, Kind, Status, failure, flags_of};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::counting::Counting;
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
    pub(crate) fn draft(self, units: Option<usize>) -> Result<Draft<Suites>, Failure> {
        let args = self.plain;
        if args.junit.is_some() {
            return Err(anyhow!("give --junit to `job run` or `job status`")).bad_input();
        }
        let suites = args.reading.suites(&args.paths)?;
        let units = |nodes| units.unwrap_or_else(|| suggested_units(nodes));
        let (work, units) = Suites::split(&suites, &args.selection(), units).bad_input()?;
        let contents = counted(units.iter().map(Vec::len).sum::<usize>(), "check");
        let flags = flags_of(args.counting);
        Ok(Draft { work, units, contents, flags, json: args.json })
    }
}

impl Kind for Suites {
    fn worker(&self, counting: Counting, share: f64) -> Result<Box<dyn Worker<Self> + '_>, Error> {
        let settings = counting.settings((self.nodes() as f64 * share) as u128);
        let maker = Maker::new(settings.backend.name(), settings.hash_mib);
        Ok(Box::new(Examiner::new(Counter::new(&settings)?, maker)))
    }

    fn conclude(&self, total: &Replies, status: &Status<'_, Self>) -> Outcome {
        let suites = self.suites().map_err(failure)?;
        let mut report = self.report(&suites, total).map_err(failure)?;
        report.time = status.ledger.time();
        let (subject, rerun) = (status.backends(), Rerun::Perft(Vec::new()));
        let summary = json::Summary::new(&report, &subject, &rerun);
        status.print(&summary, text::render(&report, &subject, &rerun))?;
        if let Some(file) = &status.outputs.junit {
            file.write(junit::render(&report, &rerun))?;
        }
        Ok(if report.totals().failed == 0 { Verdict::Pass } else { Verdict::Fail })
    }
}
