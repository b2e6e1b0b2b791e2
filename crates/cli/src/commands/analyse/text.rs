//! An analysis for people.

use console::{Term, truncate_str};
use plyforge_analysis::{Analysis, Line};
use plyforge_movegen::Position;
use plyforge_notation::{Language, San, san_line};
use plyforge_uci::protocol::Score;

use crate::report::output::{bold, dim};
use crate::report::table::{Left, Right, Table, counted, elapsed, grouped, rate};

pub(super) struct Text {
    root: Position,
    language: Language,
    /// The number of moves that a proof was asked for.
    proof_of: Option<u32>,
    has_heading: bool,
}

impl Text {
    pub(super) fn new(root: Position, language: Language, proof_of: Option<u32>) -> Self {
        Self { root, language, proof_of, has_heading: false }
    }

    /// A row for a line that has just come, after the headings if it is the first.
    pub(super) fn live(&mut self, analysis: &Analysis, line: &Line) -> String {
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

    pub(super) fn conclusion(&self, analysis: &Analysis) -> String {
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
pub(in crate::commands) fn score_text(score: Score) -> String {
    match score {
        Score::Centipawns(0) => "0.00".into(),
        Score::Centipawns(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
        Score::Mate(moves) => format!("#{moves}"),
    }
}
