//! `plyforge bench`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use plyforge_io::{FileKind, display_name, read_text};
use plyforge_revision::Repository;
use plyforge_speed::{Baseline, Bench, CheckedBench, Drift, Error, Runner, StatedBench};
use serde_json::json;

use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::builds;
use crate::options::engine::EngineFlags;
use crate::options::workload::{self, Tasks, Workload};
use crate::report::files;
use crate::report::output::{self, bad, good, safe};
use crate::report::progress::Progress;
use crate::report::table::{Left, Right, Table, counted, elapsed, grouped, percent_change, rate};

const BASELINE: FileKind = FileKind::new("a baseline", Baseline::recognises);
const MAX_BASELINE_BYTES: u64 = 64 << 20;

/// Search a suite to fixed depths, for the speed and the node signature
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge bench --engine ./my-engine --save bench.json
  plyforge bench --engine ./my-engine --baseline bench.json
  plyforge bench --engine ./my-engine --instructions --depth 7
  plyforge bench --engine ./my-engine --native --commit HEAD")]
pub(crate) struct Args {
    /// The UCI engine [default: our own]
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,

    #[command(flatten)]
    workload: Workload,

    /// Write the signature, and any count of instructions, as a baseline
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Fail if the signature is not this baseline's, or if the instructions have grown
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Count the searches' instructions with valgrind
    #[arg(long)]
    instructions: bool,

    /// How far the instructions may grow beyond the baseline's, in percent
    #[arg(long, value_name = "PCT", default_value = "1", value_parser = workload::percentage)]
    #[arg(requires = "instructions", requires = "baseline")]
    max_slowdown: f64,

    /// Run the engine's own bench command instead of a suite
    #[arg(long, conflicts_with_all = ["suite", "depth", "instructions", "options"])]
    native: bool,

    /// Fail unless the nodes are those of this commit's `Bench:` line [default: HEAD]
    #[arg(long, value_name = "REV", num_args = 0..=1, default_missing_value = "HEAD")]
    commit: Option<String>,

    #[command(flatten)]
    engine_flags: EngineFlags,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let save_file = files::output("--save", args.save.as_deref(), BASELINE)?;
    let baseline_is_printed = files::one_is_printed([("--save", &save_file)], args.json)?;
    let tasks = args.tasks()?;
    let baseline = args.baseline.as_deref().map(|path| args.read_baseline(path, &tasks));
    let (baseline, stated) = (baseline.transpose()?, args.stated_bench()?);
    let runner = args.workload.runner(args.engine_flags.launch_or_own(args.engine.as_deref())?);

    let mut bench = match args.search(&runner, &tasks) {
        Err(Error::IllegalMove(illegal)) => {
            if args.json {
                output::json(&json!({"passed": false, "illegal_move": illegal}))?;
            }
            output::error(format_args!("the engine {illegal}"));
            return Ok(Verdict::Fail);
        }
        bench => bench?,
    };
    if args.instructions {
        let bar = Progress::items(tasks.list.len() as u64, "positions under valgrind");
        let counted = runner.instructions(&tasks.list, || bar.advance(1));
        bench.instructions = Some(counted?);
    }
    let (found, again) = (Baseline::new(&tasks.name, &bench), || args.search(&runner, &tasks));
    let check = baseline.map(|baseline| baseline.check(&bench, args.max_slowdown));
    let checked = CheckedBench::new(&tasks.name, bench, check, stated);
    if args.json {
        output::json(&checked)?;
    } else if !baseline_is_printed {
        output::report(Text(&checked))?;
    }

    let rests_on_it = save_file.is_some() || !checked.passed;
    if rests_on_it && !found.check(&again()?, 0.0).passed() {
        let why = "the engine is not deterministic: a second run searched other nodes, so no \
                   signature can hold; turn off its threads, book or randomness with --option";
        if checked.passed {
            return Err(anyhow!("nothing is saved, since {why}")).cannot_run();
        }
        output::warn(why);
    } else if !checked.passed && args.saves_over_baseline() {
        output::note("the baseline is kept; to accept the change, use --save without --baseline");
    } else if let Some(file) = save_file {
        file.write(found.to_json())?;
    }
    Ok(if checked.passed { Verdict::Pass } else { Verdict::Fail })
}

impl Args {
    fn tasks(&self) -> Result<Tasks, Failure> {
        if self.native {
            return Ok(Tasks { name: "native".to_owned(), list: Vec::new() });
        }
        self.workload.tasks()
    }

    fn saves_over_baseline(&self) -> bool {
        let [save, baseline] =
            [&self.save, &self.baseline].map(|path| path.as_ref()?.canonicalize().ok());
        save.is_some() && save == baseline
    }

    fn read_baseline(&self, path: &Path, tasks: &Tasks) -> Result<Baseline, Failure> {
        files::inputs((!self.saves_over_baseline()).then_some(path))?;
        let (text, file) = (read_text(path, MAX_BASELINE_BYTES).bad_input()?, display_name(path));
        let baseline = Baseline::from_json(&text).context(file.clone()).bad_input()?;
        baseline.check_suite(&tasks.list).context(file.clone()).bad_input()?;
        match (baseline.instructions(), self.instructions) {
            (None, true) => {
                let why = "has no instructions to check; save it again with --instructions";
                return Err(anyhow!("{file} {why}")).bad_input();
            }
            (Some(_), false) => {
                output::note(format_args!("add --instructions to check those in {file} too"));
            }
            _ => {}
        }
        Ok(baseline)
    }

    fn stated_bench(&self) -> Result<Option<StatedBench>, Failure> {
        let Some(revision) = &self.commit else { return Ok(None) };
        let repository = Repository::around(Path::new(".")).map_err(builds::failure)?;
        Ok(Some(StatedBench::find(&repository, revision)?))
    }

    fn search(&self, runner: &Runner, tasks: &Tasks) -> Result<Bench, Error> {
        if self.native {
            let _spinner = Progress::spinner("running the engine's bench");
            return runner.native_bench();
        }
        let bar = Progress::items(tasks.list.len() as u64, "positions");
        runner.bench(&tasks.list, || bar.advance(1))
    }
}

/// A bench for a terminal. The signature is spelt as a commit message states it.
struct Text<'a>(&'a CheckedBench);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let CheckedBench { bench, baseline, commit, .. } = self.0;
        let mark = |holds| if holds { good("ok") } else { bad("FAILED") };
        if !bench.positions.is_empty() {
            writeln!(f, "{}", positions(bench))?;
        }
        let (nodes, time) = (bench.nodes, Duration::try_from_secs_f64(bench.seconds));
        let (speed, time) = time.map(|it| (rate(nodes, it), elapsed(it))).unwrap_or_default();
        writeln!(f, "{}: {} in {time}, {speed}", safe(&bench.engine), counted(nodes, "node"))?;
        if let Some(instructions) = bench.instructions {
            writeln!(f, "Instructions: {instructions} ({} a node)", grouped(instructions / nodes))?;
        }
        writeln!(f, "Bench: {nodes}")?;
        if let Some(check) = baseline {
            let finding = match check.signature_holds {
                true => "the signature is the baseline's".to_owned(),
                false => format!(
                    "the search has changed; the signature was {}, and is {nodes}",
                    check.nodes
                ),
            };
            writeln!(f, "{}: {finding}", mark(check.signature_holds))?;
            if let changed @ [_, ..] = &check.changed[..] {
                writeln!(
                    f,
                    "\n{} changed:\n{}",
                    counted(changed.len(), "position"),
                    drifts(changed)
                )?;
            }
            if let Some((old, new)) = check.instructions.zip(bench.instructions) {
                let mark = mark(check.instructions_hold == Some(true));
                let (change, old) = (percent_change(new as f64 / old.max(1) as f64), grouped(old));
                writeln!(f, "{mark}: instructions are {change} from the baseline's {old}")?;
            }
        }
        if let Some(StatedBench { commit, nodes: stated, .. }) = commit {
            writeln!(
                f,
                "{}: commit {commit:.7} states a bench of {stated}",
                mark(*stated == nodes)
            )?;
        }
        Ok(())
    }
}

fn positions(bench: &Bench) -> Table {
    let figures = ["depth", "nodes", "time", "speed"].map(|heading| (heading, Right));
    let mut table = Table::new([("position", Left)].into_iter().chain(figures));
    for searched in &bench.positions {
        let time = Duration::from_secs_f64(searched.seconds);
        table.row([
            safe(&searched.name).into_owned(),
            searched.depth.to_string(),
            grouped(searched.nodes),
            elapsed(time),
            rate(searched.nodes, time),
        ]);
    }
    table
}

fn drifts(changed: &[Drift]) -> Table {
    let mut table =
        Table::new([("position", Left), ("baseline", Right), ("now", Right), ("best move", Left)]);
    for drift in changed {
        let [old, new] = [&drift.expected_move, &drift.actual_move]
            .map(|mv| safe(mv.as_deref().unwrap_or("none")));
        table.row([
            safe(&drift.name).into_owned(),
            grouped(drift.expected),
            grouped(drift.actual),
            if old == new { new.into_owned() } else { format!("{new}, was {old}") },
        ]);
    }
    table
}
