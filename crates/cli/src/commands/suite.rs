//! `plyforge suite`.

mod failure;
pub(super) mod job;
mod json;
mod junit;
mod text;

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::anyhow;
use plyforge_suite::{Plan, Report, Selection, Subject, Suite};
use plyforge_verify::Pool;

use self::failure::Rerun;
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::interrupt;
use crate::options::counting::{self, Counting};
use crate::options::dialect::{self, DialectFlags};
use crate::options::engine::EngineFlags;
use crate::options::position::Reading;
use crate::report::files::{self, OutputFile};
use crate::report::output;
use crate::report::progress::Progress;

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

/// The built-in counts go up to billions, which would take most engines hours.
const ENGINE_NODES: u128 = 5_000_000;

pub(crate) fn run(args: Args) -> Outcome {
    let junit_file = OutputFile::optional(args.junit.as_deref())?;
    let junit_is_printed = files::one_is_printed([("--junit", &junit_file)], args.json)?;
    let suites = args.reading.suites(&args.paths)?;
    let plan = Plan::new(&suites, &args.selection()).bad_input()?;

    let (report, subject, rerun) = match &args.engine {
        Some(command) => args.check_engine(command, plan, &suites)?,
        None => args.check_own(plan)?,
    };

    // The file comes last, so that a failure to write it cannot lose the result.
    let printed = if args.json {
        output::json(&json::Summary::new(&report, &subject, &rerun))
    } else if junit_is_printed {
        Ok(())
    } else {
        output::report(text::render(&report, &subject, &rerun))
    };
    if let Some(file) = junit_file {
        file.write(junit::render(&report, &rerun))?;
    }
    printed?;
    match report.totals().failed {
        0 if report.is_complete() => Ok(Verdict::Pass),
        0 => Err(interrupt::failure()),
        _ => Ok(Verdict::Fail),
    }
}

/// A report, who counted, and how to see a failure again.
type Checked<'a> = Result<(Report<'a>, String, Rerun), Failure>;

impl Args {
    fn selection(&self) -> Selection {
        let mut selection = Selection::default();
        selection.max_depth = self.max_depth;
        selection.max_nodes = self.max_nodes;
        selection.tags.clone_from(&self.tag);
        selection.skip_tags.clone_from(&self.skip_tag);
        if self.engine.is_some() && self.paths.is_empty() {
            if self.max_depth.is_none() {
                selection.max_nodes.get_or_insert(ENGINE_NODES);
            }
            if !self.reading.chess960 && !self.tag.iter().any(|tag| tag.contains("chess960")) {
                selection.skip_tags.push("chess960".to_owned());
            }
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

    fn check_own<'a>(&self, plan: Plan<'a>) -> Checked<'a> {
        self.refuse_engine_flags()?;
        let counter = self.counting.counter(plan.nodes())?;
        let report = self.check(plan, &counter)?.map_err(counting::failure)?;
        Ok((report, counter.backend().to_string(), Rerun::Perft(self.counting.flags())))
    }

    fn check_engine<'a>(&self, command: &str, plan: Plan<'a>, suites: &[Suite]) -> Checked<'a> {
        let engine = self.dialect.connect(self.launching.launch(command)?, self.dialect.uci())?;
        let (name, has_chess960) = (engine.name(), engine.has_chess960());
        let report = self.check(plan, &Pool::new(engine, suites))?.map_err(dialect::failure)?;
        if !has_chess960 && report.failures().any(|check| check.case.position.is_chess960()) {
            output::warn(format_args!(
                "{name} declares no UCI_Chess960 option, and fails in Chess960"
            ));
        }
        Ok((report, name, Rerun::Verify(self.engine_flags(command))))
    }

    fn check<'a, S: Subject>(
        &self,
        plan: Plan<'a>,
        subject: &S,
    ) -> Result<Result<Report<'a>, S::Error>, Failure> {
        interrupt::watch()?;
        let bar = Progress::share("checking");
        let watcher = |share| {
            bar.set_share(share);
            if interrupt::requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.counting.threads.install(|| plan.run(subject, &watcher))
    }
}
