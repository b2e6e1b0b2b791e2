//! What the search teaches the histories, which order the moves.

use plyforge_movegen::Move;

use super::Worker;
use super::node::{Choice, Node, NodeType};
use crate::Score;
use crate::params::{evaluation_bonus, history_bonus, history_penalty};
use crate::picker::{QuietOrder, is_noisy};
use crate::statistics::Recorder;

/// The first moves that were searched in vain.
#[derive(Default)]
pub(super) struct Failures {
    moves: [Option<Move>; 32],
    count: usize,
}

impl<R: Recorder> Worker<'_, R> {
    /// Moves the winner up the order for next time, and those that were tried before it down.
    pub(super) fn learn_from_cutoff(
        &mut self,
        node: &Node<'_>,
        order: &QuietOrder,
        winner: &Choice,
        failures: &Failures,
    ) {
        self.recorder.record(|counts| {
            counts.cutoffs += 1;
            counts.first_move_cutoffs += u64::from(winner.number == 1);
        });
        let cutoffs = &mut self.path.ahead(0).cutoffs;
        *cutoffs = cutoffs.saturating_add(1);
        // A cut-off that the evaluation did not foresee says more about the move.
        let is_unforeseen =
            node.evaluation.is_some_and(|evaluation| evaluation <= node.window.alpha);
        let bonus = history_bonus(node.depth + i32::from(is_unforeseen));
        let (history, penalty) = (&mut self.memory.history, history_penalty(node.depth));
        if winner.is_noisy {
            history.reward_noisy(node.position, winner.mv, bonus);
        } else {
            history.reward_quiet(&order.context, winner.mv, bonus);
            self.path.ahead(0).killer = Some(winner.mv);
        }
        for mv in failures.moves.iter().map_while(|&mv| mv) {
            if is_noisy(node.position, mv) {
                history.reward_noisy(node.position, mv, penalty);
            } else if !winner.is_noisy {
                history.reward_quiet(&order.context, mv, penalty);
            }
        }
    }

    /// In a position that is new to the table, judges the last move by what it did to the
    /// evaluation. That orders the moves which no search has tried yet.
    #[inline(always)]
    pub(super) fn learn_from_evaluation(&mut self, node: &Node<'_>) {
        if node.entry.is_none()
            && let Some((context, mv)) = &self.path.back(0).quiet_move
            && let Some((before, now)) = self.path.back(1).evaluation.zip(node.evaluation)
        {
            self.memory.history.reward_alone(context, *mv, evaluation_bonus(-now - before));
        }
    }

    /// If a good answer to the last move was expected and there is none, that move deserves better.
    #[inline(always)]
    pub(super) fn learn_from_surprise(&mut self, node: &Node<'_>, score: Score) {
        if score <= node.window.alpha
            && node.kind != NodeType::All
            && let Some((context, mv)) = &self.path.back(0).quiet_move
        {
            self.memory.history.reward_quiet(context, *mv, history_bonus(node.depth) / 2);
        }
    }
}

impl Failures {
    #[inline(always)]
    pub(super) fn add(&mut self, mv: Move) {
        if let Some(place) = self.moves.get_mut(self.count) {
            *place = Some(mv);
            self.count += 1;
        }
    }
}
