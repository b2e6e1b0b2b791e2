//! `plyforge solve`.

mod summary;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use plyforge_analysis::solve::Problem;
use plyforge_analysis::{Analyst, Limits};
use plyforge_io::{display_name, read_text};
use plyforge_notation::Epd;

use self::summary::Summary;
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::interrupt;
use crate::options::engine::EngineFlags;
use crate::options::limits::{LimitArgs, failure};
use crate::options::position::Reading;
use crate::report::output;
use crate::report::progress::Progress;

/// Put an engine to EPD test suites (bm, am, dm and bm #N)
///
/// With no limit, each position gets 1 second. With --mate, the stated distance must be the proved
/// one, and longer mates are skipped. It exits 1 if a position is not solved.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge solve wac.epd --at-least 290
  plyforge solve wac.epd --engine stockfish --nodes 100000
  plyforge solve mates.epd --mate 4")]
pub(crate) struct Args {
    /// EPD files, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    limits: LimitArgs,

    /// Exit 0 if at least this many are solved [default: all]
    #[arg(long, value_name = "N")]
    at_least: Option<usize>,

    /// The engine's command [default: our own engine]
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,

    #[command(flatten)]
    engine_flags: EngineFlags,

    #[command(flatten)]
    reading: Reading,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// A problem, and where it comes from.
struct Entry {
    file: String,
    line: usize,
    id: Option<String>,
    problem: Problem,
}

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const LARGEST_FILE: u64 = 64 << 20;

pub(crate) fn run(args: Args) -> Outcome {
    let (mut entries, given) = (Vec::new(), args.limits.given());
    for file in &args.files {
        entries.extend(read(file, args.reading, &given)?);
    }
    let skipped = entries.extract_if(.., |entry| entry.problem.is_beyond(&given)).count();
    if entries.is_empty() {
        return Err(anyhow!("every mate is longer than --mate; raise it")).bad_input();
    }

    let launch = args.engine_flags.launch_or_own(args.engine.as_deref())?;
    let mut analyst = Analyst::start(&launch).map_err(failure)?;
    let limits = args.limits.resolve(&analyst, DEFAULT_TIME);
    let mut summary = Summary::new(analyst.name(), skipped);
    // What was done is reported even if the run is cut short.
    let finished = attempt_all(&entries, &mut analyst, &limits, &mut summary, !args.json);
    if args.json {
        output::json(&summary)?;
    } else {
        output::report(&summary)?;
    }
    finished?;
    analyst.quit();
    let is_enough = summary.solved >= args.at_least.unwrap_or(entries.len());
    Ok(if is_enough { Verdict::Pass } else { Verdict::Fail })
}

fn attempt_all(
    entries: &[Entry],
    analyst: &mut Analyst,
    limits: &Limits,
    summary: &mut Summary,
    prints_rows: bool,
) -> Result<(), Failure> {
    let bar = Progress::items(entries.len() as u64, "positions");
    for entry in entries {
        let attempt =
            entry.problem.attempt(analyst, limits).map_err(|error| match failure(error) {
                Failure::CannotRun(error) => Failure::CannotRun(error.context(entry.place())),
                other => other,
            })?;
        if attempt.analysis.is_interrupted {
            return Err(interrupt::failure());
        }
        let row = summary.add(entry, &attempt);
        if prints_rows {
            output::line(row)?;
        }
        bar.advance(1);
        bar.message(format!("{} solved", summary.solved));
    }
    Ok(())
}

fn read(path: &Path, reading: Reading, limits: &Limits) -> Result<Vec<Entry>, Failure> {
    let (file, text) = (display_name(path), read_text(path, LARGEST_FILE).bad_input()?);
    let mut entries = Vec::new();
    for (line, epd) in Epd::read_all(&text, reading.fen_reader()) {
        let epd = epd.with_context(|| format!("{file}:{line}")).bad_input()?;
        let id = epd.id().map(str::to_owned);
        let entry = Entry { file: file.clone(), line, id, problem: Problem::new(&epd) };
        let place = entry.place();
        epd.warnings.iter().for_each(|warning| output::warn(format_args!("{place}: {warning}")));
        if !entry.problem.has_answer(limits) {
            let why = "there is no answer to check; add bm, am or dm, as in: bm Nf3;";
            return Err(anyhow!("{place}: {why}")).bad_input();
        }
        entries.push(entry);
    }
    if entries.is_empty() {
        return Err(anyhow!("{file} holds no position")).bad_input();
    }
    Ok(entries)
}

impl Entry {
    fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}
