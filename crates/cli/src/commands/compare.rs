//! `plyforge compare`.

mod builds;
mod findings;
mod html;
mod json;
mod markdown;
mod perft;
mod report;
mod text;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use plyforge_speed::{self as speed, Comparison, Pair, Settings, Stage, Task, Work};
use plyforge_uci::Launch;

use self::builds::Builds;
use self::report::{Gate, Report};
use crate::commands::matches::{self, Request};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::duration;
use crate::options::engine::{EngineFlags, parse_option};
use crate::options::workload::{self, Workload};
use crate::report::files::{self, OutputFile};
use crate::report::output;
use crate::report::progress::Progress;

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
    builds: Builds,

    /// The time allowed, apart from builds and games; one round is always played
    #[arg(long, value_name = "T", default_value = "60s", value_parser = duration::parse)]
    time: Duration,

    #[command(flatten)]
    gate: Gate,

    /// Time `go perft` instead of the search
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

    #[command(flatten)]
    engine_flags: EngineFlags,

    /// Set a UCI option of BASE alone; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    base_option: Vec<(String, String)>,

    /// Set a UCI option of NEW alone; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    new_option: Vec<(String, String)>,

    /// Write the verdict in Markdown, for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,

    /// Write the verdict as a self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let markdown_file = OutputFile::optional(args.markdown.as_deref())?;
    let html_file = OutputFile::optional(args.html.as_deref())?;
    let reports = [("--markdown", &markdown_file), ("--html", &html_file)];
    let one_is_printed = files::one_is_printed(reports, args.json)?;
    let tasks = args.workload.tasks()?;
    let names = Pair { base: args.base.as_str(), new: args.new.as_str() };
    // A slip in the match's flags or its book is found before the builds.
    args.games(names.map(Launch::new))?.as_ref().map(Request::plan).transpose()?;

    // The worktrees live until the last game.
    let (launches, _worktrees) = args.builds.launches(names, &args.engine_flags)?;
    let report = args.judge(names, args.with_own_options(launches), &tasks.list)?;

    if args.json {
        output::json(&json::Summary::new(&report))?;
    } else if !one_is_printed {
        output::report(text::render(&report))?;
    }
    report.warnings().iter().for_each(output::warn);
    if let Some(file) = markdown_file {
        file.write(markdown::render(&report))?;
    }
    if let Some(file) = html_file {
        file.write(html::render(&report).cannot_run()?)?;
    }
    Ok(if report.passed() { Verdict::Pass } else { Verdict::Fail })
}

impl Args {
    fn with_own_options(&self, launches: Pair<Launch>) -> Pair<Launch> {
        let own = Pair { base: ("base", &self.base_option), new: ("new", &self.new_option) };
        launches.zip(own).map(|(launch, (label, options))| {
            options.iter().fold(launch.label(label), |it, (name, value)| it.option(name, value))
        })
    }

    fn games(&self, launches: Pair<Launch>) -> Result<Option<Request>, Failure> {
        let request = || Request::between(launches.base, launches.new, &self.match_flags);
        self.play.then(request).transpose()
    }

    /// Makes the checks in order. With a wrong move generator, the later ones mean nothing.
    fn judge(
        &self,
        names: Pair<&str>,
        launches: Pair<Launch>,
        tasks: &[Task],
    ) -> Result<Report, Failure> {
        let start = Instant::now();
        let mut report = Report {
            names: names.map(str::to_owned),
            gate: self.gate,
            work: if self.perft { Work::Perft } else { Work::Search },
            are_identical: speed::are_identical(&launches.base, &launches.new),
            perft: perft::check(&launches, self.time / PERFT_SHARE_OF_TIME)?,
            comparison: None,
            time: Duration::ZERO,
            games: None,
        };
        if !report.perft.is_wrong() {
            let time = self.time.saturating_sub(start.elapsed());
            report.comparison = Some(self.compare(&launches, tasks, report.work, time)?);
        }
        report.time = start.elapsed();
        if report.comparison.as_ref().is_some_and(|it| it.functional_change != Some(false))
            && let Some(request) = self.games(launches)?
        {
            report.games = Some(matches::play_quietly(&request)?);
        }
        Ok(report)
    }

    fn compare(
        &self,
        launches: &Pair<Launch>,
        tasks: &[Task],
        work: Work,
        time: Duration,
    ) -> Result<Comparison, Failure> {
        let mut settings = Settings::default();
        (settings.work, settings.time) = (work, time);
        settings.margin = self.gate.max_slowdown;
        settings.may_shorten = self.workload.is_default();
        let runners = launches.clone().map(|launch| self.workload.runner(launch));
        let spinner = Progress::spinner("comparing");
        let show = |stage| match stage {
            Stage::Timing(speed) => spinner.message(findings::speed(speed)),
            Stage::Signature => spinner.message("taking the signatures"),
            _ => spinner.message("choosing depths"),
        };
        speed::compare(&runners, tasks, &settings, show).map_err(workload::failure)
    }
}

/// The check of perft may take one part in this many of the time.
const PERFT_SHARE_OF_TIME: u32 = 15;
