//! What a search is asked, how it is steered, and what it answers.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use plyforge_movegen::{Move, Position};
use plyforge_tablebase::Tablebase;

use crate::{Depth, Score, Statistics};

/// What to search, and for how long.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    pub(crate) position: Position,
    /// The keys of the positions before it that could still come again, oldest first.
    pub(crate) earlier_keys: Vec<u64>,
    /// The tables to probe below the root.
    pub(crate) tablebase: Option<Arc<Tablebase>>,
    /// What tables say of the root.
    pub(crate) root_score: Option<Score>,
    /// When to stop. With no limit, only its [`Control`] or [`Depth::MAX`] does.
    pub limits: Limits,
    /// How many of the best moves to find a line for.
    pub lines: usize,
    /// The moves to choose from. If none of them is legal, every legal move is considered.
    pub moves: Vec<Move>,
    /// Whether to gather [`Statistics`]. They cost nothing otherwise.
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
            tablebase: None,
            root_score: None,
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

/// Steers one search from another thread.
///
/// ```
/// let control = plyforge_search::Control::pondering();
/// control.ponder_hit();
/// assert!(!control.is_pondering() && !control.is_stopped());
/// ```
#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
    pondering: AtomicBool,
}

impl Control {
    /// For a search whose clock is running.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a search on the opponent's time: no time limit holds until [`Self::ponder_hit`].
    pub fn pondering() -> Self {
        Self { pondering: true.into(), ..Self::default() }
    }

    /// Ends the search within a few hundred nodes.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Starts the clock: the opponent has made the move that was pondered on.
    pub fn ponder_hit(&self) {
        self.pondering.store(false, Relaxed);
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Whether the clock has yet to start.
    pub fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }
}

/// What a search has found, so far or in the end.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SearchResult {
    /// The best lines, best first. A mated or stalemated root has one, with no moves.
    pub lines: Vec<Line>,
    /// The number of moves made, on all threads. Null moves are not counted.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// The thousandths of the table that this search has used.
    pub hashfull: u32,
    /// How many positions the main thread has found in a tablebase.
    pub tb_hits: u64,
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
    pub seldepth: usize,
}

impl SearchResult {
    /// The move to play, if there is one.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The reply that is expected to it.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    /// The result for a position with no legal move.
    pub(crate) fn game_over(position: &Position) -> Self {
        let score = if position.is_check() { Score::mated_at(0) } else { Score::DRAW };
        Self { lines: vec![Line::new(Vec::new(), score, Depth::ZERO)], ..Self::default() }
    }
}

impl Line {
    pub(crate) fn new(moves: Vec<Move>, score: Score, depth: Depth) -> Self {
        Self { seldepth: moves.len(), moves, score, is_lower_bound: false, depth }
    }
}
