//! `plyforge position`.

mod status;
mod text;

use std::path::PathBuf;

use anyhow::anyhow;
use plyforge_movegen::{Color, Position, Square};
use plyforge_notation::{Language, SvgDiagram, Tint, san_line};
use plyforge_rules::{Game, GameError, Reason};

use self::status::Status;
use self::text::Text;
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::diagram::DiagramArgs;
use crate::options::language::LanguageArgs;
use crate::options::position::{Line, PositionArgs};
use crate::report::files::{self, OutputFile};
use crate::report::output;

/// Show a position: its board, FEN, legal moves and standing under the Laws
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge position --moves e4 e5 Nf3 --svg board.svg --arrow b8c6
  plyforge position --fen '8/4k3/8/p2p2p1/P2P2P1/8/4K3/8 w'
  plyforge position --fen '4k1n1/8/8/8/8/8/8/3QK3 w' --flag white")]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,

    /// This side's flag falls
    #[arg(long, value_name = "COLOR", value_parser = color, conflicts_with = "resign")]
    flag: Option<Color>,

    /// This side resigns
    #[arg(long, value_name = "COLOR", value_parser = color)]
    resign: Option<Color>,

    /// Allow moves after a fivefold repetition or 75 moves, and judge the last position
    #[arg(long)]
    play_on: bool,

    /// Print a mating line for each side that can mate, as --json always does
    #[arg(long)]
    lines: bool,

    #[command(flatten)]
    language: LanguageArgs,

    /// Write moves with another language's letters [default: as --lang]
    #[arg(long, value_name = "LANGUAGE")]
    to_lang: Option<Language>,

    /// How to write the FEN
    #[arg(long, value_name = "STYLE", default_value = "x-fen", ignore_case = true)]
    fen_style: FenStyle,

    #[command(flatten)]
    diagram: DiagramArgs,

    /// Draw the board in this file; `-` prints it in place of the report
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Add an arrow such as g1f3, or a ring such as e4, to the drawing; may be repeated
    #[arg(long, value_name = "SQUARES", value_parser = arrow, requires = "svg")]
    arrow: Vec<(Square, Square)>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum FenStyle {
    /// Castling rights as wings where that is clear, and an en passant square only if the capture is legal
    XFen,
    /// Castling rights as the rooks' files
    Shredder,
    /// An en passant square after every double step
    #[value(name = "1994")]
    Original,
}

pub(crate) fn run(args: Args) -> Outcome {
    let svg = OutputFile::optional(args.svg.as_deref())?;
    let svg_is_the_report = files::one_is_printed([("--svg", &svg)], args.json)?;
    let language = args.to_lang.unwrap_or(args.language.lang);
    let mut game = replay(&args.position.resolve_in(args.language.lang)?, args.play_on, language)?;
    if let Some(file) = svg {
        file.write(drawing(&game, &args))?;
    }
    if svg_is_the_report {
        return Ok(Verdict::Pass);
    }

    let mates = game.examine();
    let ending = args.flag.map(|color| game.flag(color));
    if let Some(Err(error)) = ending.or_else(|| args.resign.map(|color| game.resign(color))) {
        output::note(format_args!("{error}, so a flag fall or a resignation changes nothing"));
    }
    let status = Status::new(&game, args.fen_style.write(game.position()), &mates, language);
    if args.json {
        output::json(&status)?;
    } else {
        let text = Text { status: &status, shows_lines: args.lines };
        output::report(format_args!("{}\n\n{text}", args.diagram.draw(&game, Color::White)))?;
    }
    Ok(Verdict::Pass)
}

/// Moves in a dead position are let through, as no move can change its result.
fn replay(line: &Line, play_on: bool, language: Language) -> Result<Game, Failure> {
    let mut game = Game::new(line.start);
    let mut is_let_through = play_on;
    for &mv in &line.moves {
        if let Some(outcome) = game.outcome().filter(|_| !is_let_through) {
            let played = san_line(game.position(), &[mv], language);
            let message = format!("--moves: {played} is played, but {}", GameError::Over(outcome));
            if outcome.reason != Reason::DeadPosition {
                return Err(anyhow!("{message}; pass --play-on to allow that")).bad_input();
            }
            output::warn(message);
            is_let_through = true;
        }
        game.play_on(mv).bad_input()?;
    }
    Ok(game)
}

fn drawing(game: &Game, args: &Args) -> SvgDiagram {
    let position = game.position();
    let mut diagram = SvgDiagram::new(position).viewpoint(args.diagram.viewpoint(Color::White));
    if position.is_check() {
        diagram = diagram.mark(position.king(position.side_to_move()), Tint::Red);
    }
    if let Some(&last) = game.moves().last() {
        diagram = diagram.move_arrow(last, Tint::Yellow);
    }
    args.arrow.iter().fold(diagram, |diagram, &(from, to)| diagram.arrow(from, to, Tint::Green))
}

impl FenStyle {
    fn write(self, position: &Position) -> String {
        let fen = position.fen().every_double_step(self == Self::Original);
        if self == Self::Shredder { fen.file_letters(true) } else { fen }.to_string()
    }
}

fn color(text: &str) -> Result<Color, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "white" | "w" => Ok(Color::White),
        "black" | "b" => Ok(Color::Black),
        _ => Err("write white or black"),
    }
}

fn arrow(text: &str) -> Result<(Square, Square), &'static str> {
    let text = text.to_ascii_lowercase().replace('-', "");
    let (from, to) = text.split_at_checked(2).unwrap_or_default();
    let to = if to.is_empty() { from } else { to };
    from.parse().ok().zip(to.parse().ok()).ok_or("write two squares, as in g1f3, or one")
}
