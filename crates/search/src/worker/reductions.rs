//! Principal variation search (PVS) with late move reductions (LMR): the first move is searched in
//! full, and each later one only as far as it takes to show that it is worse.

use super::Worker;
use super::node::{Choice, Node, NodeType};
use crate::history::Context;
use crate::params::*;
use crate::score::Window;
use crate::statistics::Recorder;
use crate::time::Stopped;
use crate::{Depth, Score};

impl<R: Recorder> Worker<'_, R> {
    /// The score of one move, when `best` is that of the best before it.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: &Node<'_>,
        context: &Context,
        choice: &Choice,
        window: Window,
        extension: i32,
        best: Score,
    ) -> Result<Score, Stopped> {
        let next = node.position.after(choice.mv);
        self.make(node.position, choice.mv, &next)?;
        self.path.ahead(0).double_extensions += u8::from(extension > 1);
        self.path.ahead(0).quiet_move = (!choice.is_noisy).then_some((*context, choice.mv));
        let mut depth = node.depth - 1 + extension;
        let (narrow, is_first) = (-Window::above(window.alpha), choice.number == 1);
        let mut score = Score::INFINITE;

        // LMR: first with less depth and a null window; again in full if that beats alpha.
        let is_late = choice.number > 1 + usize::from(node.is_root);
        if node.depth >= LMR_DEPTH && is_late {
            let plies =
                reduction(node, choice, window.alpha, next.is_check(), self.path.back(0).cutoffs);
            let reduced = (depth - plies).clamp(Depth::ONE, depth);
            self.path.ahead(0).reduction = depth.0 - reduced.0;
            score = -self.search(&next, narrow, reduced, NodeType::Cut)?;
            self.path.ahead(0).reduction = 0;
            if score > window.alpha && reduced < depth {
                depth = depth + i32::from(score > best + Score(deeper_margin()) && !node.is_root)
                    - i32::from(score < best + Score(shallower_margin()) && !node.is_root);
                if reduced < depth {
                    score = -self.search(&next, narrow, depth, node.kind.reply())?;
                }
                if !choice.is_noisy && score > window.alpha {
                    let bonus = history_bonus(depth) / 2;
                    self.memory.history.reward_continuation(context, choice.mv, bonus);
                }
            }
        } else if !(is_first && node.kind == NodeType::Pv) {
            score = -self.search(&next, narrow, depth, node.kind.reply())?;
        }

        // PVS: only a move that may be the best needs an exact score.
        if node.kind == NodeType::Pv && score > window.alpha {
            score = -self.search(&next, -window, depth, NodeType::Pv)?;
        }
        self.unmake();
        Ok(score)
    }

    /// Hindsight: the last move was reduced before its evaluation could speak for or against it.
    #[inline(always)]
    pub(super) fn depth_in_hindsight(&self, node: &Node<'_>) -> Depth {
        let (reduction, before) = (self.path.back(0).reduction, self.path.back(1).evaluation);
        let Some((before, now)) = before.zip(node.evaluation) else { return node.depth };
        let loss = before + now;
        let is_regretted = reduction >= REGRETTED_REDUCTION && loss < Score(0);
        let is_confirmed =
            reduction > 0 && loss > Score(hindsight_loss()) && node.depth > Depth::ONE;
        node.depth + i32::from(is_regretted) - i32::from(is_confirmed)
    }
}

/// By how many plies to reduce a move.
#[inline(always)]
fn reduction(
    node: &Node<'_>,
    choice: &Choice,
    alpha: Score,
    is_check: bool,
    reply_cutoffs: u8,
) -> i32 {
    let when = |holds: bool, parts: i32| i32::from(holds) * parts;
    let tt_move_captures = node.tt_move.is_some_and(|mv| node.position.is_capture(mv));
    let has_fallen = node.tt_pv && node.entry.is_some_and(|entry| entry.fails_low(alpha));
    let parts = lmr_base(node.depth, choice.number)
        + when(!node.tt_pv, lmr_off_pv())
        + when(node.kind == NodeType::Pv, lmr_on_pv())
        + when(has_fallen, lmr_fallen_from_pv())
        + when(alpha > node.window.alpha, lmr_after_raising_alpha())
        + when(node.kind == NodeType::Cut, lmr_at_cut_node())
        + when(!node.improving, lmr_not_improving())
        + when(tt_move_captures && !choice.is_noisy, lmr_tt_move_captures())
        + when(choice.is_noisy, lmr_noisy())
        + when(choice.is_killer, lmr_killer())
        + when(is_check, lmr_check())
        + when(reply_cutoffs > MANY_CUTOFFS, lmr_many_cutoffs())
        + lmr_by_correction() * node.correction()
        - choice.history / lmr_history_divisor();
    parts / PLY
}
