//! `plyforge solve`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, ensure};
use plyforge_analysis::Analyst;
use plyforge_analysis::solve::{Attempt, Problem};
use plyforge_io::{display_name, read_text};
use plyforge_notation::{PositionList, San};
use plyforge_uci::Limits;
use serde_json::{Value, json};

use super::analyse::{score_text, with_score};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::interrupt;
use crate::options::engine::{EngineFlags, failure};
use crate::options::limits::LimitArgs;
use crate::options::position::Reading;
use crate::report::files;
use crate::report::output::{self, bad, good, safe};
use crate::report::progress::Progress;
use crate::report::table::{counted, elapsed, grouped};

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

/// A problem, its file, and how the engine fared.
struct Row<'a> {
    file: &'a str,
    problem: &'a Problem,
    attempt: Attempt,
}

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const LARGEST_FILE: u64 = 64 << 20;

pub(crate) fn run(args: Args) -> Outcome {
    files::inputs(&args.files)?;
    let (mut problems, given) = (args.read()?, args.limits.given());
    let skipped = problems.extract_if(.., |(_, problem)| problem.is_beyond(&given)).count();
    if problems.is_empty() {
        return Err(anyhow!("every mate is longer than --mate; raise it")).bad_input();
    }

    let launch = args.engine_flags.launch_or_own(args.engine.as_deref())?;
    let mut analyst = Analyst::start(&launch).map_err(failure)?;
    let (limits, mut rows) = (args.limits.resolve(&analyst, DEFAULT_TIME), Vec::new());
    // What was done is reported even if the run is cut short.
    let finished = attempt_all(&problems, &mut analyst, &limits, &mut rows, !args.json);
    let solved = rows.iter().filter(|row| row.is_solved()).count();
    let time: Duration = rows.iter().map(|row| row.attempt.analysis.elapsed).sum();
    if args.json {
        output::json(&json!({
            "engine": analyst.name(),
            "solved": solved,
            "total": rows.len(),
            "skipped": skipped,
            "seconds": time.as_secs_f64(),
            "positions": Value::from_iter(rows.iter().map(Row::json)),
        }))?;
    } else {
        let (name, total) = (analyst.name(), counted(rows.len(), "position"));
        let skipped =
            (skipped > 0).then(|| format!("; {} skipped", counted(skipped, "longer mate")));
        output::report(format_args!(
            "\n{} solved {} of {total} in {}{}.\n",
            safe(&name),
            grouped(solved),
            elapsed(time),
            skipped.unwrap_or_default()
        ))?;
    }
    finished?;
    let is_enough = solved >= args.at_least.unwrap_or(problems.len());
    Ok(if is_enough { Verdict::Pass } else { Verdict::Fail })
}

fn attempt_all<'a>(
    problems: &'a [(String, Problem)],
    analyst: &mut Analyst,
    limits: &Limits,
    rows: &mut Vec<Row<'a>>,
    prints_rows: bool,
) -> Result<(), Failure> {
    let (bar, mut solved) = (Progress::items(problems.len() as u64, "positions"), 0);
    for (file, problem) in problems {
        let attempt = problem.attempt(analyst, limits).map_err(|error| match failure(error) {
            Failure::CannotRun(error) => {
                Failure::CannotRun(error.context(format!("{file}:{}", problem.line)))
            }
            other => other,
        })?;
        if attempt.analysis.is_interrupted {
            return Err(interrupt::failure());
        }
        let row = Row { file, problem, attempt };
        if prints_rows {
            output::line(&row)?;
        }
        solved += usize::from(row.is_solved());
        rows.push(row);
        bar.advance(1);
        bar.message(format!("{solved} solved"));
    }
    Ok(())
}

impl Args {
    /// Each problem with the name of its file, or all that is wrong with any of the files.
    fn read(&self) -> Result<Vec<(String, Problem)>, Failure> {
        let (mut problems, mut errors) = (Vec::new(), Vec::new());
        for path in &self.files {
            match self.read_file(path) {
                Ok(read) => problems.extend(read.into_iter().map(|it| (display_name(path), it))),
                Err(error) => errors.push(format!("{error:#}")),
            }
        }
        if errors.is_empty() { Ok(problems) } else { Err(anyhow!(errors.join("\n"))).bad_input() }
    }

    fn read_file(&self, path: &Path) -> anyhow::Result<Vec<Problem>> {
        let (file, text) = (display_name(path), read_text(path, LARGEST_FILE)?);
        let mut list = PositionList::new(&file, self.reading.fen_reader());
        let problems = Problem::read_all(&mut list, &text, &self.limits.given());
        list.finish()?.messages().for_each(output::warn);
        ensure!(!problems.is_empty(), "{file} holds no position");
        Ok(problems)
    }
}

impl Row<'_> {
    fn is_solved(&self) -> bool {
        self.attempt.solved_after.is_some()
    }

    fn san(&self) -> Option<String> {
        self.attempt.analysis.best_move.map(|mv| San::new(&self.problem.position, mv).to_string())
    }

    fn json(&self) -> Value {
        let (problem, analysis) = (self.problem, &self.attempt.analysis);
        let (line, uci) = (analysis.lines.first(), |mv| problem.position.uci(mv).to_string());
        let fields = json!({
            "file": self.file,
            "line": problem.line,
            "id": problem.id,
            "fen": problem.position.to_string(),
            "expected": problem.demands(),
            "solved": self.is_solved(),
            "best_move": analysis.best_move.map(uci),
            "san": self.san(),
            "keys": Value::from_iter(analysis.keys().into_iter().map(uci)),
            "no_mate_within": analysis.no_mate_within,
            "depth": line.map(|line| line.depth),
            "nodes": analysis.nodes,
            "seconds_to_solve": self.attempt.solved_after.map(|time| time.as_secs_f64()),
        });
        with_score(fields, line)
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (problem, analysis) = (self.problem, &self.attempt.analysis);
        let file = Path::new(self.file).file_name().unwrap_or_default().display();
        let name = problem.id.clone().unwrap_or_else(|| format!("{file}:{}", problem.line));
        let verdict = if self.is_solved() { good("solved") } else { bad("FAILED") };
        let san = self.san().unwrap_or_else(|| "-".to_owned());
        let score = analysis.lines.first().map_or(String::new(), |line| score_text(line.score));
        write!(f, "{verdict}  {:<18}  {san:<7} {score:>7}  ", safe(&name))?;
        match self.attempt.solved_after {
            Some(time) => write!(f, "in {}", elapsed(time))?,
            None => write!(f, "expected {}", problem.demands())?,
        }
        match (analysis.keys().len(), analysis.no_mate_within) {
            (keys @ 2.., _) => write!(f, ", {keys} keys"),
            (_, cleared @ 1..) if score.is_empty() => write!(f, ", no mate in {cleared}"),
            _ => Ok(()),
        }
    }
}
