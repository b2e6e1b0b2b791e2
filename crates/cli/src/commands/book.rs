//! `plyforge book`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::value_parser;
use plyforge_movegen::Color;
use plyforge_notation::Epd;
use plyforge_tournament::{BookConfig, BookMaker};
use plyforge_uci::Limits;

use super::matches::failure;
use crate::exit::{Outcome, Verdict};
use crate::options::engine::EngineFlags;
use crate::options::seed::Seed;
use crate::options::threads::Threads;
use crate::report::progress::Progress;
use crate::report::table::{counted, grouped};
use crate::report::{files, output};

/// Make an opening book: distinct positions that an engine scores within a window
///
/// It prints EPD. If it finds too few, it prints those and exits 1.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge book --count 1000 > level.epd
  plyforge book --count 1000 --score 90..130 --engine stockfish > unbalanced.epd
  plyforge book --count 500 --from games.pgn --plies 16 > played.epd")]
pub(crate) struct Args {
    /// How many openings to make
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    count: u32,

    /// The moves to play at random, or to take from each game
    #[arg(long, value_name = "P", default_value_t = 8, value_parser = value_parser!(u8))]
    plies: u8,

    /// The scores to keep, in centipawns for White
    #[arg(long, value_name = "LOW..HIGH", default_value = "-40..40")]
    #[arg(allow_hyphen_values = true, value_parser = window)]
    score: RangeInclusive<i32>,

    /// Take them from the games of a PGN file, or the positions of an EPD file
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Make openings of Chess960
    #[arg(long)]
    chess960: bool,

    /// The engine that scores them [default: our own engine]
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,

    /// The nodes of its search of each
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    nodes: u64,

    #[command(flatten)]
    engine_flags: EngineFlags,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: Args) -> Outcome {
    files::inputs(&args.from)?;
    let (seed, mut found) = (args.seed.resolve(), 0);
    let maker = BookMaker::start(BookConfig {
        judge: args.engine_flags.launch_or_own(args.engine.as_deref())?,
        from: args.from,
        plies: args.plies.into(),
        is_chess960: args.chess960,
        seed,
        window: args.score,
        limits: Limits { nodes: Some(args.nodes), ..Limits::default() },
        threads: args.threads.count(),
    });
    let maker = maker.map_err(failure)?;
    maker.warnings().iter().for_each(output::warn);
    output::note(format_args!("the openings come from --seed {seed}"));
    let bar = Progress::items(args.count.into(), "openings");
    for opening in maker.take(args.count as usize) {
        let (position, score) = opening.map_err(failure)?;
        // EPD's score is for the side to move.
        let score = if position.side_to_move() == Color::White { score } else { -score };
        output::line(format_args!("{} ce {score};", Epd::new(position)))?;
        bar.advance(1);
        found += 1;
    }
    if found < args.count {
        let (found, wanted) = (counted(found, "opening"), grouped(args.count));
        output::error(format_args!("found {found} of {wanted}; widen --score, or change --plies"));
    }
    Ok(if found == args.count { Verdict::Pass } else { Verdict::Fail })
}

fn window(text: &str) -> Result<RangeInclusive<i32>, &'static str> {
    let end = |text: &str| text.trim().parse::<i16>().ok().map(i32::from);
    let ends = text.split_once("..").and_then(|(low, high)| Some(end(low)?..=end(high)?));
    ends.filter(|ends| !ends.is_empty()).ok_or("write whole centipawns, the lower first: -40..40")
}
