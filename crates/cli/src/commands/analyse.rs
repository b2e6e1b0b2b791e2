//! `plyforge analyse`.

mod json;
mod text;

use std::ops::ControlFlow;
use std::time::Duration;

use plyforge_analysis::Analyst;

pub(super) use self::json::JsonScore;
use self::text::Text;
pub(super) use self::text::score_text;
use crate::exit::{Outcome, Verdict};
use crate::interrupt;
use crate::options::engine::EngineFlags;
use crate::options::language::LanguageArgs;
use crate::options::limits::{LimitArgs, failure};
use crate::options::position::PositionArgs;
use crate::report::output;
use crate::report::progress::Progress;

/// Show an engine's best lines in a position, or prove a mate
///
/// With no limit, the search takes 3 seconds. Scores are for the side to move. Ctrl-C prints what
/// has been found so far.
#[derive(Debug, clap::Args)]
#[command(
    alias = "analyze",
    after_help = "\
Examples:
  plyforge analyse --moves e4 c5 --multipv 3
  plyforge analyse --engine stockfish --depth 20
  plyforge analyse --mate 2 --fen 'kbK5/pp6/1P6/8/8/8/8/R7 w'"
)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,

    #[command(flatten)]
    limits: LimitArgs,

    /// Give a line for each of the N best moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    multipv: Option<u32>,

    /// The engine's command [default: our own engine]
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,

    #[command(flatten)]
    engine_flags: EngineFlags,

    #[command(flatten)]
    language: LanguageArgs,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

const DEFAULT_TIME: Duration = Duration::from_secs(3);

pub(crate) fn run(args: Args) -> Outcome {
    let game = args.position.resolve_in(args.language.lang)?;
    let launch = args.engine_flags.launch_or_own(args.engine.as_deref())?;
    let mut analyst = Analyst::start(&launch).map_err(failure)?;
    if let Some(lines) = args.multipv.filter(|&lines| lines > 1) {
        analyst.set_lines(lines).map_err(failure)?;
    }
    let limits = args.limits.resolve(&analyst, DEFAULT_TIME);
    let proof_of = limits.mate.filter(|_| analyst.proves_mates());
    let mut text = Text::new(game.end, args.language.lang, proof_of);

    let spinner = proof_of.map(|_| Progress::spinner("proving"));
    let mut printed = Ok(());
    let analysis = analyst.analyse(&game.start, &game.moves, &limits, |analysis, line| {
        if !args.json && proof_of.is_none() {
            printed = output::print(text.live(analysis, line));
        }
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    drop(spinner);
    printed?;
    let analysis = analysis.map_err(failure)?;

    if args.json {
        output::json(&json::Document::new(&analyst.name(), &analysis, args.language.lang))?;
    } else {
        output::report(text.conclusion(&analysis))?;
    }
    if analysis.is_interrupted {
        return Err(interrupt::failure());
    }
    analyst.quit();
    Ok(Verdict::Pass)
}
