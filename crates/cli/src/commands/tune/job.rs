//! A tune as a job.

use std::sync::Arc;

use plyforge_jobs::Resources;
use plyforge_jobs::tune::Tune;
use plyforge_tune::{Setup, Tuning};

use super::{Report, TuneFlags, claim_page, failure, introduce};
use crate::commands::matches;
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::interrupt;
use crate::report::job::{JobStatus, NewJob};
use crate::report::table::{counted, grouped};
use crate::report::{files, output};

/// A tune and its final test, cut into batches of pairs
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  plyforge job new margins tune spsa.txt --engine ./engine --games 100000 --at-once 500")]
pub(crate) struct Args {
    #[command(flatten)]
    tune: TuneFlags,

    /// The cores to keep busy, up to a sixteenth of the pairs [default: the root of the pairs]
    #[arg(long, value_name = "N")]
    at_once: Option<u32>,

    /// Print the new job's status as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn split(self, units: Option<usize>) -> Result<NewJob<Tune>, Failure> {
        let request = self.tune.request()?;
        let mut config = request.config(None).map_err(failure)?;
        if config.log.take().is_some() || config.is_strict {
            output::warn("a job passes over --log and -strict");
        }
        files::claim(|claims| request.claim_files(claims).and(config.claim_files(claims)))?;
        claim_page(&config)?;
        let defaults = Resources { threads: Some(config.concurrency), ..Resources::default() };
        interrupt::watch()?;
        let started = Setup::start(&request, config, None, None, Arc::new(interrupt::requested));
        let (mut setup, _, notices) = started.map_err(failure)?;
        if let Some(cores) = self.at_once {
            setup.plan = setup.plan.for_concurrency(cores.into());
        }
        matches::tell(&notices);
        introduce(&setup);
        let games = counted(2 * setup.plan.pairs, "game");
        let contents = format!("{games} and a test of up to {}", grouped(2 * setup.test_pairs));
        Ok(NewJob { split: Tune::split(setup, units)?, contents, defaults, json: self.json })
    }
}

pub(crate) fn conclude(tuning: &Tuning, status: &JobStatus<'_, Tune>) -> Outcome {
    let (report, config) = (Report(tuning.result()), &status.ledger.job().work().setup().config);
    status.print(&report, &report)?;
    if status.forms.ends_a_run {
        // Again, since other files may have taken these names after the job was made.
        files::claim(|claims| config.claim_files(claims))?;
        let page = claim_page(config)?;
        status.ledger.deliver_games()?;
        if let Some(page) = page {
            page.write(report.html_page().cannot_run()?)?;
        }
    }
    Ok(Verdict::Pass)
}
