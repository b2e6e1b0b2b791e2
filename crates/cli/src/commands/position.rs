//! `plyforge position`.

use std::fmt;
use std::path::PathBuf;

use anyhow::anyhow;
use plyforge_games::{LateMove, replay};
use plyforge_movegen::{Color, Move, Position, Square};
use plyforge_notation::{Language, San, SvgDiagram, Tint, chess960_number, san_line};
use plyforge_rules::{Claim, ClaimKind, Game, GameError, Reason, Winnability};
use serde_json::{Value, json};

use crate::exit::{Blame, Outcome, Verdict};
use crate::options::diagram::DiagramArgs;
use crate::options::language::LanguageArgs;
use crate::options::position::PositionArgs;
use crate::options::tablebase::{Lookup, TablebaseArgs};
use crate::report::files;
use crate::report::output::{self, bold};

const LABEL_WIDTH: usize = 16;
const TEXT_WIDTH: usize = 80 - LABEL_WIDTH;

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

    #[command(flatten)]
    tablebase: TablebaseArgs,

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

/// A game's last position, as JSON or as rows of text.
struct Status<'a> {
    game: &'a Game,
    fen: String,
    /// Whether White can mate, and whether Black can.
    mates: [Winnability; 2],
    lookup: Option<Lookup>,
    language: Language,
    shows_lines: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let svg = files::output("--svg", args.svg.as_deref(), files::SVG)?;
    let svg_is_the_report = files::one_is_printed([("--svg", &svg)], args.json)?;
    let language = args.to_lang.unwrap_or(args.language.lang);
    let line = args.position.resolve_in(args.language.lang)?;
    let describe = |LateMove { position, mv, outcome }| {
        let played = san_line(&position, &[mv], language);
        format!("--moves: {played} is played, but {}", GameError::Over(outcome))
    };
    let (mut game, late_move) = replay(line.start, &line.moves, args.play_on)
        .map_err(|late| anyhow!("{}; pass --play-on to allow that", describe(*late)))
        .bad_input()?;
    late_move.map(describe).into_iter().for_each(output::warn);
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
    let fen = args.fen_style.write(game.position());
    let lookup = args.tablebase.look_up(game.position())?;
    let status = Status { game: &game, fen, mates, lookup, language, shows_lines: args.lines };
    if args.json {
        output::json(&status.json())?;
    } else {
        output::report(format_args!("{}\n\n{status}", args.diagram.draw(&game, Color::White)))?;
    }
    Ok(Verdict::Pass)
}

impl Status<'_> {
    fn json(&self) -> Value {
        let (game, position, outcome) = (self.game, self.game.position(), self.game.outcome());
        let claim = |claim: Claim| {
            json!({
                "kind": Reason::from(claim.kind).name(),
                "move": claim.announced.map(|mv| position.uci(mv).to_string()),
                "san": claim.announced.map(|mv| self.san(position, mv)),
            })
        };
        let line = |mate: &Winnability| Some(self.line_json(*position, mate.line()?));
        let legal = self.legal_moves().into_iter().map(|mv| self.move_json(position, mv));
        let [white, black] = &self.mates;
        json!({
            "fen": self.fen,
            "chess960_number": self.start_number(),
            "played": self.line_json(*game.start(), game.moves()),
            "legal": Value::from_iter(legal),
            "check": position.is_check(),
            "result": outcome.map_or("*".to_owned(), |outcome| outcome.result.to_string()),
            "reason": outcome.map(|outcome| outcome.reason.name()),
            "occurrences": game.occurrences(),
            "claims": Value::from_iter(game.claims().into_iter().map(claim)),
            "can_mate": { "white": white.decided(), "black": black.decided() },
            "mating_lines": { "white": line(white), "black": line(black) },
            "tablebase": self.lookup.as_ref().map(Lookup::json),
        })
    }

    fn move_json(&self, position: &Position, mv: Move) -> Value {
        json!({ "uci": position.uci(mv).to_string(), "san": self.san(position, mv) })
    }

    fn line_json(&self, mut position: Position, moves: &[Move]) -> Value {
        let play = |&mv: &Move| {
            let next = position.after(mv);
            self.move_json(&std::mem::replace(&mut position, next), mv)
        };
        moves.iter().map(play).collect()
    }

    fn san(&self, position: &Position, mv: Move) -> String {
        San::new(position, mv).language(self.language).to_string()
    }

    fn legal_moves(&self) -> Vec<Move> {
        let mut moves = self.game.position().legal_moves().to_vec();
        moves.sort_by_cached_key(|&mv| self.san(self.game.position(), mv));
        moves
    }

    fn start_number(&self) -> Option<u16> {
        chess960_number(self.game.position()).filter(|_| self.game.position().is_chess960())
    }

    fn standing(&self) -> String {
        let (position, mover) = (self.game.position(), self.game.position().side_to_move());
        match self.game.outcome() {
            Some(outcome) => format!("{} ({outcome})", outcome.result),
            None if position.is_check() => format!("* ({mover} to move, in check)"),
            None => format!("* ({mover} to move)"),
        }
    }

    fn claim(&self, kind: ClaimKind) -> String {
        let claims = self.game.claims().into_iter().filter(|claim| claim.kind == kind);
        let announced = claims.map(|claim| Some(self.san(self.game.position(), claim.announced?)));
        let grounds = Reason::from(kind);
        match announced.collect::<Option<Vec<_>>>() {
            None => format!("a draw by {grounds}, as the board stands"),
            Some(moves) if moves.is_empty() => String::new(),
            Some(moves) => format!("a draw by {grounds}, by announcing {}", moves.join(", ")),
        }
    }

    fn can_mate(&self, mate: &Winnability) -> String {
        match (mate.decided(), mate.line()) {
            (None, _) => "undetermined".to_owned(),
            (_, None) => "no".to_owned(),
            (_, Some([])) => "yes: it is on the board".to_owned(),
            (_, Some(line)) if self.shows_lines => {
                format!("yes, with help: {}", san_line(self.game.position(), line, self.language))
            }
            (_, Some(_)) => "yes".to_owned(),
        }
    }
}

impl fmt::Display for Status<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = self.game;
        // Never wrapped, so that it can be copied.
        writeln!(f, "{:LABEL_WIDTH$}{}", bold("FEN"), self.fen)?;
        if let Some(number) = self.start_number() {
            row(f, "Chess960", &format!("start position {number}"))?;
        }
        row(f, "Played", &san_line(game.start(), game.moves(), self.language))?;
        row(f, "Result", &self.standing())?;
        if let Some(lookup) = &self.lookup {
            row(f, "Tablebase", &lookup.text(self.language))?;
        }
        if let times @ 2.. = game.occurrences() {
            row(f, "Repetition", &format!("the position has stood {times} times"))?;
        }
        for kind in [ClaimKind::Threefold, ClaimKind::FiftyMoves] {
            row(f, "May claim", &self.claim(kind))?;
        }
        for (color, mate) in Color::ALL.into_iter().zip(&self.mates) {
            row(f, &format!("{color} can mate"), &self.can_mate(mate))?;
        }
        let legal: Vec<_> =
            self.legal_moves().iter().map(|&mv| self.san(game.position(), mv)).collect();
        match legal.len() {
            0 => row(f, "Legal moves", "none"),
            count => row(f, "Legal moves", &format!("{count}: {}", legal.join(" "))),
        }
    }
}

/// A label and its text, wrapped at spaces. No text, no row.
fn row(f: &mut fmt::Formatter<'_>, mut label: &str, text: &str) -> fmt::Result {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < TEXT_WIDTH => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
        .iter()
        .try_for_each(|line| writeln!(f, "{:LABEL_WIDTH$}{line}", bold(std::mem::take(&mut label))))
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
