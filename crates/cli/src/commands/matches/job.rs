//! A match as a job.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use plyforge_jobs::Resources;
use plyforge_jobs::matches::{Batches, Games};
use plyforge_tournament::{Flags, MatchConfig, Openings, Standings, advice};

use super::{Report, failure, tell, text};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::interrupt;
use crate::report::files::{self, OutputFile};
use crate::report::job::{JobStatus, NewJob};
use crate::report::output;
use crate::report::table::counted;

pub(crate) const NO_IDENTITY: &str = "this job knows only its engines' programs, so a change \
                                      behind a wrapper or in a network file cannot be noticed";

/// A match, cut into batches of opening pairs
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  plyforge job new test match --batch 8 -engine cmd=./new -engine cmd=./base \\
    -each tc=8+0.08 -openings file=book.epd order=random -sprt elo0=0 elo1=5")]
pub(crate) struct Args {
    /// The opening pairs in each unit [default: 4, or fewer in a short match]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    batch: Option<u64>,

    /// The arguments of `plyforge match`
    #[arg(value_name = "FLAGS", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Args {
    pub(crate) fn split(self, units: Option<usize>) -> Result<NewJob<Games>, Failure> {
        let mut words = self.words;
        let batch = take("--batch", &mut words).bad_input()?.or(self.batch);
        let units = take("--units", &mut words).bad_input()?.or(units.map(|units| units as u64));
        let batches = match (batch, units) {
            (Some(_), Some(_)) => {
                return Err(anyhow!("give --batch or --units, not both")).bad_input();
            }
            (Some(pairs), None) => Batches::Of(pairs),
            (None, Some(units)) => Batches::AtMost(units),
            (None, None) => Batches::Usual,
        };
        let flags = Flags::parse(&words).map_err(failure)?;
        if flags.resumes() {
            let why = anyhow!("a job resumes by itself: leave out --resume and -config");
            return Err(why).bad_input();
        }
        let mut config = flags.config().map_err(failure)?;
        if config.log.take().is_some() || config.is_strict {
            output::warn("a job passes over -log and -strict");
        }
        claim_files(&config)?;
        let openings = Openings::load(&config).map_err(failure)?;
        tell(&advice(&config, &openings));

        let games = counted(config.schedule().games(), "game");
        let contents = if config.sprt.is_some() { format!("up to {games}") } else { games };
        let defaults = Resources { threads: Some(config.concurrency), ..Resources::default() };
        interrupt::watch()?;
        let split = Games::split(config, openings, batches, Arc::new(interrupt::requested))?;
        Ok(NewJob { split, contents, defaults, json: flags.json })
    }
}

pub(crate) fn conclude(standings: &Standings, status: &JobStatus<'_, Games>) -> Outcome {
    let work = status.ledger.job().work();
    let report = Report(work.result(standings));
    status.print(&report, format_args!("{report}{}", text::decision(&report)))?;
    if status.forms.ends_a_run {
        // Again, since other files may have taken these names after the job was made.
        let page = claim_files(work.config())?;
        status.ledger.deliver_games()?;
        if let Some(page) = page {
            page.write(report.html_page().cannot_run()?)?;
        }
    }
    Ok(Verdict::Pass)
}

/// Gives the match's page, if it has one.
fn claim_files(config: &MatchConfig) -> Result<Option<OutputFile>, Failure> {
    files::claim(|claims| config.claim_files(claims))?;
    let page = config.reporting.html.as_ref().map(|path| config.path(path));
    files::output("--html", page.as_deref(), files::PAGE)
}

/// Takes one of our flags out of the match's, among which it may have been typed.
fn take(flag: &str, words: &mut Vec<String>) -> Result<Option<u64>> {
    let is_it = |word: &String| word.split('=').next() == Some(flag);
    let Some(at) = words.iter().position(is_it) else { return Ok(None) };
    let value = match words.remove(at).split_once('=') {
        Some((_, value)) => value.to_owned(),
        None if at < words.len() => words.remove(at),
        None => String::new(),
    };
    let number = value.parse().with_context(|| format!("{flag}: {value:?} is not a number"))?;
    ensure!(number > 0, "{flag}: it must be at least 1");
    Ok(Some(number))
}
