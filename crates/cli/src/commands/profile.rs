//! `plyforge profile`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use inferno::flamegraph::{self, Options, TextTruncateDirection};
use plyforge_speed::{self as speed, Differential, Growth, Pair, Profile, Sampling, Statistics};

use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::duration;
use crate::options::sides::SideFlags;
use crate::options::workload::Workload;
use crate::report::files;
use crate::report::output::{self, bad, good, safe};
use crate::report::progress::Progress;
use crate::report::speed::{fitted, subject};
use crate::report::table::{Left, Right, Table, counted};

const NO_DEBUG_INFORMATION: &str = "--inline shows nothing more, since a build has no debug \
    information; add `-g`, or `debug = \"line-tables-only\"` to Cargo's profile";

/// Show where a search's time goes, or where two engines' times differ
#[derive(Debug, clap::Args)]
#[command(mut_args(|flag| match flag.get_id().as_str() {
    "build" | "base_option" | "new_option" => flag.requires("new"),
    _ => flag,
}))]
#[command(after_help = "\
Examples:
  plyforge profile --engine ./my-engine --depth 12 --time 10s --inline --svg flame.svg
  plyforge profile main . --build 'make -j EXE=engine' --binary engine --svg change.svg")]
pub(crate) struct Args {
    /// The engine before a change: a command or, with --build, a git revision
    #[arg(requires = "new")]
    base: Option<String>,

    /// The engine after it; the revision `.` is the working tree
    new: Option<String>,

    /// The one UCI engine to profile, built with its symbols [default: our own]
    #[arg(long, value_name = "CMD", conflicts_with = "base")]
    engine: Option<String>,

    /// Write the flame graph
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// How long to search for [default: 5s, or 20s for two engines]
    #[arg(long, value_name = "T", value_parser = duration::parse)]
    time: Option<Duration>,

    /// Show inlined functions, which needs a build with debug information
    #[arg(long)]
    inline: bool,

    /// Walk stacks by their frame pointers, which the build must keep
    #[arg(long)]
    frame_pointers: bool,

    /// How many functions the table shows
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,

    #[command(flatten)]
    workload: Workload,

    #[command(flatten)]
    sides: SideFlags,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Call stacks, each with its one count of samples, or two.
struct FlameGraph {
    title: String,
    stacks: Vec<(Vec<String>, String)>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let svg_file = files::output("--svg", args.svg.as_deref(), files::SVG)?;
    let svg_is_printed = files::one_is_printed([("--svg", &svg_file)], args.json)?;
    let (text, graph) = match args.base.as_deref().zip(args.new.as_deref()) {
        Some((base, new)) => args.profile_two(Pair { base, new })?,
        None => args.profile_one()?,
    };
    if !args.json && !svg_is_printed {
        output::report(text)?;
    }
    if let Some(file) = svg_file {
        file.write_bytes(&graph.draw().context("cannot draw the flame graph").cannot_run()?)?;
    }
    Ok(Verdict::Pass)
}

impl Args {
    fn sampling(&self, default_seconds: u64) -> Sampling {
        let time = self.time.unwrap_or(Duration::from_secs(default_seconds));
        Sampling { time, frame_pointers: self.frame_pointers, inlined: self.inline }
    }

    fn profile_one(&self) -> Result<(String, FlameGraph), Failure> {
        let tasks = self.workload.tasks()?.list;
        let launch = self.sides.engine_flags.launch_or_own(self.engine.as_deref())?;
        let (runner, bar) = (self.workload.runner(launch), Progress::share("sampling"));
        let profile = runner.profile(&tasks, self.sampling(5), |share| bar.set_share(share))?;
        if self.inline && profile.lines.is_empty() {
            output::warn(NO_DEBUG_INFORMATION);
        }
        self.json.then(|| output::json(&profile)).transpose()?;
        let (text, title) =
            (shares(&profile, self.top), format!("The search of {}", profile.engine));
        let stacks = profile.stacks.into_iter().map(|(stack, count)| (stack, count.to_string()));
        Ok((text, FlameGraph { title, stacks: stacks.collect() }))
    }

    fn profile_two(&self, names: Pair<&str>) -> Result<(String, FlameGraph), Failure> {
        let (tasks, sides) = (self.workload.tasks()?.list, self.sides.resolve(names)?);
        let runners = sides.as_ref().map(|side| self.workload.runner(side.launch.clone()));
        let mut sampling = self.sampling(20);
        // Only the graph needs whole stacks, and without them there is time for more samples.
        sampling.frame_pointers |= self.svg.is_none() && !self.inline;
        let bar = Progress::share("sampling");
        let found = speed::differential(&runners, &tasks, sampling, |share| bar.set_share(share))?;
        if found.has_debug_information == Some(false) {
            output::warn(NO_DEBUG_INFORMATION);
        }
        self.json.then(|| output::json(&found)).transpose()?;
        let subject = subject(names);
        let text = format!("{subject}, in nanoseconds a node\n\n{}", changes(&found, self.top));
        let counts = |(stack, Pair { base, new })| (stack, format!("{base} {new}"));
        let title = format!("{subject}: red has grown, and blue has shrunk");
        Ok((text, FlameGraph { title, stacks: found.stacks.into_iter().map(counts).collect() }))
    }
}

fn shares(profile: &Profile, top: usize) -> String {
    let mut functions = Table::new([("own", Right), ("total", Right), ("function", Left)]);
    for function in profile.functions.iter().take(top) {
        functions.row([
            percent(function.share),
            percent(function.total_share),
            fitted(&function.name),
        ]);
    }
    if let Some(rest @ [_, ..]) = profile.functions.get(top..) {
        let share = percent(rest.iter().map(|function| function.share).sum());
        functions.row([share, String::new(), counted(rest.len(), "other function")]);
    }
    let samples = counted(profile.samples, "sample");
    let mut text = format!("{}: {samples} of its searches\n\n{functions}", safe(&profile.engine));
    if !profile.lines.is_empty() {
        let mut lines = Table::new([("own", Right), ("source line", Left)]);
        for line in profile.lines.iter().take(top.div_ceil(2)) {
            lines.row([percent(line.share), safe(&line.place).into_owned()]);
        }
        text += &format!("\n{lines}");
    }
    text.extend(profile.statistics.iter().map(|it| format!("\n{}", statistics_table(it))));
    text
}

/// The whole, and the `top` functions that have changed most either way.
fn changes(found: &Differential, top: usize) -> Table {
    let figures = ["base", "new", "change", "99% interval"].map(|heading| (heading, Right));
    let mut table = Table::new(figures.into_iter().chain([("function", Left)]));
    let mut shown: Vec<_> = found.functions.iter().collect();
    shown.sort_by(|one, other| other.change.abs().total_cmp(&one.change.abs()));
    shown.truncate(top);
    shown.sort_by(|one, other| other.change.total_cmp(&one.change));
    for Growth { name, base, new, change, low, high, .. } in shown.into_iter().chain([&found.total])
    {
        let change = match format!("{change:+.1}") {
            change if *low > 0.0 => bad(change).to_string(),
            change if *high < 0.0 => good(change).to_string(),
            change => change,
        };
        let interval = format!("{low:+.1} to {high:+.1}");
        table.row([format!("{base:.1}"), format!("{new:.1}"), change, interval, fitted(name)]);
    }
    table
}

fn statistics_table(statistics: &Statistics) -> Table {
    let mut table = Table::new([("", Left), ("", Right)]);
    for (name, figure) in [
        ("branching factor", statistics.branching_factor.map(|factor| format!("{factor:.2}"))),
        ("table hits", statistics.table_hits.map(percent)),
        ("first-move cut-offs", statistics.first_move_cutoffs.map(percent)),
        ("quiescence nodes", statistics.quiescence_nodes.map(percent)),
    ] {
        table.row([name, figure.as_deref().unwrap_or("-")]);
    }
    table
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

impl FlameGraph {
    fn draw(&self) -> std::io::Result<Vec<u8>> {
        // A semicolon separates frames, and Rust's array types have one.
        let frame = |name: &String| safe(name).replace(';', ",");
        let line = |(stack, counts): &(Vec<_>, _)| {
            format!("{} {counts}", stack.iter().map(frame).collect::<Vec<_>>().join(";"))
        };
        let lines: Vec<_> = self.stacks.iter().map(line).collect();
        let mut options = Options::default();
        (options.title, options.deterministic) = (safe(&self.title).into_owned(), true);
        options.text_truncate_direction = TextTruncateDirection::Right;
        let mut svg = Vec::new();
        flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut svg)?;
        Ok(svg)
    }
}
