//! Which moves are searched deeper than the rest.

use super::Worker;
use super::node::{Choice, Node, NodeType};
use crate::params::*;
use crate::score::{Bound, Window};
use crate::statistics::Recorder;
use crate::time::Stopped;
use crate::tt::TtEntry;
use crate::{Score, see};

pub(super) enum Extension {
    /// How much deeper to search the move or, if it is negative, less deep.
    Plies(i32),
    /// Multi-cut: another move reaches beta too, with this score, so one of them will hold.
    MultiCut(Score),
}

impl<R: Recorder> Worker<'_, R> {
    #[inline(always)]
    pub(super) fn extension(
        &mut self,
        node: &Node<'_>,
        choice: &Choice,
    ) -> Result<Extension, Stopped> {
        if node.is_root || self.path.ply() >= EXTENSION_REACH * self.iteration.plies() as usize {
            return Ok(Extension::Plies(0));
        }
        if node.tt_move == Some(choice.mv)
            && let Some(entry) = node.entry.filter(|entry| vouches_for_its_move(entry, node))
        {
            if node.depth >= SINGULAR_DEPTH {
                return self.singular_extension(node, choice, entry.score);
            }
            let is_behind =
                |evaluation| evaluation + Score(lone_refutation_margin()) <= node.window.alpha;
            if node.kind == NodeType::Cut && node.evaluation.is_some_and(is_behind) {
                return Ok(Extension::Plies(1));
            }
        }
        // Check extension: one that gives nothing away forces the reply, and so costs little.
        // Off the best line, even that little costs more than it finds.
        let is_sound = || choice.is_safe || see::at_least(node.position, choice.mv, Score(0));
        let extends = node.kind == NodeType::Pv && choice.is_direct_check && is_sound();
        Ok(Extension::Plies(extends.into()))
    }

    /// Singular extension: a shallow search finds that no other move comes near the TT move. The
    /// score then rests on that one move, which had better be right.
    fn singular_extension(
        &mut self,
        node: &Node<'_>,
        choice: &Choice,
        stored: Score,
    ) -> Result<Extension, Stopped> {
        let near = stored - singular_margin(node.depth);
        let others = Node {
            window: Window::reaching(near),
            depth: singular_depth(node.depth),
            kind: if node.kind == NodeType::Cut { NodeType::Cut } else { NodeType::All },
            tt_move: None,
            excluded: node.tt_move,
            ..*node
        };
        let second_best = self.search_moves(&others)?.map_or(near - Score(1), |best| best.score);

        let is_pv = node.kind == NodeType::Pv;
        Ok(if second_best < near {
            let may_add = !is_pv && self.path.back(0).double_extensions < MOST_DOUBLE_EXTENSIONS;
            let leads_by = |margin| i32::from(may_add && second_best < near - Score(margin));
            let third = if choice.is_noisy { 0 } else { leads_by(triple_extension_margin()) };
            Extension::Plies(1 + leads_by(double_extension_margin()) + third)
        } else if !is_pv && second_best >= node.window.beta && !second_best.is_decisive() {
            Extension::MultiCut(second_best)
        } else if stored >= node.window.beta || node.kind == NodeType::Cut {
            // Negative extension: others will do too.
            Extension::Plies(-2)
        } else {
            Extension::Plies(0)
        })
    }
}

#[inline(always)]
fn vouches_for_its_move(entry: &TtEntry, node: &Node<'_>) -> bool {
    entry.depth >= node.depth - SINGULAR_TT_SLACK
        && matches!(entry.bound, Bound::Lower | Bound::Exact)
        && !entry.score.is_mate()
}
