//! Suites as a job.

use anyhow::{Context, anyhow};
use plyforge_jobs::perft::suggested_units;
use plyforge_jobs::suite::{Examiner, Replies, Suites};
use plyforge_jobs::{Error, Maker, Recipe, Worker};
use plyforge_perft::Counter;
use plyforge_suite::EnginePool;

use super::report::{Rerun, SuiteRun};
use crate::commands::job::{Draft, Kind, Status, blamed, defaults, failure, flags_of, stored};
use crate::exit::{Blame, Failure, Outcome};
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
        let suites = args.suites()?;
        let units = |nodes| units.unwrap_or_else(|| suggested_units(nodes));
        let (mut work, units) = Suites::split(&suites, &args.selection(), units).bad_input()?;
        work.engine = match &args.engine {
            Some(command) => Some(recipe(&args, command)?),
            None => args.refuse_engine_flags().map(|()| None)?,
        };
        let contents = counted(units.iter().map(Vec::len).sum::<usize>(), "check");
        let flags = flags_of(args.counting);
        Ok(Draft { work, units, contents, flags, json: args.json })
    }
}

impl Kind for Suites {
    fn recipe(&self) -> Option<&Recipe> {
        self.engine.as_ref()
    }

    fn worker(&self, counting: Counting, share: f64) -> Result<Box<dyn Worker<Self> + '_>, Error> {
        if let Some(recipe) = &self.engine {
            return Ok(Box::new(engine_examiner(recipe, self).map_err(blamed)?));
        }
        let settings = counting.settings((self.nodes() as f64 * share) as u128);
        let maker = Maker::new(settings.backend.name(), settings.hash_mib);
        Ok(Box::new(Examiner::new(Counter::new(&settings)?, maker)))
    }

    fn conclude(&self, total: &Replies, status: &Status<'_, Self>) -> Outcome {
        let suites = self.suites().map_err(failure)?;
        let mut results = self.report(&suites, total).map_err(failure)?;
        results.time = status.ledger.time();
        let rerun = match &self.engine {
            Some(recipe) => Rerun::Verify(recipe.words.clone()),
            None => Rerun::Perft(defaults(status.ledger.job())?.flags()),
        };
        let run = SuiteRun { results, counted_by: status.backends(), rerun };
        status.print(&run.json(), &run)?;
        if let Some(file) = &status.outputs.junit {
            file.write(run.junit())?;
        }
        super::outcome(&run.results)
    }
}

fn recipe(args: &super::Args, command: &str) -> Result<Recipe, Failure> {
    if args.launching.log.is_some() {
        return Err(anyhow!("a job keeps no --log; use the plain command for that")).bad_input();
    }
    let program = args.launching.launch(command)?.executable();
    let program = program.with_context(|| format!("cannot find the engine {command}"));
    Recipe::new(args.engine_flags(command), &[program.cannot_run()?]).map_err(failure)
}

fn engine_examiner(recipe: &Recipe, work: &Suites) -> Result<Examiner<EnginePool>, Failure> {
    let args: super::Args = stored(&recipe.words)?;
    let launch = args.launching.launch(&args.engine.unwrap_or_default())?;
    recipe.check(launch.executable().as_slice()).map_err(failure)?;
    let engine = args.dialect.connect(launch, args.dialect.uci())?;
    let maker = Maker::new(engine.name(), 0);
    Ok(Examiner::new(EnginePool::new(engine, &work.suites().map_err(failure)?), maker))
}
