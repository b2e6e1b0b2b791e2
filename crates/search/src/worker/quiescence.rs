//! The search beyond the horizon: captures are played out, so that only calm positions are judged
//! by their evaluation.

use plyforge_movegen::{Move, Position};

use super::Worker;
use super::moves::Best;
use super::node::{Kind, best_guess, table_cutoff};
use crate::params::{EVEN_EXCHANGE_MARGIN, QUIESCENCE_MARGIN};
use crate::picker::{Picker, is_noisy};
use crate::score::{Bound, Window};
use crate::statistics::Recorder;
use crate::table::Entry;
use crate::watch::Stopped;
use crate::{Depth, Score, exchange};

impl<R: Recorder> Worker<'_, R> {
    pub(super) fn quiesce(
        &mut self,
        position: &Position,
        mut window: Window,
        kind: Kind,
    ) -> Result<Score, Stopped> {
        // Step 1. As in the main search: draws, mate distance and the table.
        if let Some(score) = self.enter(position, &mut window, kind) {
            return Ok(score);
        }
        let entry = self.probe(position);
        if let Some(score) = table_cutoff(position, entry, window, Depth::ZERO, kind) {
            return Ok(score);
        }

        let evaluation = self.raw_evaluation(position, entry);
        let stored_move = || entry?.mv.filter(|&mv| position.is_legal(mv));
        let Best { score, mv } = if position.is_check() {
            // Step 2. A check must be answered.
            self.evade(position, window, kind, stored_move())?
        } else {
            // Step 3. Otherwise the side to move may stand pat, or try to do better by a capture.
            let standing = best_guess(self.corrected(position, evaluation), entry);
            if standing >= window.beta {
                if entry.is_none() {
                    self.table.put(position.key(), 0, Entry::of_evaluation(evaluation));
                }
                // An unsearched score is too bold a bound, unless the question was about a mate.
                let beta = window.beta;
                return Ok(if beta.is_mate() { standing } else { standing.midpoint(beta) });
            }
            let first = stored_move().filter(|&mv| is_noisy(position, mv));
            self.capture(position, window, kind, first, standing)?
        };

        // Step 4. Remember the result. With most moves unseen, it is never exact.
        let bound = if score >= window.beta { Bound::Lower } else { Bound::Upper };
        let was_principal = entry.is_some_and(|entry| entry.was_principal);
        let entry = Entry { mv, score, bound, depth: Depth::ZERO, evaluation, was_principal };
        self.table.put(position.key(), self.path.ply(), entry);
        Ok(score)
    }

    /// Tries the captures that lose no material and could reach alpha.
    #[inline(always)]
    fn capture(
        &mut self,
        position: &Position,
        window: Window,
        kind: Kind,
        first: Option<Move>,
        standing: Score,
    ) -> Result<Best, Stopped> {
        let mut best = Best { score: standing, mv: None };
        let mut picker = Picker::new(position, self.table, &self.candidates, first);
        while best.score < window.beta
            && let Some(mv) = picker.next_good(&mut self.candidates, &self.memory.history)
        {
            if let Some(at_most) = falls_short(position, mv, standing, window.alpha) {
                best.score = best.score.max(at_most);
            } else {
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
        kind: Kind,
        first: Option<Move>,
    ) -> Result<Best, Stopped> {
        let mut best = Best { score: Score::mated_at(self.path.ply()), mv: None };
        let order = self.quiet_order(position);
        let mut picker = Picker::new(position, self.table, &self.candidates, first);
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
        kind: Kind,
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
            if kind == Kind::Principal {
                self.extend_variation(mv);
            }
        }
        Ok(())
    }
}

/// The most that a capture can be hoped to score, if that is no more than `alpha`.
#[inline(always)]
fn falls_short(position: &Position, mv: Move, standing: Score, alpha: Score) -> Option<Score> {
    let if_free = standing + exchange::gain(position, mv) + QUIESCENCE_MARGIN;
    if if_free <= alpha {
        return Some(if_free);
    }
    let needed = (alpha - standing - QUIESCENCE_MARGIN).max(Score(1));
    let is_behind = standing + EVEN_EXCHANGE_MARGIN <= alpha;
    (is_behind && !exchange::wins_at_least(position, mv, needed)).then_some(alpha)
}
