//! `plyforge bench`.

mod summary;

use std::path::{Path, PathBuf};

use anyhow::Context;
use plyforge_io::{display_name, read_text};
use plyforge_revision::{Repository, StatedBench};
use plyforge_speed::{Baseline, Bench, Runner};

use self::summary::{Check, Summary};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::engine::EngineFlags;
use crate::options::workload::{self, Tasks, Workload};
use crate::report::files::{self, OutputFile};
use crate::report::output;
use crate::report::progress::Progress;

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

    /// Write the signature, and the instructions if they are counted, as a baseline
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
    let save_file = OutputFile::optional(args.save.as_deref())?;
    let baseline_is_printed = files::one_is_printed([("--save", &save_file)], args.json)?;
    let tasks = args.tasks()?;
    let baseline = args.baseline.as_deref().map(|path| args.read_baseline(path, &tasks));
    let (baseline, stated) = (baseline.transpose()?, args.stated_bench()?);
    let runner = args.workload.runner(args.engine_flags.launch_or_own(args.engine.as_deref())?);

    let mut bench = args.search(&runner, &tasks)?;
    if args.instructions {
        let bar = Progress::items(tasks.list.len() as u64, "positions under valgrind");
        let counted = runner.instructions(&tasks.list, || bar.advance(1));
        bench.instructions = Some(counted.map_err(workload::failure)?);
    }
    let check = baseline.map(|baseline| Check::new(&baseline, &bench, args.max_slowdown));
    let summary = Summary::new(&tasks.name, &bench, check, stated);

    let repeatable = Baseline::new(&tasks.name, &bench);
    let rests_on_it = save_file.is_some() || !summary.passed;
    if rests_on_it && !repeatable.is_repeated_by(&args.search(&runner, &tasks)?) {
        output::warn(
            "the engine is not deterministic: a second run searched other nodes, so no signature \
             can hold; turn off its threads, book or randomness with --option",
        );
    }

    if args.json {
        output::json(&summary)?;
    } else if !baseline_is_printed {
        output::report(&summary)?;
    }
    if let Some(file) = save_file {
        file.write(repeatable.to_json())?;
    }
    Ok(if summary.passed { Verdict::Pass } else { Verdict::Fail })
}

const MAX_BASELINE_BYTES: u64 = 64 << 20;

impl Args {
    fn tasks(&self) -> Result<Tasks, Failure> {
        if self.native {
            return Ok(Tasks { name: "native".to_owned(), list: Vec::new() });
        }
        self.workload.tasks()
    }

    fn read_baseline(&self, path: &Path, tasks: &Tasks) -> Result<Baseline, Failure> {
        let (text, file) = (read_text(path, MAX_BASELINE_BYTES).bad_input()?, display_name(path));
        let baseline = Baseline::from_json(&text).context(file.clone()).bad_input()?;
        baseline.check_suite(&tasks.list).context(file.clone()).bad_input()?;
        match (baseline.instructions(), self.instructions) {
            (None, true) => output::warn(format_args!(
                "{file} has no instructions, so only the signature is checked; save it again with \
                 --instructions"
            )),
            (Some(_), false) => {
                output::note(format_args!("add --instructions to check those in {file} too"));
            }
            _ => {}
        }
        Ok(baseline)
    }

    fn stated_bench(&self) -> Result<Option<StatedBench>, Failure> {
        let Some(revision) = &self.commit else { return Ok(None) };
        let stated = Repository::around(Path::new(".")).and_then(|it| it.stated_bench(revision));
        stated.map(Some).map_err(workload::revision_failure)
    }

    fn search(&self, runner: &Runner, tasks: &Tasks) -> Result<Bench, Failure> {
        let bench = if self.native {
            let _spinner = Progress::spinner("running the engine's bench");
            runner.native_bench()
        } else {
            let bar = Progress::items(tasks.list.len() as u64, "positions");
            runner.bench(&tasks.list, || bar.advance(1))
        };
        bench.map_err(workload::failure)
    }
}
