//! The steps of the search at one position.

use plyforge_movegen::{Move, Position};

use super::Worker;
use super::moves::Best;
use crate::depth::MAX_PLY;
use crate::params::*;
use crate::picker::is_noisy;
use crate::score::Window;
use crate::statistics::Recorder;
use crate::table::Entry;
use crate::watch::Stopped;
use crate::{Depth, Score};

/// What is expected of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// An exact score: it may be on the best line. Only these have a window wider than one.
    Principal,
    /// That a move reaches beta.
    Cut,
    /// That no move beats alpha.
    All,
}

impl Kind {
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
    pub(super) kind: Kind,
    pub(super) is_root: bool,
    pub(super) entry: Option<Entry>,
    /// The move to try first. It is legal.
    pub(super) table_move: Option<Move>,
    /// A move to leave out, when asking how good the others are.
    pub(super) excluded: Option<Move>,
    pub(super) was_principal: bool,
    pub(super) raw_evaluation: Score,
    /// The corrected evaluation, unless the side to move is in check.
    pub(super) evaluation: Option<Score>,
    /// Whether that is higher than at the mover's last turn.
    pub(super) improving: bool,
}

impl<R: Recorder> Worker<'_, R> {
    /// The score of `position`, which is the end of the path: exact if it is inside `window`, and
    /// otherwise a bound.
    pub(super) fn search(
        &mut self,
        position: &Position,
        mut window: Window,
        depth: Depth,
        kind: Kind,
    ) -> Result<Score, Stopped> {
        // Step 1. At the horizon, play out the captures.
        if depth <= Depth::ZERO {
            return self.quiesce(position, window, kind);
        }

        // Step 2. Stop at a draw, or where no mate could be quicker than one already found.
        if let Some(score) = self.enter(position, &mut window, kind) {
            return Ok(score);
        }

        // Step 3. Take the table's word, if it has searched this position deeply enough.
        let entry = self.probe(position);
        if let Some(score) = table_cutoff(position, entry, window, depth, kind) {
            return Ok(score);
        }

        // Step 4. Evaluate the position as it stands, and judge the last move by that.
        let mut node = self.appraise(position, window, depth, kind, entry);
        self.learn_from_evaluation(&node);
        node.depth = self.depth_in_hindsight(&node);

        // Step 5. Give up early on a position that is too good for the opponent to allow.
        if let Some(score) = self.prune(&node)? {
            return Ok(score);
        }

        // Step 6. A position with no known best move has not mattered so far: spend less on it.
        if node.table_move.is_none() && kind != Kind::All && node.depth >= UNKNOWN_NODE_DEPTH {
            node.depth = node.depth - 1;
        }

        // Step 7. Search the moves.
        let Some(best) = self.search_moves(&node)? else {
            return Ok(if position.is_check() {
                Score::mated_at(self.path.ply())
            } else {
                Score::DRAW
            });
        };

        // Step 8. Remember the result. The root's may be for only some of its moves.
        if !node.is_root {
            self.remember(&node, best);
            self.learn_from_surprise(&node, best.score);
        }
        Ok(best.score)
    }

    /// Starts a node, and returns its score if that takes no search. It may narrow the window.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        position: &Position,
        window: &mut Window,
        kind: Kind,
    ) -> Option<Score> {
        let ply = self.path.ply();
        if kind == Kind::Principal {
            self.variations[ply].clear();
            self.furthest_ply = self.furthest_ply.max(ply);
        }
        if ply == 0 {
            return None;
        }
        if self.path.is_draw(position) {
            return Some(Score::DRAW);
        }
        if ply >= MAX_PLY {
            return Some(self.raw_evaluation(position, None));
        }
        window.alpha = window.alpha.max(Score::mated_at(ply));
        window.beta = window.beta.min(Score::mating_at(ply + 1));
        (window.alpha >= window.beta).then_some(window.alpha)
    }

    #[inline(always)]
    fn appraise<'p>(
        &mut self,
        position: &'p Position,
        window: Window,
        depth: Depth,
        kind: Kind,
        entry: Option<Entry>,
    ) -> Node<'p> {
        self.prefetch_after(position, entry.and_then(|entry| entry.mv));
        let raw_evaluation = self.raw_evaluation(position, entry);
        if entry.is_none() {
            self.table.put(position.key(), 0, Entry::of_evaluation(raw_evaluation));
        }
        let evaluation = (!position.is_check()).then(|| self.corrected(position, raw_evaluation));
        let earlier = self.path.back(2).evaluation.or(self.path.back(4).evaluation);
        self.path.ahead(0).evaluation = evaluation;
        self.path.ahead(1).killer = None;
        self.path.ahead(2).cutoffs = 0;

        let is_root = self.path.ply() == 0;
        let last_best = self.root.current().filter(|_| is_root).map(|line| line.moves[0]);
        let stored_move = || entry?.mv.filter(|&mv| position.is_legal(mv));
        Node {
            position,
            window,
            depth,
            kind,
            is_root,
            entry,
            table_move: last_best.or_else(stored_move),
            excluded: None,
            was_principal: kind == Kind::Principal
                || entry.is_some_and(|entry| entry.was_principal),
            raw_evaluation,
            evaluation,
            improving: evaluation > earlier,
        }
    }

    /// Stores the result in the table, and corrects the evaluation by it.
    #[inline(always)]
    fn remember(&mut self, node: &Node<'_>, Best { score, mv }: Best) {
        let Node { position, depth, was_principal, .. } = *node;
        let bound = node.window.bound(score);
        let entry =
            Entry { mv, score, bound, depth, evaluation: node.raw_evaluation, was_principal };
        self.table.put(position.key(), self.path.ply(), entry);

        // The evaluation is not to blame for missing a capture.
        let is_quiet = mv.is_none_or(|mv| !is_noisy(position, mv));
        if let Some(evaluation) = node.evaluation
            && is_quiet
            && bound.decides(score, evaluation)
        {
            self.memory.corrections.learn(position, self.path.recent(), score - evaluation, depth);
        }
    }
}

/// The stored score, if it answers the question. Principal nodes are always searched, so that the
/// best line is whole and sees repetitions.
#[inline(always)]
pub(super) fn table_cutoff(
    position: &Position,
    entry: Option<Entry>,
    window: Window,
    depth: Depth,
    kind: Kind,
) -> Option<Score> {
    let entry = entry?;
    let answers = kind != Kind::Principal
        && entry.depth >= depth
        && entry.bound.decides(entry.score, window.beta)
        && position.halfmove_clock() < TABLE_TRUSTED_BELOW_CLOCK;
    answers.then_some(entry.score)
}

/// The evaluation or, where the table shows it to be wrong, the table's score.
#[inline(always)]
pub(super) fn best_guess(evaluation: Score, entry: Option<Entry>) -> Score {
    let knows_better =
        |entry: &Entry| !entry.score.is_mate() && entry.bound.decides(entry.score, evaluation);
    entry.filter(knows_better).map_or(evaluation, |entry| entry.score)
}
