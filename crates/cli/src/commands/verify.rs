//! `plyforge verify`.

mod gaps;
mod html;
mod json;
mod junit;
mod text;

use std::path::PathBuf;
use std::time::Duration;

use clap::ArgGroup;
use clap::builder::RangedU64ValueParser;
use plyforge_perft::MAX_DEPTH;
use plyforge_verify::{
    Event, Generator, Positions, Protocol, Report, RunError, Scope, Settings, verify,
};

use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::dialect::{self, DialectFlags};
use crate::options::duration;
use crate::options::engine::EngineFlags;
use crate::options::position::PositionArgs;
use crate::options::seed::Seed;
use crate::report::files::{self, OutputFile};
use crate::report::output;
use crate::report::progress::Progress;
use crate::report::table::counted;

/// Find, shrink and explain the faults in a move generator
#[derive(Debug, clap::Args)]
#[command(group = ArgGroup::new("generator").required(true))]
#[command(after_help = "\
Examples:
  plyforge verify --engine ./mine
  plyforge verify --engine ./mine --depth 5 \\
      --fen 'r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1'
  plyforge verify --lines 'python3 moves.py' --pseudo-legal --skip castling,en-passant")]
pub(crate) struct Args {
    /// A UCI engine with a `go perft`, `perft` or `divide` command
    #[arg(long, value_name = "CMD", group = "generator")]
    engine: Option<String>,

    /// A perftree script, which gets a depth, a FEN and moves as its arguments
    #[arg(long, value_name = "CMD", group = "generator", conflicts_with = "options")]
    script: Option<String>,

    /// A program that reads a FEN a line, and prints its moves on a line
    #[arg(long, value_name = "CMD", group = "generator", conflicts_with = "options")]
    lines: Option<String>,

    /// Suites or lists of FENs to check before generated positions [default: the built-in suites]
    #[arg(value_name = "PATH", conflicts_with_all = ["fen", "moves", "depth"])]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    position: PositionArgs,

    /// Check one position, to this depth [default with --fen: as deep as --time allows]
    #[arg(long, value_name = "D", value_parser = depth())]
    depth: Option<u32>,

    /// Ask for no count that is deeper than this
    #[arg(long, value_name = "D", value_parser = depth())]
    max_depth: Option<u32>,

    /// How long to look for faults [default: 10s; with --depth, until it is reached]
    #[arg(long, value_name = "T", value_parser = duration::parse)]
    time: Option<Duration>,

    /// Stop after this many findings
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    max_findings: Option<usize>,

    /// Leave these moves unchecked
    #[arg(long, value_name = "RULES", value_delimiter = ',', ignore_case = true)]
    skip: Vec<Gap>,

    /// Allow moves that leave the king in check
    #[arg(long)]
    pseudo_legal: bool,

    /// Also ask about the positions in PATH that no game reaches
    #[arg(long, requires = "paths", conflicts_with = "strict")]
    unreachable: bool,

    #[command(flatten)]
    seed: Seed,

    /// Write the findings as a suite, for `plyforge suite --engine`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Write a page with boards and arrows
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    dialect: DialectFlags,

    #[command(flatten)]
    launching: EngineFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Gap {
    Castling,
    #[value(alias = "ep")]
    EnPassant,
    Promotion,
}

/// What every rendering is made from.
struct Run {
    name: String,
    dialect: String,
    seed: u64,
    report: Report,
}

pub(crate) fn run(args: Args) -> Outcome {
    let [save, junit, html] =
        [&args.save, &args.junit, &args.html].map(|path| OutputFile::optional(path.as_deref()));
    let [save, junit, html] = [save?, junit?, html?];
    let reports = [("--save", &save), ("--junit", &junit), ("--html", &html)];
    let prints_text = !files::one_is_printed(reports, args.json)? && !args.json;
    let (positions, settings) = (args.positions()?, args.settings());
    let run = search(args.connect()?, positions, &settings, prints_text)?;
    gaps::warn(&run.report, &settings, args.depth);

    // The files come last, so that a failure to write one cannot lose the result.
    let printed = match args.json {
        true => output::json(&json::Summary::new(&run)),
        false if prints_text => output::report(text::summary(&run)),
        false => Ok(()),
    };
    let written = [
        save.map(|file| save_findings(&run.report, &file)),
        junit.map(|file| file.write(junit::render(&run))),
        html.map(|file| file.write(html::render(&run).cannot_run()?)),
    ];
    written.into_iter().flatten().chain([printed]).collect::<Result<(), _>>()?;
    match (run.report.findings.is_empty(), run.report.error) {
        (true, None) => Ok(Verdict::Pass),
        (true, Some(error)) => Err(failure(error)),
        (false, error) => {
            error.inspect(|error| output::warn(format_args!("the run ended early: {error}")));
            Ok(Verdict::Fail)
        }
    }
}

impl Args {
    fn positions(&self) -> Result<Positions, Failure> {
        if self.position.is_given() || self.depth.is_some() {
            let line = self.position.resolve()?;
            if let Some(why) = line.start.unreachable() {
                output::warn(format_args!("--fen: {why}, so a correct engine may fail on it"));
            }
            Ok(Positions::Tree { start: line.start, moves: line.moves, depth: self.depth })
        } else if self.paths.is_empty() {
            Ok(Positions::BuiltIn)
        } else {
            self.position.reading.positions(&self.paths).map(Positions::Suites)
        }
    }

    fn settings(&self) -> Settings {
        let mut scope = Scope::default();
        scope.skip_castling = self.skip.contains(&Gap::Castling);
        scope.skip_en_passant = self.skip.contains(&Gap::EnPassant);
        scope.skip_promotion = self.skip.contains(&Gap::Promotion);
        scope.pseudo_legal = self.pseudo_legal;
        let mut settings = Settings::default();
        settings.scope = scope;
        settings.time = self.time;
        settings.seed = self.seed.resolve();
        settings.max_depth = self.max_depth;
        settings.max_findings = self.max_findings;
        settings.chess960 = self.position.reading.chess960;
        settings.keep_implausible = self.unreachable;
        settings
    }

    fn connect(&self) -> Result<Generator, Failure> {
        let (command, protocol) = match (&self.engine, &self.script, &self.lines) {
            (Some(command), ..) => (command, self.dialect.uci()),
            (_, Some(command), _) => (command, Protocol::Script),
            (.., Some(command)) => (command, Protocol::Lines),
            _ => unreachable!("clap requires one of the three"),
        };
        if let (None, Some(flag)) = (&self.engine, self.dialect.engine_flag()) {
            return Err(anyhow::anyhow!("{flag} needs --engine")).bad_input();
        }
        self.dialect.connect(self.launching.launch(command)?, protocol)
    }
}

/// Prints each finding as it comes, if the report is text.
fn search(
    mut generator: Generator,
    positions: Positions,
    settings: &Settings,
    prints_text: bool,
) -> Result<Run, Failure> {
    let (name, dialect, seed) = (generator.name(), generator.dialect(), settings.seed);
    if settings.chess960 && !generator.has_chess960() {
        output::warn(format_args!("{name} declares no UCI_Chess960 option; it is set anyway"));
    }
    if prints_text {
        output::report(text::heading(&name, &dialect, seed))?;
    }
    let is_timed =
        settings.time.is_some() || !matches!(positions, Positions::Tree { depth: Some(_), .. });
    let bar = if is_timed { Progress::share("verifying") } else { Progress::spinner("verifying") };
    let (mut found, mut printed) = (0, Ok(()));
    let report = verify(&mut generator, positions, settings, |event| match event {
        Event::Progress { positions, share } if positions < 100 || positions % 100 == 0 => {
            bar.set_share(share);
            bar.message(counted(positions, "position"));
        }
        Event::Found(finding) if prints_text && printed.is_ok() => {
            found += 1;
            printed = output::report(text::finding(found, finding));
        }
        _ => {}
    });
    printed.map(|()| Run { name, dialect, seed, report })
}

/// With nothing found, the file may hold the tests that an earlier run saved.
fn save_findings(report: &Report, file: &OutputFile) -> Result<(), Failure> {
    if report.findings.is_empty() {
        output::note("--save: nothing was found, so nothing was written");
        return Ok(());
    }
    file.write(report.to_suite("findings").map_err(failure)?.to_yaml())
}

fn failure(error: RunError) -> Failure {
    match error {
        RunError::Generator(error) => dialect::failure(error),
        error => Failure::CannotRun(error.into()),
    }
}

fn depth() -> RangedU64ValueParser<u32> {
    RangedU64ValueParser::new().range(1..=u64::from(MAX_DEPTH))
}
