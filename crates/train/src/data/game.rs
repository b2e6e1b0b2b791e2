//! One game of self-play.

use plyforge_movegen::{Move, Position};

/// A game from the standard start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Game {
    /// The first moves, which were chosen at random.
    pub(crate) opening: Vec<Move>,
    pub(crate) turns: Vec<Turn>,
    pub(crate) outcome: Outcome,
}

/// A move that a search chose, and that search's score for White.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub(crate) mv: Move,
    pub(crate) centipawns: i16,
}

/// The number is White's half points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    BlackWins = 0,
    Draw = 1,
    WhiteWins = 2,
}

impl Game {
    /// The position before each turn.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        let first = self.opening.iter().fold(Position::START, |position, &mv| position.after(mv));
        self.turns.iter().scan(first, |position, turn| {
            Some(std::mem::replace(position, position.after(turn.mv)))
        })
    }
}

impl Outcome {
    /// White's share of the point.
    pub(crate) fn share(self) -> f32 {
        f32::from(self as u8) / 2.0
    }
}
