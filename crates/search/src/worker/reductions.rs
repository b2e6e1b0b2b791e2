//! Principal variation search with late move reductions: the first move is searched in full, and
//! each later one only as far as it takes to show that it is worse.

use super::Worker;
use super::moves::Choice;
use super::node::{Kind, Node};
use crate::history::Context;
use crate::params::*;
use crate::score::Window;
use crate::statistics::Recorder;
use crate::watch::Stopped;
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

        // First with less depth and the narrowest window; again in full if that beats alpha.
        let is_late = choice.number > 1 + usize::from(node.is_root);
        if node.depth >= REDUCTION_DEPTH && is_late {
            let reduced =
                (depth - reduction(node, choice, next.is_check())).clamp(Depth::ONE, depth);
            score = -self.search(&next, narrow, reduced, Kind::Cut)?;
            if score > window.alpha && reduced < depth {
                depth = depth + i32::from(score > best + DEEPER_MARGIN && !node.is_root)
                    - i32::from(score < best + SHALLOWER_MARGIN && !node.is_root);
                if reduced < depth {
                    score = -self.search(&next, narrow, depth, node.kind.reply())?;
                }
            }
        } else if !(is_first && node.kind == Kind::Principal) {
            score = -self.search(&next, narrow, depth, node.kind.reply())?;
        }

        // Only a move that may be the best needs an exact score.
        if node.kind == Kind::Principal && score > window.alpha {
            score = -self.search(&next, -window, depth, Kind::Principal)?;
        }
        self.unmake();
        Ok(score)
    }
}

/// By how many plies to reduce a move.
#[inline(always)]
fn reduction(node: &Node<'_>, choice: &Choice, is_check: bool) -> i32 {
    let when = |holds: bool, parts: i32| i32::from(holds) * parts;
    let table_move_captures = node.table_move.is_some_and(|mv| node.position.is_capture(mv));
    let parts = base_reduction(node.depth, choice.number)
        + when(!node.was_principal, REDUCTION_OFF_PRINCIPAL)
        + when(node.kind == Kind::Cut, REDUCTION_AT_CUT_NODE)
        + when(!node.improving, REDUCTION_NOT_IMPROVING)
        + when(table_move_captures && !choice.is_noisy, REDUCTION_TABLE_MOVE_CAPTURES)
        + when(choice.is_noisy, REDUCTION_NOISY)
        + when(choice.is_killer, REDUCTION_KILLER)
        + when(is_check, REDUCTION_CHECK)
        - choice.history / HISTORY_PER_REDUCTION;
    parts / PLY
}
