//! `plyforge compare`.

mod findings;
mod html;
mod text;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use plyforge_speed::{self as speed, Gate, Pair, Ruling, Settings, Work};
use plyforge_uci::Launch;
use plyforge_uci::perft::Protocol;

use self::findings::{Judgement, Wording};
use crate::commands::matches::{self, Request};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::dialect::ConnectionFlags;
use crate::options::duration;
use crate::options::sides::SideFlags;
use crate::options::workload::{self, Workload};
use crate::report::progress::Progress;
use crate::report::{files, output};

/// Judge a change to an engine: its move generation, its search, its speed and its strength
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge compare ./old-engine ./new-engine
  plyforge compare main . --build 'make -j EXE=engine' --binary engine --html report.html
  plyforge compare ./old-engine ./new-engine --play -- -each tc=2+0.02 -sprt elo0=0 elo1=10")]
pub(crate) struct Args {
    /// The engine before the change: a command or, with --build, a git revision
    base: String,

    /// The engine after it; the revision `.` is the working tree
    new: String,

    #[command(flatten)]
    sides: SideFlags,

    /// The time allowed, apart from builds and games; the timing always gets half of it
    #[arg(long, value_name = "T", default_value = "60s", value_parser = duration::parse)]
    time: Duration,

    /// The loss of speed that is allowed, in percent
    #[arg(long, value_name = "PCT", default_value = "1", value_parser = workload::percentage)]
    max_slowdown: f64,

    /// The same for a changed search, unless games show that it is no weaker
    #[arg(long, value_name = "PCT", default_value = "10", value_parser = workload::percentage)]
    max_slowdown_changed: f64,

    /// Fail unless the search is shown to be the same
    #[arg(long)]
    expect_same: bool,

    /// Exit 1 if the outcome is undecided
    #[arg(long)]
    fail_on_inconclusive: bool,

    /// Leave NEW's perft unchecked
    #[arg(long)]
    no_perft: bool,

    /// Do not ask perf which functions have grown, when NEW is too slow
    #[arg(long)]
    no_profile: bool,

    /// Time perft instead of the search
    #[arg(long, conflicts_with = "play")]
    perft: bool,

    /// If the search has changed, let an SPRT decide
    #[arg(long)]
    play: bool,

    /// The flags of `plyforge match`, for --play
    #[arg(last = true, value_name = "MATCH FLAGS", requires = "play")]
    match_flags: Vec<String>,

    #[command(flatten)]
    workload: Workload,

    /// Write the verdict in Markdown, for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,

    /// Write the verdict as a self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten, next_help_heading = "Asking for perft")]
    connection: ConnectionFlags,
}

pub(crate) fn run(args: Args) -> Outcome {
    let markdown_file = files::output("--markdown", args.markdown.as_deref(), text::MARKDOWN)?;
    let html_file = files::output("--html", args.html.as_deref(), files::PAGE)?;
    let reports = [("--markdown", &markdown_file), ("--html", &html_file)];
    let one_is_printed = files::one_is_printed(reports, args.json)?;
    let write_reports = |wording: &Wording<'_>| {
        markdown_file.iter().try_for_each(|file| file.write(text::markdown(wording)))?;
        html_file.iter().try_for_each(|file| file.write(html::page(wording).cannot_run()?))
    };

    let judgement = match args.judge() {
        Err(Failure::CannotRun(error)) => {
            // Whoever reads only the report must not find none, or that of an earlier run.
            write_reports(&Wording::of_failure(args.names(), &error))?;
            return Err(Failure::CannotRun(error));
        }
        judgement => judgement?,
    };
    let wording = Wording::new(&judgement);
    if args.json {
        output::json(&judgement.json(&wording))?;
    } else if !one_is_printed {
        output::report(text::terminal(&wording))?;
    }
    wording.warnings.iter().for_each(output::warn);
    write_reports(&wording)?;

    match (judgement.ruling.outcome(), judgement.ruling) {
        (speed::Outcome::Failed, _) => Ok(Verdict::Fail),
        (speed::Outcome::Undecided, _) if args.fail_on_inconclusive => Ok(Verdict::Fail),
        (_, Ruling::Unmeasured(_)) => Err(anyhow!("{}", wording.headline)).cannot_run(),
        _ => Ok(Verdict::Pass),
    }
}

impl Args {
    fn names(&self) -> Pair<&str> {
        Pair { base: &self.base, new: &self.new }
    }

    fn judge(&self) -> Result<Judgement, Failure> {
        let tasks = self.workload.tasks()?;
        // A slip in the match's flags or its book is found before the builds.
        self.games(self.names().map(Launch::new))?.as_ref().map(Request::plan).transpose()?;
        let sides = self.sides.resolve(self.names())?;
        let launches = sides.as_ref().map(|side| side.launch.clone());

        let runners = launches.clone().map(|launch| self.workload.runner(launch));
        let spinner = Progress::spinner("comparing");
        let comparison = speed::compare(&runners, &tasks.list, self.settings(), |stage| {
            spinner.message(findings::stage(stage));
        });
        let comparison = comparison?;
        drop(spinner);

        let games = self.games(launches)?.filter(|_| comparison.calls_for_games());
        let games = games.as_ref().map(matches::play_quietly).transpose()?;
        let commits = sides.as_ref().map(|side| side.commit.clone());
        Ok(Judgement::new(self.names(), commits, comparison, games))
    }

    fn settings(&self) -> Settings {
        let Self { max_slowdown, max_slowdown_changed, expect_same, .. } = *self;
        let protocol = || Protocol::Engine(self.connection.overrides());
        Settings {
            gate: Gate { max_slowdown, max_slowdown_changed, expect_same },
            perft: (!self.no_perft).then(protocol),
            work: if self.perft { Work::Perft(protocol()) } else { Work::Search },
            time: self.time,
            profile: !self.no_profile,
            may_shorten: self.workload.is_default(),
        }
    }

    fn games(&self, launches: Pair<Launch>) -> Result<Option<Request>, Failure> {
        let request = || Request::between(launches.base, launches.new, &self.match_flags);
        self.play.then(request).transpose()
    }
}
