//! The loop over a node's moves.

use plyforge_movegen::Move;

use super::Worker;
use super::learning::Failures;
use super::node::{Kind, Node};
use super::pruning::{has_pieces, is_hopeless, quiet_moves_are_hopeless};
use crate::params::LATE_CHECK_DEPTH;
use crate::picker::{Picker, QuietOrder, Wanted, is_noisy};
use crate::score::Window;
use crate::statistics::Recorder;
use crate::watch::Stopped;
use crate::{Line, Score};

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

impl<R: Recorder> Worker<'_, R> {
    /// The best of the node's moves, unless it has none.
    pub(super) fn search_moves(&mut self, node: &Node<'_>) -> Result<Option<Best>, Stopped> {
        let (position, mut window) = (node.position, node.window);
        self.prefetch_after(position, self.path.back(0).killer);
        let order = self.quiet_order(position);
        let mut picker = Picker::new(position, self.table, &self.candidates, node.table_move);
        let mut best = Best { score: -Score::INFINITE, mv: None };
        let (mut seen, mut failures) = (0, Failures::default());
        // Nothing is pruned until some move is known not to be mated.
        let may_prune = |best: Best| !node.is_root && !best.score.is_loss() && has_pieces(position);

        while let Some(mv) = picker.next(&mut self.candidates, &self.memory.history, &order) {
            if Some(mv) == node.excluded || node.is_root && !self.root.allows(mv) {
                continue;
            }
            seen += 1;
            let choice = self.describe(node, &order, mv, seen, picker.is_at_good_noisy());

            // Step 7a. Pass over a move that is very unlikely to be best.
            if !(may_prune(best) && is_hopeless(node, &choice, window.alpha)) {
                // Step 7b. Decide whether it deserves a deeper search.
                let extension = self.extension(node, &choice)?;

                // Step 7c. Search it.
                let nodes_before = self.watch.nodes();
                let score =
                    self.search_move(node, &order.context, &choice, window, extension, best.score)?;
                if node.is_root {
                    self.root.spend(mv, self.watch.nodes() - nodes_before);
                }

                // Step 7d. Keep it if it is the best so far, and stop if it is good enough.
                best.score = best.score.max(score);
                if score > window.alpha {
                    best.mv = Some(mv);
                    self.note_best(node, mv, score, window);
                    if score >= window.beta {
                        self.learn_from_cutoff(node, &order, &choice, &failures);
                        break;
                    }
                    window.alpha = score;
                } else {
                    failures.add(mv);
                }
            }

            // Step 7e. Give up on the quiet moves once they have no real chance.
            if may_prune(best) && quiet_moves_are_hopeless(node, seen, window.alpha) {
                let wanted =
                    if node.depth >= LATE_CHECK_DEPTH { Wanted::Checks } else { Wanted::None };
                picker.keep_only(wanted, &mut self.candidates, &order.checks);
            }
        }
        picker.finish(&mut self.candidates);
        Ok((seen > 0).then_some(best))
    }

    #[inline(always)]
    fn describe(
        &self,
        node: &Node<'_>,
        order: &QuietOrder,
        mv: Move,
        number: usize,
        is_good_noisy: bool,
    ) -> Choice {
        let (is_noisy, history) = (is_noisy(node.position, mv), &self.memory.history);
        let is_attacked = |square| order.context.threats.contains(square);
        Choice {
            mv,
            number,
            is_noisy,
            is_direct_check: order.checks.is_direct_check(mv),
            is_safe: is_good_noisy | !(is_attacked(mv.from()) | is_attacked(mv.to())),
            is_killer: Some(mv) == order.killer,
            history: if is_noisy {
                history.noisy(node.position, mv)
            } else {
                history.quiet(&order.context, mv)
            },
        }
    }

    #[inline(always)]
    fn note_best(&mut self, node: &Node<'_>, mv: Move, score: Score, window: Window) {
        if node.kind == Kind::Principal {
            self.extend_variation(mv);
        }
        if node.is_root {
            let line = Line {
                moves: self.variations[0].iter().rev().copied().collect(),
                score,
                is_lower_bound: score >= window.beta,
                depth: self.iteration,
                furthest_ply: self.furthest_ply,
            };
            self.root.promote(line, self.request.lines);
        }
    }
}
