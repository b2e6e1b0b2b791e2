//! `plyforge analyse`.

use std::ops::ControlFlow;
use std::time::Duration;

use console::{Term, truncate_str};
use plyforge_analysis::{Analysis, Analyst, Line};
use plyforge_movegen::{Move, Position};
use plyforge_notation::{Language, San, san_line};
use plyforge_uci::Root;
use plyforge_uci::protocol::Score;
use serde_json::{Value, json};

use crate::exit::{Outcome, Verdict};
use crate::interrupt;
use crate::options::engine::{EngineFlags, failure};
use crate::options::language::LanguageArgs;
use crate::options::limits::LimitArgs;
use crate::options::position::PositionArgs;
use crate::options::tablebase::{Lookup, TablebaseArgs};
use crate::report::output::{self, bold, dim};
use crate::report::progress::Progress;
use crate::report::table::{Left, Right, Table, counted, elapsed, grouped, rate};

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

    #[command(flatten)]
    tablebase: TablebaseArgs,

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
    let lookup = args.tablebase.look_up(&game.end)?;
    let launch = args.engine_flags.launch_or_own(args.engine.as_deref())?;
    let mut analyst = Analyst::start(&launch).map_err(failure)?;
    if let Some(lines) = args.multipv.filter(|&lines| lines > 1) {
        analyst.set_lines(lines).map_err(failure)?;
    }
    if let Some(folders) = &args.tablebase.tb
        && !analyst.use_tablebase(folders).map_err(failure)?
    {
        output::note(format_args!("{} has no option SyzygyPath", analyst.name()));
    }
    let limits = args.limits.resolve(&analyst, DEFAULT_TIME);
    let proof_of = limits.mate.filter(|_| analyst.proves(&limits));
    let mut text =
        Text { root: game.end, language: args.language.lang, proof_of, has_heading: false };

    let spinner = proof_of.map(|_| Progress::spinner("proving"));
    let mut printed = Ok(());
    let analysis =
        analyst.analyse(&Root::after(game.start, &game.moves), &limits, |analysis, line| {
            if !args.json && proof_of.is_none() {
                printed = output::print(text.live(analysis, line));
            }
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    drop(spinner);
    printed?;
    let analysis = analysis.map_err(failure)?;

    if args.json {
        let mut document = document(&analyst.name(), &analysis, args.language.lang);
        document["tablebase"] = lookup.as_ref().map(Lookup::json).into();
        output::json(&document)?;
    } else {
        let known = lookup.map(|lookup| format!("Tablebase: {}\n", lookup.text(text.language)));
        output::report(text.conclusion(&analysis) + &known.unwrap_or_default())?;
    }
    if analysis.is_interrupted {
        return Err(interrupt::failure());
    }
    Ok(Verdict::Pass)
}

fn document(engine: &str, analysis: &Analysis, language: Language) -> Value {
    let root = &analysis.position;
    let uci = |moves: &[Move]| Value::from_iter(moves.iter().map(|&mv| root.uci(mv).to_string()));
    let lines = analysis.lines.iter().map(|line| {
        let fields = json!({
            "lower_bound": line.is_lower_bound,
            "depth": line.depth,
            "pv": uci(&line.moves),
            "san": san_line(root, &line.moves, language),
        });
        with_score(fields, Some(line))
    });
    json!({
        "engine": engine,
        "fen": root.to_string(),
        "best_move": analysis.best_move.map(|mv| root.uci(mv).to_string()),
        "lines": Value::from_iter(lines),
        "nodes": analysis.nodes,
        "seconds": analysis.elapsed.as_secs_f64(),
        "mate_proved": analysis.is_mate_proved,
        "no_mate_within": analysis.no_mate_within,
        "keys": uci(&analysis.keys()),
    })
}

/// Adds the line's score to an object, as `cp` or as `mate`.
pub(super) fn with_score(mut object: Value, line: Option<&Line>) -> Value {
    match line.map(|line| line.score) {
        Some(Score::Centipawns(centipawns)) => object["cp"] = centipawns.into(),
        Some(Score::Mate(moves)) => object["mate"] = moves.into(),
        None => {}
    }
    object
}

/// An analysis for people.
struct Text {
    root: Position,
    language: Language,
    /// The number of moves that a proof was asked for.
    proof_of: Option<u32>,
    has_heading: bool,
}

impl Text {
    /// A row for a line that has just come, after the headings if it is the first.
    fn live(&mut self, analysis: &Analysis, line: &Line) -> String {
        let (score, moves) = (line_score(line), self.san(line));
        let row = if line.rank == 1 {
            let (nodes, time) = (grouped(analysis.nodes), elapsed(analysis.elapsed));
            row([&line.depth.to_string(), &nodes, &time, &score, &moves])
        } else {
            dim(row(["", "", "", &score, &moves])).to_string()
        };
        if std::mem::replace(&mut self.has_heading, true) {
            return format!("{row}\n");
        }
        format!("{}\n{row}\n", bold(self::row(["depth", "nodes", "time", "score", "line"])))
    }

    fn conclusion(&self, analysis: &Analysis) -> String {
        let mover = self.root.side_to_move();
        if self.root.is_checkmate() {
            return format!("{mover} is checkmated.\n");
        }
        if self.root.is_stalemate() {
            return format!("{mover} is stalemated.\n");
        }
        let mut lines = Table::new([("", Right), ("", Left)]);
        analysis.lines.iter().for_each(|line| lines.row([line_score(line), self.san(line)]));
        let verdict = match self.proof_of {
            Some(moves) => proof_verdict(analysis, moves),
            None => self.search_verdict(analysis),
        };
        let gap = if self.has_heading { "\n" } else { "" };
        format!("{gap}{verdict}\n{lines}")
    }

    fn search_verdict(&self, analysis: &Analysis) -> String {
        let Some(best) = analysis.best_move else { return "No move yet.".into() };
        format!(
            "Best move for {}: {} ({} in {}, {})",
            self.root.side_to_move(),
            bold(San::new(&self.root, best).language(self.language)),
            counted(analysis.nodes, "node"),
            elapsed(analysis.elapsed),
            rate(analysis.nodes, analysis.elapsed)
        )
    }

    fn san(&self, line: &Line) -> String {
        san_line(&self.root, &line.moves, self.language)
    }
}

fn proof_verdict(analysis: &Analysis, asked: u32) -> String {
    let mover = analysis.position.side_to_move();
    match (analysis.mate().filter(|_| analysis.is_mate_proved), analysis.no_mate_within) {
        (Some(moves @ 1..), _) => {
            let keys = counted(analysis.keys().len(), "key move");
            format!("Proved: {mover} mates in {moves}, and no sooner, with {keys}.")
        }
        (Some(moves), _) => {
            format!(
                "Proved: {mover} is mated in {}, against the best defence.",
                moves.unsigned_abs()
            )
        }
        (None, cleared) if cleared >= asked => {
            format!("Proved: there is no mate in {asked} or fewer.")
        }
        (None, 0) => "Stopped before anything was proved.".into(),
        (None, cleared) => {
            format!("Stopped, having proved only that there is no mate in {cleared} or fewer.")
        }
    }
}

/// Cut to the terminal's width, so that the columns can be read as they scroll.
fn row([depth, nodes, time, score, moves]: [&str; 5]) -> String {
    let row = format!("{depth:>5} {nodes:>13} {time:>8} {score:>7}  {moves}");
    match Term::stdout().size_checked() {
        Some((_, columns)) => truncate_str(&row, columns.into(), "…").into_owned(),
        None => row,
    }
}

fn line_score(line: &Line) -> String {
    format!("{}{}", if line.is_lower_bound { "≥" } else { "" }, score_text(line.score))
}

/// `+0.25` in pawns, or `#3` and `#-3` for mates.
pub(super) fn score_text(score: Score) -> String {
    match score {
        Score::Centipawns(0) => "0.00".into(),
        Score::Centipawns(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
        Score::Mate(moves) => format!("#{moves}"),
    }
}
