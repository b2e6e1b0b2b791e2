//! Quiescence search (qsearch): captures are played out, so that only calm positions are judged
//! by their evaluation.

use plyforge_movegen::{Move, Position};

use super::Worker;
use super::node::{Best, NodeType, best_guess, tt_cutoff};
use crate::params::{MOST_CAPTURES, delta_margin, even_exchange_margin};
use crate::picker::{MovePicker, is_noisy};
use crate::score::{Bound, Window};
use crate::statistics::Recorder;
use crate::time::Stopped;
use crate::tt::TtEntry;
use crate::{Depth, Score, see};

impl<R: Recorder> Worker<'_, R> {
    pub(super) fn quiesce(
        &mut self,
        position: &Position,
        mut window: Window,
        kind: NodeType,
    ) -> Result<Score, Stopped> {
        // Step 1. Draws, mate distance pruning and the TT cut-off.
        if let Some(score) = self.enter(position, &mut window, kind) {
            return Ok(score);
        }
        let entry = self.probe(position);
        if let Some(score) = tt_cutoff(position, entry, window, Depth::ZERO, kind) {
            return Ok(score);
        }

        let evaluation = self.raw_evaluation(position, entry);
        let stored_move = || entry?.mv.filter(|&mv| position.is_legal(mv));
        let Best { score, mv } = if position.is_check() {
            // Step 2. Evasions: a check must be answered.
            self.evade(position, window, kind, stored_move())?
        } else {
            // Step 3. Stand pat, or try to do better by a capture.
            let standing = best_guess(self.corrected(position, evaluation), entry);
            if standing >= window.beta {
                if entry.is_none() {
                    self.tt.put(position.key(), 0, TtEntry::of_evaluation(evaluation));
                }
                // An unsearched score is too bold a bound, unless the question was about a mate.
                let beta = window.beta;
                return Ok(if beta.is_mate() { standing } else { standing.midpoint(beta) });
            }
            let first = stored_move().filter(|&mv| is_noisy(position, mv));
            self.capture(position, window, kind, first, standing)?
        };

        // Step 4. TT store. With most moves unseen, the score is never exact.
        let bound = if score >= window.beta { Bound::Lower } else { Bound::Upper };
        let tt_pv = entry.is_some_and(|entry| entry.tt_pv);
        let entry = TtEntry { mv, score, bound, depth: Depth::ZERO, evaluation, tt_pv };
        self.tt.put(position.key(), self.path.ply(), entry);
        Ok(score)
    }

    /// Tries the first captures that lose no material and could reach alpha.
    #[inline(always)]
    fn capture(
        &mut self,
        position: &Position,
        window: Window,
        kind: NodeType,
        first: Option<Move>,
        standing: Score,
    ) -> Result<Best, Stopped> {
        let (mut best, mut tried) = (Best { score: standing, mv: None }, 0);
        let mut picker = MovePicker::new(position, self.tt, &self.candidates, first);
        while best.score < window.beta
            && let Some(mv) = picker.next_good(&mut self.candidates, &self.memory.history)
        {
            if let Some(at_most) = falls_short(position, mv, standing, window.alpha) {
                best.score = best.score.max(at_most);
            } else if tried < MOST_CAPTURES
                || mv.promotion().is_some()
                || self.path.back(0).piece_to.is_to(mv.to())
            {
                tried += 1;
                self.try_move(position, mv, window, kind, &mut best)?;
            }
        }
        picker.finish(&mut self.candidates);
        Ok(best)
    }

    /// Tries the answers to a check: the good captures, and others until one is not mated.
    fn evade(
        &mut self,
        position: &Position,
        window: Window,
        kind: NodeType,
        first: Option<Move>,
    ) -> Result<Best, Stopped> {
        let mut best = Best { score: Score::mated_at(self.path.ply()), mv: None };
        let order = self.quiet_order(position);
        let mut picker = MovePicker::new(position, self.tt, &self.candidates, first);
        while best.score < window.beta
            && let Some(mv) = picker.next(&mut self.candidates, &self.memory.history, &order)
        {
            if !best.score.is_loss() && !is_noisy(position, mv) {
                break;
            }
            self.try_move(position, mv, window, kind, &mut best)?;
        }
        picker.finish(&mut self.candidates);
        Ok(best)
    }

    #[inline(always)]
    fn try_move(
        &mut self,
        position: &Position,
        mv: Move,
        window: Window,
        kind: NodeType,
        best: &mut Best,
    ) -> Result<(), Stopped> {
        let alpha = window.alpha.max(best.score);
        let next = position.after(mv);
        self.make(position, mv, &next)?;
        self.recorder.record(|counts| counts.quiescence_nodes += 1);
        let score = -self.quiesce(&next, -Window { alpha, ..window }, kind)?;
        self.unmake();
        best.score = best.score.max(score);
        if score > alpha {
            best.mv = Some(mv);
            if kind == NodeType::Pv {
                self.update_pv(mv);
            }
        }
        Ok(())
    }
}

/// Delta pruning: the most that a capture can be hoped to score, if that does not beat `alpha`.
#[inline(always)]
fn falls_short(position: &Position, mv: Move, standing: Score, alpha: Score) -> Option<Score> {
    let if_free = standing + see::gain(position, mv) + Score(delta_margin());
    if if_free <= alpha {
        return Some(if_free);
    }
    let needed = (alpha - standing - Score(delta_margin())).max(Score(1));
    let is_behind = standing + Score(even_exchange_margin()) <= alpha;
    (is_behind && !see::at_least(position, mv, needed)).then_some(alpha)
}
