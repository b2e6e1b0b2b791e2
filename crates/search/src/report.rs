use std::time::Duration;

use plyforge_movegen::{Move, Position};

use crate::{Depth, Score, Statistics};

/// What a search has found, so far or in the end.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The best lines, best first. A mated or stalemated root has one, with no moves.
    pub lines: Vec<Line>,
    /// The number of moves made, on all threads. Null moves are not counted.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// The thousandths of the table that this search has used.
    pub table_use: u32,
    /// The main thread's statistics, at the end of a search that asked for them.
    pub statistics: Option<Statistics>,
}

/// A move at the root, its score, and the play that is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Legal moves from the root.
    pub moves: Vec<Move>,
    /// For the side to move at the root.
    pub score: Score,
    /// Whether the search was stopped knowing only that the score is at least this.
    pub is_lower_bound: bool,
    /// The iteration that found it, or zero if the search was stopped before the first move.
    pub depth: Depth,
    /// The furthest ply that the iteration reached.
    pub furthest_ply: usize,
}

impl Report {
    /// The move to play, if there is one.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The reply that is expected to it.
    pub fn expected_reply(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    /// The report for a position with no legal move.
    pub(crate) fn game_over(position: &Position) -> Self {
        let score = if position.is_check() { Score::mated_at(0) } else { Score::DRAW };
        Self { lines: vec![Line::new(Vec::new(), score, Depth::ZERO)], ..Self::default() }
    }
}

impl Line {
    pub(crate) fn new(moves: Vec<Move>, score: Score, depth: Depth) -> Self {
        Self { furthest_ply: moves.len(), moves, score, is_lower_bound: false, depth }
    }
}
