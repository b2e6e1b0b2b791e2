//! `plyforge perft`.

mod count;
pub(super) mod job;

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::anyhow;
use plyforge_movegen::Position;
use plyforge_perft::{Counter, Error, estimate_leaves};
use plyforge_system::within_reach;

use self::count::PerftCount;
use crate::exit::{Failure, Outcome, Verdict};
use crate::options::counting::{self, Counting};
use crate::options::position::PositionArgs;
use crate::report::output;
use crate::report::progress::Progress;

/// Count the move sequences of a given length from a position
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge perft 7
  plyforge perft 4 --divide --moves e4 c5
  plyforge perft 5 --stats --fen '8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -'")]
pub(crate) struct Args {
    /// The number of plies
    #[arg(value_parser = counting::depth())]
    depth: u32,

    #[command(flatten)]
    position: PositionArgs,

    /// Give the count below each move, in Stockfish's format
    #[arg(long)]
    divide: bool,

    /// Count captures, checks, mates and so on among the last moves
    #[arg(long)]
    stats: bool,

    /// Also count the distinct positions at that depth
    #[arg(long)]
    unique: bool,

    /// The most memory that --unique may use [default: 4096, or less if memory is short]
    #[arg(long, value_name = "MIB", requires = "unique", value_parser = counting::mebibytes())]
    memory: Option<usize>,

    #[command(flatten)]
    counting: Counting,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let root = args.position.resolve()?.end;
    let leaves = estimate_leaves(&root, args.depth);
    let mut settings = args.counting.settings(leaves);
    settings.parallel &= leaves >= WORTH_THREADS;
    let counter = Counter::new(&settings).map_err(counting::failure)?;

    let mut result = PerftCount::new(&root, args.depth, &settings);
    let mut work = || count(&args, &root, &counter, leaves, &mut result);
    if settings.parallel {
        args.counting.threads.install(work)??;
        result.threads = args.counting.threads.count();
    } else {
        work()?;
    }

    if args.json {
        output::json(&result)?;
    } else {
        output::report(&result)?;
        output::aside(result.speed());
    }
    Ok(Verdict::Pass)
}

const UNIQUE_MIB: usize = 4096;

/// Fewer leaves than this are counted before threads could start.
const WORTH_THREADS: u128 = 1_000_000;

/// Fewer leaves than this are counted before a bar could be read.
const WORTH_A_BAR: u128 = 1_000_000_000;

fn count(
    args: &Args,
    root: &Position,
    counter: &Counter,
    leaves: u128,
    result: &mut PerftCount,
) -> Result<(), Failure> {
    let start = Instant::now();
    // First, since it is the one that may be refused.
    if args.unique {
        let _spinner = Progress::spinner("finding distinct positions");
        let memory = args.memory.unwrap_or_else(|| within_reach(UNIQUE_MIB));
        result.unique = Some(counter.unique(root, args.depth, memory).map_err(failure)?);
    }

    let bar = (leaves >= WORTH_A_BAR).then(|| Progress::share("counting"));
    let watcher = |share| {
        bar.iter().for_each(|bar| bar.set_share(share));
        ControlFlow::Continue(())
    };
    let counter = counter.watched(&watcher);
    if args.divide {
        let moves = counter.divide(root, args.depth).map_err(failure)?;
        let named = moves.into_iter().map(|(mv, nodes)| (root.uci(mv).to_string(), nodes));
        result.divide = Some(named.collect());
    }
    if args.stats {
        result.stats = Some(counter.stats(root, args.depth).map_err(failure)?);
    }
    result.nodes = match (&result.stats, &result.divide) {
        (Some(stats), _) => stats.nodes,
        (None, Some(moves)) if args.depth > 0 => {
            let total = moves.values().try_fold(0, |sum: u128, &nodes| sum.checked_add(nodes));
            total.ok_or(Error::Overflow).map_err(failure)?
        }
        _ => counter.count(root, args.depth).map_err(failure)?,
    };
    result.seconds = start.elapsed().as_secs_f64();
    Ok(())
}

fn failure(error: Error) -> Failure {
    match error {
        Error::OverBudget { .. } => {
            Failure::BadInput(anyhow!("{error}; raise --memory, or use a smaller depth"))
        }
        _ => counting::failure(error),
    }
}
