//! A game's main line, and what is made of that alone.

use std::io::Write;

use plyforge_movegen::{Move, Position};
use plyforge_notation::pgn::{self, Visitor};
use plyforge_rules::{Discrepancy, GameResult, Termination, audit};

/// Which positions of a main line to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Positions {
    /// The one after its last move.
    Last,
    /// The start, and the one after each move.
    All,
}

/// Gathers a game's main line.
#[derive(Clone, Debug, Default)]
pub(crate) struct MainLine {
    pub(crate) start: Position,
    /// `None` is a null move.
    moves: Vec<Option<Move>>,
    termination: Termination,
    depth: usize,
}

impl MainLine {
    /// The position before each move.
    pub(crate) fn positions_played_in(&self) -> impl Iterator<Item = Position> {
        self.moves.iter().scan(self.start, |position, mv| {
            let next = mv.map_or_else(|| position.after_pass(), |mv| Some(position.after(mv)))?;
            Some(std::mem::replace(position, next))
        })
    }

    /// How the line and its result contradict the Laws.
    pub(crate) fn audit(&self, result: pgn::GameResult) -> Vec<Discrepancy> {
        let recorded = match result {
            pgn::GameResult::WhiteWins => Some(GameResult::WhiteWins),
            pgn::GameResult::BlackWins => Some(GameResult::BlackWins),
            pgn::GameResult::Draw => Some(GameResult::Draw),
            pgn::GameResult::Unknown => None,
        };
        // A line with a null move is analysis, of which the Laws say nothing.
        let moves: Option<Vec<_>> = self.moves.iter().copied().collect();
        moves.map_or(Vec::new(), |moves| audit(&self.start, &moves, recorded, self.termination))
    }

    /// Adds a line of UCI moves to `text`, perhaps as a whole `position` command.
    pub(crate) fn write_uci(&self, with_start: bool, text: &mut Vec<u8>) {
        let (start, mut gap) = (self.start, "");
        if with_start {
            let is_usual = start == Position::START;
            let place = if is_usual { "startpos".to_owned() } else { format!("fen {start}") };
            let _ = write!(text, "position {place}");
            gap = " moves ";
        }
        for mv in &self.moves {
            let _ = match *mv {
                Some(mv) => write!(text, "{gap}{}", start.uci(mv)),
                None => write!(text, "{gap}0000"),
            };
            gap = " ";
        }
        text.push(b'\n');
    }
}

impl Visitor for MainLine {
    fn begin(&mut self) {
        self.moves.clear();
        (self.termination, self.depth) = Default::default();
    }

    fn tag(&mut self, name: &str, value: &str) {
        if name.eq_ignore_ascii_case("Termination") {
            self.termination = Termination::from_description(value);
        }
    }

    fn start(&mut self, position: &Position) {
        self.start = *position;
    }

    fn play(&mut self, _: &Position, mv: Option<Move>) {
        if self.depth == 0 {
            self.moves.push(mv);
        }
    }

    fn enter_variation(&mut self, _: &Position) {
        self.depth += 1;
    }

    fn leave_variation(&mut self) {
        self.depth -= 1;
    }
}
