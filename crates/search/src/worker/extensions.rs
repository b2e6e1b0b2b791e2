//! Which moves are searched deeper than the rest.

use super::Worker;
use super::moves::Choice;
use super::node::{Kind, Node};
use crate::params::*;
use crate::score::{Bound, Window};
use crate::statistics::Recorder;
use crate::table::Entry;
use crate::watch::Stopped;
use crate::{Score, exchange};

impl<R: Recorder> Worker<'_, R> {
    /// How many plies deeper to search a move or, if it is negative, less deep.
    #[inline(always)]
    pub(super) fn extension(&mut self, node: &Node<'_>, choice: &Choice) -> Result<i32, Stopped> {
        if node.is_root || self.path.ply() >= EXTENSION_REACH * self.iteration.plies() as usize {
            return Ok(0);
        }
        if node.table_move == Some(choice.mv)
            && let Some(entry) = node.entry.filter(|entry| vouches_for_its_move(entry, node))
        {
            if node.depth >= SINGULAR_DEPTH {
                return self.singular_extension(node, entry.score);
            }
            let is_behind = |evaluation| evaluation + LONE_REFUTATION_MARGIN <= node.window.alpha;
            if node.kind == Kind::Cut && node.evaluation.is_some_and(is_behind) {
                return Ok(1);
            }
        }
        // A check that gives nothing away forces the reply, and so costs little to follow.
        // Off the best line, even that little costs more than it finds.
        let is_sound =
            || choice.is_safe || exchange::wins_at_least(node.position, choice.mv, Score(0));
        Ok(i32::from(node.kind == Kind::Principal && choice.is_direct_check && is_sound()))
    }

    /// The table's move is singular if a shallow search finds that no other comes near it. The
    /// score then rests on that one move, which had better be right.
    fn singular_extension(&mut self, node: &Node<'_>, stored: Score) -> Result<i32, Stopped> {
        let near = stored - singular_margin(node.depth);
        let others = Node {
            window: Window::reaching(near),
            depth: singular_depth(node.depth),
            kind: if node.kind == Kind::Cut { Kind::Cut } else { Kind::All },
            table_move: None,
            excluded: node.table_move,
            ..*node
        };
        let second_best = self.search_moves(&others)?.map_or(near - Score(1), |best| best.score);

        Ok(if second_best < near {
            let twice = node.kind != Kind::Principal
                && second_best < near - DOUBLE_EXTENSION_MARGIN
                && self.path.back(0).double_extensions < MOST_DOUBLE_EXTENSIONS;
            1 + i32::from(twice)
        } else if stored >= node.window.beta || node.kind == Kind::Cut {
            // Others will do too. Cutting off on their word would hide mates for twice as long.
            -1 - i32::from(node.kind == Kind::Cut)
        } else {
            0
        })
    }
}

#[inline(always)]
fn vouches_for_its_move(entry: &Entry, node: &Node<'_>) -> bool {
    entry.depth >= node.depth - SINGULAR_TABLE_SLACK
        && matches!(entry.bound, Bound::Lower | Bound::Exact)
        && !entry.score.is_mate()
}
