//! Guesses that spare a search: of a whole node, or of one move.

use plyforge_movegen::PieceKind::{King, Pawn};
use plyforge_movegen::Position;

use super::Worker;
use super::node::{Choice, Node, NodeType, best_guess};
use crate::params::*;
use crate::picker::{MovePicker, is_noisy};
use crate::score::{Bound, Window};
use crate::statistics::Recorder;
use crate::time::Stopped;
use crate::tt::TtEntry;
use crate::{Depth, Score, see};

impl<R: Recorder> Worker<'_, R> {
    /// A score of at least beta, if the node is all but sure to have one.
    #[inline(always)]
    pub(super) fn prune(&mut self, node: &Node<'_>) -> Result<Option<Score>, Stopped> {
        let beta = node.window.beta;
        let Some(evaluation) = node.evaluation else { return Ok(None) };
        if node.kind == NodeType::Pv || beta.is_mate() {
            return Ok(None);
        }
        let guess = best_guess(evaluation, node.entry);

        // Reverse futility pruning (RFP): so far ahead that the few plies left will not change it.
        if node.depth <= REVERSE_FUTILITY_DEPTH
            && guess - reverse_futility_margin(node.depth, node.improving, node.correction())
                >= beta
        {
            return Ok(Some(guess.midpoint(beta)));
        }
        if node.depth >= NULL_MOVE_DEPTH
            && guess >= beta
            && evaluation >= beta + null_move_margin(node.depth)
            && let Some(score) = self.try_null_move(node, guess - beta)?
        {
            return Ok(Some(score));
        }
        if node.depth >= PROBCUT_DEPTH { self.try_probcut(node, evaluation) } else { Ok(None) }
    }

    /// Null move pruning (NMP): if passing is good enough, a move will be too, except in zugzwang.
    fn try_null_move(&mut self, node: &Node<'_>, lead: Score) -> Result<Option<Score>, Stopped> {
        let Node { position, window, .. } = *node;
        let ply = self.path.ply();
        let is_allowed = ply >= self.null_moves_from && !self.path.follows_null_move();
        let Some(passed) = position.after_pass().filter(|_| is_allowed && has_pieces(position))
        else {
            return Ok(None);
        };
        self.tt.prefetch(passed.key());
        let depth = (node.depth - null_move_reduction(node.depth, lead)).max(Depth::ZERO);
        self.path.push(None, &passed);
        let score = -self.search(&passed, -window, depth, node.kind.reply())?;
        self.path.pop();
        if score < window.beta {
            return Ok(None);
        }

        if node.depth >= NULL_MOVE_VERIFICATION_DEPTH && self.null_moves_from == 0 {
            self.null_moves_from = ply + null_move_ban(depth);
            let with_a_move = self.search(position, window, depth, NodeType::All)?;
            self.null_moves_from = 0;
            if with_a_move < window.beta {
                return Ok(None);
            }
        }
        // A mate that needs a pass is no mate.
        Ok(Some(if score.is_mate() { window.beta } else { score }))
    }

    /// `ProbCut`: a capture that clears beta by far in a shallow search would clear it in a full one.
    fn try_probcut(
        &mut self,
        node: &Node<'_>,
        evaluation: Score,
    ) -> Result<Option<Score>, Stopped> {
        let Node { position, tt_pv, .. } = *node;
        let far = node.window.beta + probcut_margin(node.improving);
        let depth = node.depth - PROBCUT_REDUCTION;
        if node.entry.is_some_and(|entry| entry.depth >= depth && entry.score < far) {
            return Ok(None);
        }
        let (window, reply) = (-Window::reaching(far), node.kind.reply());
        let first = node.tt_move.filter(|&mv| is_noisy(position, mv));
        let mut picker = MovePicker::new(position, self.tt, &self.candidates, first);
        let mut found = None;
        while found.is_none()
            && let Some(mv) = picker.next_good(&mut self.candidates, &self.memory.history)
        {
            if see::at_least(position, mv, far - evaluation) {
                let next = position.after(mv);
                self.make(position, mv, &next)?;
                let mut score = -self.quiesce(&next, window, reply)?;
                if score >= far {
                    score = -self.search(&next, window, depth - 1, reply)?;
                }
                self.unmake();
                found = (score >= far).then_some((Some(mv), score));
            }
        }
        picker.finish(&mut self.candidates);

        let Some((mv, score)) = found else { return Ok(None) };
        let (bound, evaluation) = (Bound::Lower, node.raw_evaluation);
        let entry = TtEntry { mv, score, bound, depth, evaluation, tt_pv };
        self.tt.put(position.key(), self.path.ply(), entry);
        Ok(Some(score))
    }
}

/// Whether the quiet moves that are left, checks aside, come too late in the order (late move
/// pruning, LMP) or have too much to make up (futility pruning).
#[inline(always)]
pub(super) fn quiet_moves_are_hopeless(node: &Node<'_>, last: &Choice, alpha: Score) -> bool {
    let depth = reduced_depth(node, last.number + 1);
    // They come roughly in order of history, so the last one's stands for the rest.
    let is_in_order = !last.is_noisy && !last.is_killer && Some(last.mv) != node.tt_move;
    let margin = futility_margin(depth, if is_in_order { last.history } else { 0 });
    let is_futile = |evaluation| depth <= FUTILITY_DEPTH && evaluation + margin <= alpha;
    last.number >= late_move_count(node.depth, node.improving)
        || node.evaluation.is_some_and(is_futile)
}

/// Whether a move wins too little (capture futility), has failed too often before (history
/// pruning), or loses too much material (SEE pruning).
#[inline(always)]
pub(super) fn is_hopeless(node: &Node<'_>, choice: &Choice, alpha: Score) -> bool {
    let depth = reduced_depth(node, choice.number);
    let margin = if choice.is_direct_check {
        noisy_see_margin(node.depth, 0)
    } else if choice.mv.promotion().is_some() && alpha.is_mate() && alpha > Score::DRAW {
        // No margin reaches a mate, and a promotion is not seen to give check.
        return false;
    } else if choice.is_noisy {
        let at_most =
            see::gain(node.position, choice.mv) + noisy_futility_margin(depth, choice.history);
        if node.evaluation.is_some_and(|evaluation| evaluation + at_most <= alpha) {
            return true;
        }
        noisy_see_margin(node.depth, choice.history)
    } else {
        if depth <= HISTORY_PRUNING_DEPTH && choice.history < least_history(node.depth) {
            return true;
        }
        quiet_see_margin(depth)
    };
    !choice.is_safe && !see::at_least(node.position, choice.mv, margin)
}

/// Roughly the depth that a quiet move would get.
#[inline(always)]
fn reduced_depth(node: &Node<'_>, move_number: usize) -> Depth {
    (node.depth - lmr_base(node.depth, move_number) / PLY).max(Depth::ZERO)
}

/// Whether the side to move has more than pawns, without which zugzwang is common.
#[inline(always)]
pub(super) fn has_pieces(position: &Position) -> bool {
    let board = position.board();
    (board.by_color(position.side_to_move()) & !board.by_kind(Pawn) & !board.by_kind(King)).any()
}
