//! `plyforge verify`.

mod reports;
mod text;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::ArgGroup;
use clap::builder::RangedU64ValueParser;
use plyforge_io::FileKind;
use plyforge_perft::MAX_DEPTH;
use plyforge_suite::Suite;
use plyforge_uci::perft::{Generator, Protocol};
use plyforge_verify::{
    CEILING, Event, Positions, Ruling, RunError, Scope, Settings, Verification, verify,
};

use self::text::Run;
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

/// Whether the file is a suite is told by reading all of it.
const SUITE: FileKind = FileKind::new("a suite", |_| true);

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
    /// A UCI, xboard or console engine with a `go perft`, `perft` or `divide` command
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

    /// How long to look for faults [default: 10s, and up to 10m until every class is reached; with
    /// --depth, until that is]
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

    /// Add the findings to this suite, for `plyforge suite --engine`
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
    /// Chess960, in an engine that declares it
    Chess960,
}

pub(crate) fn run(args: Args) -> Outcome {
    let (positions, settings) = (args.positions()?, args.settings());
    let save = files::output("--save", args.save.as_deref(), SUITE)?;
    let junit = files::output("--junit", args.junit.as_deref(), files::JUNIT)?;
    let html = files::output("--html", args.html.as_deref(), files::PAGE)?;
    let reports = [("--save", &save), ("--junit", &junit), ("--html", &html)];
    let prints_text = !files::one_is_printed(reports, args.json)? && !args.json;
    if let Some(path) = &args.save {
        let readable = Suite::new("", Vec::new()).merged_into(path);
        readable.context("--save adds to a suite in YAML, and this is none").bad_input()?;
    }
    let run = search(args.connect()?, positions, &settings, prints_text)?;
    text::remarks(&run).iter().for_each(output::warn);

    // The files come last, so that a failure to write one cannot lose the result.
    let printed = match args.json {
        true => output::json(&reports::json(&run)),
        false if prints_text => output::report(text::summary(&run)),
        false => Ok(()),
    };
    let written = [
        save.zip(args.save).map(|(file, path)| save_findings(&run.result, &file, &path)),
        junit.map(|file| file.write(reports::junit(&run))),
        html.map(|file| file.write(reports::page(&run).cannot_run()?)),
    ];
    written.into_iter().flatten().chain([printed]).collect::<Result<(), _>>()?;
    match (run.result.ruling(), run.result.error) {
        (Ruling::Failed, error) => {
            error.inspect(|error| output::warn(format_args!("the run ended early: {error}")));
            Ok(Verdict::Fail)
        }
        (_, Some(error)) => Err(failure(error)),
        (Ruling::TooSlow, _) => Err(anyhow!(
            "it is too slow to reach every class in {}; give it more --time",
            ceiling()
        ))
        .cannot_run(),
        _ => Ok(Verdict::Pass),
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
        scope.skip_chess960 = self.skip.contains(&Gap::Chess960);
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
            return Err(anyhow!("{flag} needs --engine")).bad_input();
        }
        let mut generator = self.dialect.connect(self.launching.launch(command)?, protocol)?;
        if self.position.reading.chess960 {
            generator.require_chess960().map_err(dialect::failure)?;
        }
        Ok(generator)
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
    if prints_text {
        output::report(text::heading(&name, &dialect, seed))?;
    }
    let is_timed =
        settings.time.is_some() || !matches!(positions, Positions::Tree { depth: Some(_), .. });
    let bar = if is_timed { Progress::share("verifying") } else { Progress::spinner("verifying") };
    let (mut found, mut printed) = (0, Ok(()));
    let result = verify(&mut generator, positions, settings, |event| match event {
        Event::Progress { positions, share } if positions < 100 || positions % 20 == 0 => {
            bar.set_share(share);
            bar.message(counted(positions, "position"));
        }
        Event::Overtime => output::note(format_args!(
            "going on until every class is reached, for up to {}; --time sets another limit",
            ceiling()
        )),
        Event::Found(finding) if prints_text && printed.is_ok() => {
            found += 1;
            printed = output::report(text::finding(found, finding));
        }
        _ => {}
    });
    printed.map(|()| Run { name, dialect, seed, result })
}

fn save_findings(result: &Verification, file: &OutputFile, path: &Path) -> Result<(), Failure> {
    let merged = result.to_suite("findings").map_err(failure)?.merged_into(path).cannot_run()?;
    if merged.added == 0 {
        output::note("--save: nothing new was found, so nothing was written");
        return Ok(());
    }
    file.write(merged.yaml)
}

fn ceiling() -> String {
    counted(CEILING.as_secs() / 60, "minute")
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
