//! `plyforge check`.

mod documents;
mod text;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use plyforge_check::{Checkup, Error, Event, Selector, Settings, Status, check};
use plyforge_uci::Launch;

use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::duration;
use crate::options::engine::{self, EngineFlags};
use crate::options::seed::Seed;
use crate::report::progress::Progress;
use crate::report::{files, output};

/// Find an engine's faults in the protocol, the clock, the draw rules and its search
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge check --engine ./mine
  plyforge check --engine ./mine --only rules,clock --junit check.xml
  plyforge check --engine ./mine --time 10m --option Threads=4")]
pub(crate) struct Args {
    /// Any UCI engine
    #[arg(long, value_name = "CMD", required_unless_present = "list")]
    engine: Option<String>,

    /// Run only these areas or checks: protocol, limits, clock, rules, legality, keys, movegen
    #[arg(long, value_name = "AREAS", value_delimiter = ',', value_parser = selector)]
    only: Vec<Selector>,

    /// Skip these checks or areas
    #[arg(long, value_name = "IDS", value_delimiter = ',', value_parser = selector)]
    skip: Vec<Selector>,

    /// Print every check, with what it asks
    #[arg(long, exclusive = true)]
    list: bool,

    /// About how long a run of every check takes; the checks of --only keep their shares of it
    #[arg(long, value_name = "T", value_parser = duration::parse, default_value = "30s")]
    time: Duration,

    /// How long to wait for an answer that is owed at once
    #[arg(long, value_name = "T", value_parser = duration::parse, default_value = "3s")]
    timeout: Duration,

    /// The command that prints the position's hash key [default: d]
    #[arg(long, value_name = "TEXT")]
    key_command: Option<String>,

    /// Draw the positions of the legality and movegen areas from Chess960
    #[arg(long)]
    chess960: bool,

    #[command(flatten)]
    seed: Seed,

    /// Write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Write a page with boards and arrows
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write a report for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    launching: EngineFlags,
}

pub(crate) fn run(args: Args) -> Outcome {
    let Some(command) = &args.engine else {
        return output::report(text::list()).map(|()| Verdict::Pass);
    };
    let junit = files::output("--junit", args.junit.as_deref(), files::JUNIT)?;
    let html = files::output("--html", args.html.as_deref(), files::PAGE)?;
    let markdown = files::output("--markdown", args.markdown.as_deref(), documents::MARKDOWN)?;
    let reports = [("--junit", &junit), ("--html", &html), ("--markdown", &markdown)];
    let prints_text = !files::one_is_printed(reports, args.json)? && !args.json;
    let settings = args.settings();
    let checkup = examine(&args.launching.launch(command)?, &settings, prints_text)?;

    // The files come last, so that a failure to write one cannot lose the result.
    let seed = settings.seed;
    let printed = match args.json {
        true => output::json(&documents::json(&checkup, seed)),
        false if prints_text => output::report(text::summary(&checkup)),
        false => Ok(()),
    };
    let written = [
        junit.map(|file| file.write(documents::junit(&checkup, seed))),
        html.map(|file| file.write(documents::html(&checkup, seed).cannot_run()?)),
        markdown.map(|file| file.write(documents::markdown(&checkup, seed))),
    ];
    written.into_iter().flatten().chain([printed]).collect::<Result<(), _>>()?;
    verdict(checkup)
}

/// `plyforge check` with its defaults, for `match --compliance`.
pub(crate) fn with_defaults(launch: &Launch) -> Outcome {
    let mut settings = Settings::default();
    settings.seed = Seed::fresh();
    let checkup = examine(launch, &settings, true)?;
    output::report(text::summary(&checkup))?;
    verdict(checkup)
}

impl Args {
    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.only, settings.skip) = (self.only.clone(), self.skip.clone());
        (settings.time, settings.timeout) = (self.time, self.timeout);
        (settings.seed, settings.chess960) = (self.seed.resolve(), self.chess960);
        settings.key_command.clone_from(&self.key_command);
        settings
    }
}

/// Prints each finding as it comes, if the report is text.
fn examine(launch: &Launch, settings: &Settings, prints_text: bool) -> Result<Checkup, Failure> {
    let bar = Progress::items(0, "checks");
    let mut printed = Ok(());
    let checkup = check(launch, settings, |event| {
        let text = match event {
            Event::Started { engine, checks } => {
                bar.set_total(checks as u64);
                text::heading(engine, settings.seed)
            }
            Event::Checking(id) => return bar.message(id),
            Event::Checked(check) => {
                bar.advance(1);
                text::findings(check)
            }
            _ => return,
        };
        if prints_text && printed.is_ok() {
            printed = output::report(text);
        }
    });
    printed.and(checkup.map_err(failure))
}

fn verdict(checkup: Checkup) -> Outcome {
    match (checkup.status(), checkup.error) {
        (Status::Fail, error) => {
            error.inspect(|error| output::warn(format_args!("the run ended early: {error}")));
            Ok(Verdict::Fail)
        }
        (_, Some(error)) => Err(failure(error)),
        (Status::Skipped, None) => Err(anyhow!("every check was skipped")).cannot_run(),
        (Status::Pass | Status::Warn, None) => Ok(Verdict::Pass),
    }
}

fn failure(error: Error) -> Failure {
    match error {
        Error::Engine(error) => engine::failure(error),
        error => Failure::BadInput(error.into()),
    }
}

fn selector(text: &str) -> Result<Selector, String> {
    text.parse().map_err(|error| format!("{error}; `plyforge check --list` names them"))
}
