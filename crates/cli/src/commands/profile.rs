//! `plyforge profile`.

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use inferno::flamegraph::{self, Options};
use plyforge_speed::{Profile, Sampling, Statistics};
use regex_lite::Regex;

use crate::exit::{Blame, Outcome, Verdict};
use crate::options::duration;
use crate::options::engine::EngineFlags;
use crate::options::workload::Workload;
use crate::report::files;
use crate::report::output::{self, safe};
use crate::report::progress::Progress;
use crate::report::table::{Left, Right, Table, counted};

/// Show where a search's time goes, as a table and a flame graph
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge profile --svg flame.svg
  plyforge profile --engine ./my-engine --depth 12 --time 10s --inline --svg flame.svg")]
pub(crate) struct Args {
    /// The UCI engine, built with its symbols [default: our own]
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,

    /// Write the flame graph
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// How long to search for
    #[arg(long, value_name = "T", default_value = "5s", value_parser = duration::parse)]
    time: Duration,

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
    engine_flags: EngineFlags,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let svg_file = files::output("--svg", args.svg.as_deref(), files::SVG)?;
    let svg_is_printed = files::one_is_printed([("--svg", &svg_file)], args.json)?;
    let tasks = args.workload.tasks()?;
    let runner = args.workload.runner(args.engine_flags.launch_or_own(args.engine.as_deref())?);
    let mut sampling = Sampling::new(args.time);
    (sampling.inlined, sampling.frame_pointers) = (args.inline, args.frame_pointers);

    let bar = Progress::share("sampling");
    let profile = runner.profile(&tasks.list, &sampling, |share| bar.set_share(share));
    let profile = profile?;
    drop(bar);

    if args.json {
        output::json(&profile)?;
    } else if !svg_is_printed {
        output::report(text(&profile, args.top))?;
    }
    if let Some(file) = svg_file {
        file.write_bytes(
            &flame_graph(&profile).context("cannot draw the flame graph").cannot_run()?,
        )?;
    }
    Ok(Verdict::Pass)
}

/// So many letters of a function's name fit beside its shares.
const NAME_WIDTH: usize = 64;

fn text(profile: &Profile, top: usize) -> String {
    let mut table = Table::new([("own", Right), ("total", Right), ("function", Left)]);
    for function in profile.functions.iter().take(top) {
        table.row([percent(function.share), percent(function.total_share), fitted(&function.name)]);
    }
    if let Some(rest @ [_, ..]) = profile.functions.get(top..) {
        let share = percent(rest.iter().map(|function| function.share).sum());
        table.row([share, String::new(), counted(rest.len(), "other function")]);
    }
    let samples = counted(profile.samples, "sample");
    let mut text = format!("{}: {samples} of its searches\n\n{table}", safe(&profile.engine));
    if let Some(statistics) = &profile.statistics {
        let _ = write!(text, "\n{}", statistics_table(statistics));
    }
    text
}

/// A long name loses its modules before it loses its end.
fn fitted(name: &str) -> String {
    let mut name = safe(name).into_owned();
    if name.len() > NAME_WIDTH {
        let modules = Regex::new(r"\b(?:[a-z_][a-z0-9_]*::)+").expect("the pattern is well formed");
        name = modules.replace_all(&name, "").into_owned();
    }
    console::truncate_str(&name, NAME_WIDTH, "…").into_owned()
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

fn flame_graph(profile: &Profile) -> std::io::Result<Vec<u8>> {
    // A semicolon separates frames, and Rust's array types have one.
    let frame = |name: &String| safe(name).replace(';', ",");
    let line = |(stack, samples): &(Vec<_>, _)| {
        format!("{} {samples}", stack.iter().map(frame).collect::<Vec<_>>().join(";"))
    };
    let lines: Vec<_> = profile.stacks.iter().map(line).collect();
    let mut options = Options::default();
    options.title = format!("The search of {}", safe(&profile.engine));
    options.deterministic = true;
    let mut svg = Vec::new();
    flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut svg)?;
    Ok(svg)
}
