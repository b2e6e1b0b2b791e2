//! `plyforge history`.

mod reports;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow};
use plyforge_io::{FileKind, display_name, read_text};
use plyforge_revision::{Built, Commit, Event};
use plyforge_speed::{self as speed, Host, Pair, Runner, Store, Survey};
use plyforge_stats::Ratio;
use plyforge_uci::Launch;

use self::reports::Wording;
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::builds::{self, BuildFlags};
use crate::options::duration;
use crate::options::engine::EngineFlags;
use crate::options::workload::{self, Workload};
use crate::report::files::{self, OutputFile};
use crate::report::progress::Progress;
use crate::report::{output, speed as figures};

const STORE: FileKind = FileKind::new("a store of `plyforge history`", Store::recognises);
const MAX_STORE_BYTES: u64 = 64 << 20;

/// Find the commits that changed the search's speed, by measuring them against each other now
#[derive(Debug, clap::Args)]
#[command(mut_arg("build", |flag| flag.required(true).help("The command that builds a commit")))]
#[command(after_help = "\
Examples:
  plyforge history v1.0..main --build 'make -j EXE=engine' --binary engine --html history.html
  plyforge history HEAD~50..HEAD --build make --binary engine --store speed.json --max-slowdown 3")]
pub(crate) struct Args {
    /// The commits, as FIRST..LAST; a merge stands for all that it brought in
    range: String,

    #[command(flatten)]
    builds: BuildFlags,

    /// Measure every commit, and not only those that lead to a step
    #[arg(long)]
    all: bool,

    /// The time allowed for each pair of commits
    #[arg(long, value_name = "T", default_value = "60s", value_parser = duration::parse)]
    time: Duration,

    /// The least change of speed that is a step, in percent
    #[arg(long, value_name = "PCT", default_value = "1", value_parser = workload::percentage)]
    min_step: f64,

    /// Fail if the whole range is shown to have lost more speed than this, in percent
    #[arg(long, value_name = "PCT", value_parser = workload::percentage)]
    max_slowdown: Option<f64>,

    /// Keep the measurements here, and repeat none that it has
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,

    #[command(flatten)]
    workload: Workload,

    #[command(flatten)]
    engine_flags: EngineFlags,

    /// Write the steps in Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,

    /// Write a self-contained page, with a chart of speed by commit
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// This program, as a history sees it.
struct Terminal<'a> {
    args: &'a Args,
    store: Option<OutputFile>,
    spinner: Progress,
}

pub(crate) fn run(args: Args) -> Outcome {
    let markdown_file = files::output("--markdown", args.markdown.as_deref(), reports::MARKDOWN)?;
    let html_file = files::output("--html", args.html.as_deref(), files::PAGE)?;
    let reports = [("--markdown", &markdown_file), ("--html", &html_file)];
    let one_is_printed = files::one_is_printed(reports, args.json)?;
    let tasks = args.workload.tasks()?.list;
    let builder = args.builds.builder()?.context("--build is needed").bad_input()?;
    // A slip in the engine's flags is found before the builds.
    let _ = args.engine_flags.apply(Launch::new(&builder.binary))?;
    let commits = builder.repository.range(&args.range).map_err(builds::failure)?;

    let mut store = Store::new(&builder, &args.engine_flags.options, &tasks);
    // Without --store, the measurements are kept until the end, for a run that is killed.
    let journal = builder
        .cache
        .as_ref()
        .filter(|_| args.store.is_none())
        .map(|cache| cache.folder().join(store.file_name(&commits[0].hash)));
    let path = args.store.as_deref().or(journal.as_deref());
    let file = files::output("--store", path, STORE)?;
    if file.as_ref().is_some_and(OutputFile::is_stdout) {
        return Err(anyhow!("--store is read and written again and again; name a file"))
            .bad_input();
    }
    if let Some(path) = path.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)) {
        let text = read_text(path, MAX_STORE_BYTES).bad_input()?;
        store = store.resume(&text).with_context(|| display_name(path)).bad_input()?;
        journal.iter().for_each(|_| output::note("going on with a run that did not end"));
    }

    let survey = Survey { min_step: args.min_step, time: args.time, all: args.all };
    let host = Terminal { args: &args, store: file, spinner: Progress::spinner("history") };
    let history = speed::history(&builder, &commits, &tasks, survey, store, host)?;
    let wording = Wording::new(&args.range, &history, args.min_step);
    if args.json {
        output::json(&history)?;
    } else if !one_is_printed {
        output::report(wording.terminal())?;
    }
    markdown_file.iter().try_for_each(|file| file.write(wording.markdown()))?;
    html_file.iter().try_for_each(|file| file.write(wording.page().cannot_run()?))?;
    journal.iter().for_each(|path| drop(fs::remove_file(path)));

    if let Some(limit) = args.max_slowdown.filter(|&limit| history.drift.speed.proves(limit)) {
        output::error(format_args!("more than {} of the speed is lost", figures::percent(limit)));
        return Ok(Verdict::Fail);
    }
    if history.is_unmeasured() {
        let advice = "raise --time, or use a quieter machine";
        return Err(anyhow!("some of the range could not be measured; {advice}")).cannot_run();
    }
    Ok(Verdict::Pass)
}

impl Host for Terminal<'_> {
    type Error = Failure;

    fn runner(&mut self, built: &Built) -> Result<Runner, Failure> {
        Ok(self.args.workload.runner(self.args.engine_flags.apply(builds::launch(built))?))
    }

    fn save(&mut self, store: &Store) -> Result<(), Failure> {
        self.store.iter().try_for_each(|file| file.write(store.to_json()))
    }

    fn building(&mut self, commit: &Commit, event: Event<'_>) {
        let name = &commit.hash[..10];
        match event {
            Event::Printed(line) => self.spinner.message(format!("building {name}: {line}")),
            Event::MissingSubmodule(path) => builds::warn_of_submodule(name, path),
            Event::Cached | Event::Copied(_) => {}
        }
    }

    fn measuring(&mut self, commits: Pair<&Commit>, speed: Ratio) {
        let (Pair { base, new }, speed) = (commits.map(|it| &it.hash), figures::change(speed));
        self.spinner.message(format!("{new:.10} against {base:.10}: {speed}"));
    }
}
