//! What the steps of the search know of a node, and of the move at hand.

use plyforge_movegen::{Move, Position};

use crate::params::{MOST_CORRECTION_COUNTED, TT_TRUSTED_BELOW_CLOCK};
use crate::score::Window;
use crate::tt::TtEntry;
use crate::{Depth, Score};

/// What is expected of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeType {
    /// A PV node: an exact score. Only these have a window wider than one.
    Pv,
    /// A cut node: that a move reaches beta.
    Cut,
    /// An all node: that no move beats alpha.
    All,
}

impl NodeType {
    /// What is expected after a move that is searched with the narrowest window.
    pub(super) fn reply(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

/// A position, what is asked about it, and what is known before any move is searched.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) position: &'a Position,
    pub(super) window: Window,
    pub(super) depth: Depth,
    pub(super) kind: NodeType,
    pub(super) is_root: bool,
    pub(super) entry: Option<TtEntry>,
    /// The move to try first. It is legal.
    pub(super) tt_move: Option<Move>,
    /// A move to leave out, when asking how good the others are.
    pub(super) excluded: Option<Move>,
    /// Whether it is a PV node, or the TT says that it has been one.
    pub(super) tt_pv: bool,
    pub(super) raw_evaluation: Score,
    /// The corrected evaluation, unless the side to move is in check.
    pub(super) evaluation: Option<Score>,
    /// Whether that is higher than at the mover's last turn.
    pub(super) improving: bool,
}

impl Node<'_> {
    /// By how many centipawns the evaluation had to be corrected, either way.
    #[inline(always)]
    pub(super) fn correction(&self) -> i32 {
        let correction = self.evaluation.map_or(0, |it| (it - self.raw_evaluation).0.abs());
        correction.min(MOST_CORRECTION_COUNTED)
    }
}

/// The best score so far, and its move if that beat alpha.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub(super) score: Score,
    pub(super) mv: Option<Move>,
}

/// A move whose turn has come.
pub(super) struct Choice {
    pub(super) mv: Move,
    /// Its place in the order, from one.
    pub(super) number: usize,
    pub(super) is_noisy: bool,
    pub(super) is_direct_check: bool,
    /// Whether it is known, without working out the exchange, to lose no material.
    pub(super) is_safe: bool,
    pub(super) is_killer: bool,
    pub(super) history: i32,
}

/// The stored score, if it answers the question. PV nodes are always searched, so that the
/// best line is whole and sees repetitions.
#[inline(always)]
pub(super) fn tt_cutoff(
    position: &Position,
    entry: Option<TtEntry>,
    window: Window,
    depth: Depth,
    kind: NodeType,
) -> Option<Score> {
    let entry = entry?;
    let answers = kind != NodeType::Pv
        && entry.depth >= depth
        && entry.bound.decides(entry.score, window.beta)
        && position.halfmove_clock() < TT_TRUSTED_BELOW_CLOCK;
    answers.then_some(entry.score)
}

/// The evaluation or, where the table shows it to be wrong, the TT score.
#[inline(always)]
pub(super) fn best_guess(evaluation: Score, entry: Option<TtEntry>) -> Score {
    let knows_better =
        |entry: &TtEntry| !entry.score.is_mate() && entry.bound.decides(entry.score, evaluation);
    entry.filter(knows_better).map_or(evaluation, |entry| entry.score)
}
