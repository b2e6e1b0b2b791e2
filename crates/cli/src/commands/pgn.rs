//! `plyforge pgn`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::anyhow;
use plyforge_games::{Counts, Finding, Keep, Positions, Scan, ScannedPart, Task, Totals};
use plyforge_io::Input;
use plyforge_notation::Language;
use plyforge_notation::pgn::{Error, Settings};
use serde::Serialize;

use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::language::LanguageArgs;
use crate::options::position::Reading;
use crate::options::threads::Threads;
use crate::report::files;
use crate::report::output::{self, bad, dim, good, safe};
use crate::report::progress::Progress;
use crate::report::table::{counted, elapsed, grouped};

const WARNINGS_SHOWN: usize = 10;
/// JSON is held until the end, so its lists are cut to keep memory bounded.
const MAX_LISTED: usize = 20_000;

/// Check and convert PGN files
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge pgn check games.pgn.zst --results
  plyforge pgn convert partien.pgn --lang de --to pgn > games.pgn")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Check(CheckArgs),
    Convert(ConvertArgs),
}

/// Check that every move of every game is legal, variations included
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge pgn check games.pgn
  plyforge pgn check lichess.pgn.zst --results --json
  plyforge pgn check partien.pgn --lang de")]
struct CheckArgs {
    #[command(flatten)]
    source: Source,

    /// Also report results that contradict the Laws, and play past the end of a game
    #[arg(long)]
    results: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Write games in another form; a bad game is named and left out
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge pgn convert untidy.pgn --to pgn > tidy.pgn
  plyforge pgn convert games.pgn --to pgn --to-lang irish
  plyforge pgn convert games.pgn.gz --to uci --with-start
  plyforge pgn convert openings.pgn --to epd --positions last > book.epd
  plyforge pgn convert match.pgn --to viriformat > games.vf")]
struct ConvertArgs {
    #[command(flatten)]
    source: Source,

    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "pgn", ignore_case = true)]
    to: Format,

    /// For pgn: the language of the piece letters to write [default: english]
    #[arg(long, value_name = "LANGUAGE")]
    to_lang: Option<Language>,

    /// For pgn: write long algebraic notation, such as Ng1-f3
    #[arg(long)]
    long: bool,

    /// For uci: write each game as a whole `position` command
    #[arg(long)]
    with_start: bool,

    /// For fen and epd: which positions of the main line [default: last for fen, all for epd]
    #[arg(long, value_name = "WHICH")]
    positions: Option<Which>,

    /// For text: also write these positions, which are left out as a rule
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    keep: Vec<Noisy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Export format, with every tag, comment and variation
    Pgn,
    /// The main line's moves, a line a game
    Uci,
    /// The last position, a line a game
    Fen,
    /// Every position of the main line
    Epd,
    /// Training data from a match's scores: FEN | centipawns | result, both for White
    Text,
    /// The same as whole games, in the binary format that bullet reads
    Viriformat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Noisy {
    /// The side to move is in check
    Checks,
    /// The move played is a capture or a promotion
    Captures,
    /// The score is a mate's or a tablebase's
    Mates,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Which {
    Last,
    All,
}

#[derive(Debug, clap::Args)]
struct Source {
    /// PGN files, plain or in gzip, zstd or zip; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    language: LanguageArgs,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    threads: Threads,
}

/// What all the files came to, as `check --json` prints it.
#[derive(Debug, Default, Serialize)]
struct Tally {
    #[serde(flatten)]
    counts: Counts,
    seconds: f64,
    problems: Vec<Finding>,
    warnings: Vec<Finding>,
    /// How many problems and warnings did not fit in the lists.
    omitted: usize,
    /// Why each file that was not read to its end was not.
    unread: Vec<String>,
    #[serde(skip)]
    unusable: u64,
}

pub(crate) fn run(args: Args) -> Outcome {
    let tally = match args.command {
        Command::Check(args) => check(&args)?,
        Command::Convert(args) => convert(&args)?,
    };
    if !tally.unread.is_empty() {
        return Err(anyhow!(tally.unread.join("\n"))).bad_input();
    }
    Ok(if tally.counts.games_with_errors == 0 { Verdict::Pass } else { Verdict::Fail })
}

fn check(args: &CheckArgs) -> Result<Tally, Failure> {
    let (began, task) =
        (Instant::now(), if args.results { Task::CheckResults } else { Task::Check });
    let mut tally = args.source.read(task, |part, tally| {
        if args.json {
            tally.list(part);
            return Ok(());
        }
        let line = |problem: &Finding| format!("{}\n", safe(&problem.to_string()));
        output::print(part.problems.iter().map(line).collect::<String>())
    })?;
    let (counts, time) = (tally.counts, began.elapsed());
    tally.seconds = time.as_secs_f64();
    if counts.games == 0 && !tally.unread.is_empty() {
        return Ok(tally);
    }
    if args.json {
        output::json(&tally)?;
    } else {
        let verdict = match counts.games_with_errors {
            0 if tally.unread.is_empty() => good("no errors".to_owned()),
            0 => bad("not all was read".to_owned()),
            games => bad(format!("{} with errors", counted(games, "game"))),
        };
        let (games, plies) = (counted(counts.games, "game"), grouped(counts.plies));
        let noun = if counts.plies == 1 { "ply" } else { "plies" };
        let time = dim(format!("({})", elapsed(time)));
        output::report(format_args!("{games}, {plies} {noun}: {verdict} {time}\n"))?;
    }
    Ok(tally)
}

fn convert(args: &ConvertArgs) -> Result<Tally, Failure> {
    let tally = args.source.read(args.task()?, |part, tally| {
        part.problems.iter().for_each(output::error);
        tally.unusable += part.unusable;
        output::print_bytes(&part.output)
    })?;
    let games = counted(tally.counts.games, "game");
    if let bad @ 1.. = tally.counts.games_with_errors {
        output::warn(format_args!("left out {} of {games}", grouped(bad)));
    }
    if let unusable @ 1.. = tally.unusable {
        let message = format!(
            "{} of {games} gave no training data; that takes scores such as {{+0.25/12}}, a result, \
             and no loss on time or by forfeit",
            grouped(unusable)
        );
        if unusable == tally.counts.games {
            return Err(anyhow!(message)).bad_input();
        }
        output::warn(message);
    }
    Ok(tally)
}

impl ConvertArgs {
    fn task(&self) -> Result<Task, Failure> {
        let language = self.to_lang.unwrap_or_default();
        let positions = |usual| match self.positions.unwrap_or(usual) {
            Which::Last => Positions::Last,
            Which::All => Positions::All,
        };
        let [checks, captures, mates] =
            [Noisy::Checks, Noisy::Captures, Noisy::Mates].map(|kind| self.keep.contains(&kind));
        let (flag, needs) = match self.to {
            to if self.long && to != Format::Pgn => ("--long", "--to pgn"),
            to if language != Language::English && to != Format::Pgn => ("--to-lang", "--to pgn"),
            to if self.with_start && to != Format::Uci => ("--with-start", "--to uci"),
            to if !self.keep.is_empty() && to != Format::Text => ("--keep", "--to text"),
            Format::Fen => return Ok(Task::ToFen(positions(Which::Last))),
            Format::Epd => return Ok(Task::ToEpd(positions(Which::All))),
            _ if self.positions.is_some() => ("--positions", "--to fen or epd"),
            Format::Pgn => return Ok(Task::ToPgn { language, is_long: self.long }),
            Format::Uci => return Ok(Task::ToUci { with_start: self.with_start }),
            Format::Text => return Ok(Task::ToText(Keep { checks, captures, mates })),
            Format::Viriformat if io::stdout().is_terminal() => {
                ("--to viriformat", "a file or a pipe: add > games.vf")
            }
            Format::Viriformat => return Ok(Task::ToViriformat),
        };
        Err(anyhow!("{flag} needs {needs}")).bad_input()
    }
}

impl Source {
    /// Passes each file's parts to `take` in order. A file that cannot be read costs no other.
    fn read(
        &self,
        task: Task,
        take: impl Fn(ScannedPart, &mut Tally) -> Result<(), Failure> + Sync,
    ) -> Result<Tally, Failure> {
        files::inputs(&self.files)?;
        let settings = Settings::default().language(self.language.lang);
        let settings = settings.fen_reader(self.reading.fen_reader());
        let (scan, mut tally) =
            (Scan { settings, task, threads: self.threads.count() }, Tally::default());
        for path in &self.files {
            self.read_file(&scan, path, &mut tally, &take)?;
        }
        Ok(tally)
    }

    fn read_file(
        &self,
        scan: &Scan,
        path: &Path,
        tally: &mut Tally,
        take: impl Fn(ScannedPart, &mut Tally) -> Result<(), Failure> + Sync,
    ) -> Result<(), Failure> {
        let Ok(input) = Input::open(path).map_err(|error| tally.unread.push(error.to_string()))
        else {
            return Ok(());
        };
        let (name, read, mut warnings) = (input.name().to_owned(), input.progress(), 0);
        let bar = read
            .total()
            .map_or_else(|| Progress::spinner("reading"), |_| Progress::share("reading"));
        let totals = scan.run(input, |part| {
            tally.counts += part.counts;
            bar.set_share(read.total().map_or(0.0, |size| read.done() as f64 / size as f64));
            bar.message(format!("{} games  {name}", grouped(tally.counts.games)));
            let room = WARNINGS_SHOWN.saturating_sub(warnings);
            part.warnings.iter().take(room).for_each(output::warn);
            warnings += part.warnings.len();
            take(part, tally)
        })?;
        drop(bar);
        if let more @ 1.. = warnings.saturating_sub(WARNINGS_SHOWN) {
            output::warn(format_args!("{name}: {}", counted(more, "more warning")));
        }
        self.remark(&name, &totals);
        tally.unread.extend(totals.failure.map(|error| match error {
            Error::Io(error) => error.to_string(),
            error => format!("{name}: {error}"),
        }));
        Ok(())
    }

    fn remark(&self, name: &str, totals: &Totals) {
        if totals.counts.games == 0 && totals.failure.is_none() {
            output::warn(format_args!("{name}: there is no game in it"));
        }
        if totals.omits_start {
            output::note("some games have a start position of their own; --with-start writes it");
        }
        if let Some(language) = totals.likely_language() {
            let (tried, code) = (self.language.lang, language.code());
            output::note(format_args!(
                "{name}: games that fail in {tried} read cleanly in {language}; try --lang {code}"
            ));
        }
    }
}

impl Tally {
    fn list(&mut self, part: ScannedPart) {
        let lists = [&mut self.problems, &mut self.warnings];
        for (list, found) in lists.into_iter().zip([part.problems, part.warnings]) {
            list.extend(found);
            self.omitted += list.len().saturating_sub(MAX_LISTED);
            list.truncate(MAX_LISTED);
        }
    }
}
