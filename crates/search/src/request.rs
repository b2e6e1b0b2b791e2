use std::time::Duration;

use plyforge_movegen::{Move, Position};

use crate::Depth;

/// What to search, and for how long.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    pub(crate) position: Position,
    /// The keys of the positions before it that could still come again, oldest first.
    pub(crate) earlier_keys: Vec<u64>,
    /// When to stop. With no limit, only its [`Control`](crate::Control) or [`Depth::MAX`] does.
    pub limits: Limits,
    /// How many of the best moves to find a line for.
    pub lines: usize,
    /// The moves to choose from. If none of them is legal, every legal move is considered.
    pub moves: Vec<Move>,
    /// Whether to gather [`Statistics`](crate::Statistics). They cost nothing otherwise.
    pub statistics: bool,
}

/// A search ends at the first limit that it meets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration. The first is always searched.
    pub depth: Option<Depth>,
    /// The number of moves made, on all threads. The first iteration may exceed a tiny limit.
    pub nodes: Option<u64>,
    /// Stop on finding a mate, for either side, in at most this many moves.
    pub mate: Option<u32>,
    /// The time for this move.
    pub time: Option<Duration>,
    /// The mover's clock, of which the search takes what it sees fit.
    pub clock: Option<Clock>,
    /// The time that each move loses outside the search.
    pub overhead: Duration,
}

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// What is left on it.
    pub remaining: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// The moves to make before more time is added, if any ever is.
    pub moves_to_go: Option<u32>,
}

impl Request {
    /// The best move in a position that has no past, with no limit.
    pub fn new(position: Position) -> Self {
        Self {
            position,
            earlier_keys: Vec::new(),
            limits: Limits::default(),
            lines: 1,
            moves: Vec::new(),
            statistics: false,
        }
    }

    /// The position to search.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Makes a legal move, and remembers the position that it leaves, which may be repeated.
    pub fn play(&mut self, mv: Move) {
        self.earlier_keys.push(self.position.key());
        self.position = self.position.after(mv);
        if self.position.halfmove_clock() == 0 {
            self.earlier_keys.clear();
        }
    }

    pub(crate) fn root_moves(&self) -> Vec<Move> {
        let mut moves = self.position.legal_moves().to_vec();
        if moves.iter().any(|mv| self.moves.contains(mv)) {
            moves.retain(|mv| self.moves.contains(mv));
        }
        moves
    }
}
