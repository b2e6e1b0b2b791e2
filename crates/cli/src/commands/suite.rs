//! `plyforge suite`.

pub(super) mod job;
mod report;

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::anyhow;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use plyforge_suite::{
    EnginePool, Format, Loader, Plan, Results, Ruling, Selection, Subject, Suite,
};

use self::report::{Rerun, SuiteRun};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::interrupt;
use crate::options::counting::{self, Counting};
use crate::options::dialect::{self, DialectFlags};
use crate::options::engine::EngineFlags;
use crate::options::position::{self, Reading};
use crate::report::progress::Progress;
use crate::report::{files, output};

/// Check perft suites against their known counts
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge suite
  plyforge suite perftsuite.epd --max-depth 5 --junit perft.xml
  plyforge suite --engine ./my-engine --tag en-passant")]
pub(crate) struct Args {
    /// YAML, EPD, CSV, .perft or JSON files, or folders of them [default: the built-in suites]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The files' format [default: by the extension, or else by the first data line]
    #[arg(long, value_parser = PossibleValuesParser::new(["yaml", "epd", "csv", "perft", "json"])
        .try_map(|name| Format::named(&name).ok_or("no such format")))]
    format: Option<Format>,

    /// Skip the counts that are deeper than this
    #[arg(long, value_name = "D")]
    max_depth: Option<u32>,

    /// Skip each count that is larger than this, such as 5000000, 5M or 5e6
    #[arg(long, value_name = "N", value_parser = counting::nodes)]
    max_nodes: Option<u128>,

    /// Run only the cases with one of these tags or suite names
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    tag: Vec<String>,

    /// Skip the cases with one of these tags or suite names
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    skip_tag: Vec<String>,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    counting: Counting,

    /// Write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    /// Check this UCI engine's counts; of the built-in suites, those up to 5M nodes unless a limit
    /// is given, and Chess960 only with --chess960
    #[arg(long, value_name = "CMD", help_heading = "Engine", conflicts_with_all = ["hash", "backend"])]
    engine: Option<String>,

    #[command(flatten)]
    dialect: DialectFlags,

    #[command(flatten)]
    launching: EngineFlags,
}

pub(crate) fn run(args: Args) -> Outcome {
    let junit_file = files::output("--junit", args.junit.as_deref(), files::JUNIT)?;
    let junit_is_printed = files::one_is_printed([("--junit", &junit_file)], args.json)?;
    let suites = args.suites()?;
    let plan = Plan::new(&suites, &args.selection()).bad_input()?;
    let run = match &args.engine {
        Some(command) => args.check_engine(command, plan, &suites)?,
        None => args.check_own(plan)?,
    };

    // The file comes last, so that a failure to write it cannot lose the result.
    let printed = match (args.json, junit_is_printed) {
        (true, _) => output::json(&run.json()),
        (false, false) => output::report(&run),
        (false, true) => Ok(()),
    };
    junit_file.map(|file| file.write(run.junit())).transpose()?;
    printed.and(outcome(&run.results))
}

fn outcome(results: &Results<'_>) -> Outcome {
    match results.ruling() {
        Ruling::Passed => Ok(Verdict::Pass),
        Ruling::Failed => Ok(Verdict::Fail),
        Ruling::Stopped => Err(interrupt::failure()),
    }
}

impl Args {
    fn suites(&self) -> Result<Vec<Suite>, Failure> {
        position::load(Loader::new(self.reading.fen_reader()).format(self.format), &self.paths)
    }

    fn selection(&self) -> Selection {
        let mut selection = Selection::default();
        (selection.max_depth, selection.max_nodes) = (self.max_depth, self.max_nodes);
        (selection.tags, selection.skip_tags) = (self.tag.clone(), self.skip_tag.clone());
        if self.engine.is_some() && self.paths.is_empty() {
            selection.fit_for_engine(self.reading.chess960);
        }
        selection
    }

    /// The flags that start the same engine and ask it in the same way.
    fn engine_flags(&self, command: &str) -> Vec<String> {
        let engine = vec!["--engine".to_owned(), command.to_owned()];
        [engine, self.launching.flags(), self.dialect.flags()].concat()
    }

    fn refuse_engine_flags(&self) -> Result<(), Failure> {
        if !self.launching.flags().is_empty()
            || self.launching.log.is_some()
            || !self.dialect.flags().is_empty()
        {
            return Err(anyhow!("--option, --dir, --log and --timeout need --engine")).bad_input();
        }
        Ok(())
    }

    fn check_own<'a>(&self, plan: Plan<'a>) -> Result<SuiteRun<'a>, Failure> {
        self.refuse_engine_flags()?;
        let counter = self.counting.counter(plan.nodes())?;
        let results = self.check(plan, &counter)?.map_err(counting::failure)?;
        let rerun = Rerun::Perft(counting::flags(self.counting.resources()));
        Ok(SuiteRun { results, counted_by: counter.backend().to_string(), rerun })
    }

    fn check_engine<'a>(
        &self,
        command: &str,
        plan: Plan<'a>,
        suites: &[Suite],
    ) -> Result<SuiteRun<'a>, Failure> {
        let engine = self.dialect.connect(self.launching.launch(command)?, self.dialect.uci())?;
        let (name, has_chess960) = (engine.name(), engine.has_chess960());
        let results =
            self.check(plan, &EnginePool::new(engine, suites))?.map_err(dialect::failure)?;
        if !has_chess960 && results.failures().any(|check| check.case.position.is_chess960()) {
            output::warn(format_args!(
                "{name} declares no UCI_Chess960 option, and fails in Chess960"
            ));
        }
        Ok(SuiteRun { results, counted_by: name, rerun: Rerun::Verify(self.engine_flags(command)) })
    }

    fn check<'a, S: Subject>(
        &self,
        plan: Plan<'a>,
        subject: &S,
    ) -> Result<Result<Results<'a>, S::Error>, Failure> {
        interrupt::watch()?;
        let bar = Progress::share("checking");
        let watcher = |share| {
            bar.set_share(share);
            if interrupt::requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.counting.threads.install(|| plan.run(subject, &watcher))
    }
}
