//! A node of the main search, up to its move loop, and one of the quiescence search.

use std::ops::ControlFlow::{self, Break, Continue};

use plyforge_movegen::{Move, Position};

use super::NodeType::{self, All, Pv};
use super::moves::history_bonus;
use super::order::{Picker, gain, is_noisy, see};
use super::tables::{Entry, correction_places, quiet_places};
use super::{MATE, MAX_PLY, SLOWEST_MATE, Search, has_pieces, is_mate};

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) position: &'a Position,
    pub(super) alpha: i32,
    pub(super) beta: i32,
    pub(super) depth: i32,
    pub(super) kind: NodeType,
    pub(super) entry: Option<Entry>,
    pub(super) tt_move: Option<Move>,
    pub(super) excluded: Option<Move>,
    pub(super) tt_pv: bool,
    pub(super) raw: i32,
    pub(super) evaluation: Option<i32>,
    pub(super) improving: bool,
}

impl Node<'_> {
    fn best_guess(&self, evaluation: i32) -> i32 {
        let better = self.entry.filter(|entry| !is_mate(entry.score) && entry.decides(evaluation));
        better.map_or(evaluation, |entry| entry.score)
    }

    fn blank_entry(&self) -> Entry {
        Entry { evaluation: self.raw, ..Entry::default() }
    }

    fn result(&self, score: i32, mv: Option<Move>) -> Entry {
        let (is_at_least, is_at_most) = (score > self.alpha, score < self.beta);
        let Self { depth, tt_pv, .. } = *self;
        Entry { mv, score, is_at_least, is_at_most, depth, evaluation: self.raw, tt_pv }
    }
}

impl Search {
    pub(super) fn search(
        &mut self,
        position: &Position,
        alpha: i32,
        beta: i32,
        depth: i32,
        kind: NodeType,
    ) -> Option<i32> {
        let mut node = match self.enter(position, alpha, beta, depth.max(0), kind) {
            Break(score) => return Some(score),
            Continue(node) if depth <= 0 => return self.quiesce(&node),
            Continue(node) => node,
        };
        if node.entry.is_none() {
            self.tt.put(position.key(), 0, node.blank_entry());
        }
        self.ahead(0).evaluation = node.evaluation;
        self.ahead(1).killer = None;
        self.ahead(2).cutoffs = 0;

        let last = self.back(0);
        if let Some(loss) = self.back(1).evaluation.zip(node.evaluation).map(|(a, b)| a + b) {
            if let Some((context, mv)) = last.quiet_move.filter(|_| node.entry.is_none()) {
                let bonus = (150 - 6 * loss).clamp(-600, 700);
                self.histories.nudge(&quiet_places(&context, mv)[..1], bonus);
            }
            node.depth += i32::from(last.reduction >= 3 && loss < 0)
                - i32::from(last.reduction > 0 && loss > 110 && depth > 1);
        }
        if let Break(score) = self.prune(&node)? {
            return Some(score);
        }
        node.depth -= i32::from(node.tt_move.is_none() && kind != All && node.depth >= 4);

        let Some((score, mv)) = self.search_moves(&node)? else {
            return Some(if position.is_check() { self.ply as i32 - MATE } else { 0 });
        };
        if self.ply > 0 {
            self.store(&node, node.result(score, mv));
        }
        Some(score)
    }

    fn enter<'a>(
        &mut self,
        position: &'a Position,
        mut alpha: i32,
        mut beta: i32,
        depth: i32,
        kind: NodeType,
    ) -> ControlFlow<i32, Node<'a>> {
        if self.ply > 0 {
            (alpha, beta) =
                (alpha.max(self.ply as i32 - MATE), beta.min(MATE - self.ply as i32 - 1));
            match () {
                () if self.is_draw(position) => return Break(0),
                () if self.ply >= MAX_PLY => return Break(self.raw_evaluation(position, None)),
                () if alpha >= beta => return Break(alpha),
                () => {}
            }
        }
        let entry = self.tt.get(position.key(), self.ply);
        if let Some(entry) = entry.filter(|entry| entry.depth >= depth && entry.decides(beta))
            && kind != Pv
            && position.halfmove_clock() < 90
        {
            return Break(entry.score);
        }
        let raw = self.raw_evaluation(position, entry.map(|entry| entry.evaluation));
        let evaluation = (!position.is_check()).then(|| self.corrected(position, raw));
        let last_best = self.best.filter(|_| self.ply == 0).map(|(mv, _)| mv);
        Continue(Node {
            position,
            alpha,
            beta,
            depth,
            kind,
            entry,
            tt_move: last_best.or_else(|| entry?.mv.filter(|&mv| position.is_legal(mv))),
            excluded: None,
            tt_pv: kind == Pv && depth > 0 || entry.is_some_and(|entry| entry.tt_pv),
            raw,
            evaluation,
            improving: evaluation > self.back(2).evaluation.or(self.back(4).evaluation),
        })
    }

    fn store(&mut self, node: &Node<'_>, result: Entry) {
        self.tt.put(node.position.key(), self.ply, result);
        if let Some(evaluation) = node.evaluation.filter(|&evaluation| result.decides(evaluation))
            && result.mv.is_none_or(|mv| !is_noisy(node.position, mv))
        {
            let bonus = ((result.score - evaluation) * node.depth / 6).clamp(-256, 256);
            self.histories.nudge(&correction_places(node.position, self.recent()), bonus);
        }
        if let Some((context, mv)) = self.back(0).quiet_move
            && result.score <= node.alpha
            && node.kind != All
        {
            self.histories.nudge(&quiet_places(&context, mv), history_bonus(node.depth) / 2);
        }
    }

    /// Reverse futility, the null move and `ProbCut`.
    fn prune(&mut self, node: &Node<'_>) -> Option<ControlFlow<i32>> {
        let Node { position, alpha, beta, depth, kind, .. } = *node;
        let Some(evaluation) = node.evaluation.filter(|_| kind != Pv && !is_mate(beta)) else {
            return Some(Continue(()));
        };
        let guess = node.best_guess(evaluation);
        if depth <= 9 && guess - 15 - 70 * (depth - i32::from(node.improving)) >= beta {
            return Some(Break(guess.midpoint(beta)));
        }
        let may_pass = self.ply >= self.null_moves_from && self.back(0).plies_since_null > 0;
        if let Some(passed) = position.after_pass().filter(|_| may_pass && has_pieces(position))
            && depth >= 3
            && guess >= beta
        {
            let reduced = (depth - 4 - depth / 4 - ((guess - beta) / 200).min(3)).max(0);
            self.push(None, &passed);
            let score = -self.search(&passed, -beta, -alpha, reduced, kind.reply())?;
            self.ply -= 1;
            let mut holds = score >= beta;
            if holds && depth >= 12 && self.null_moves_from == 0 {
                self.null_moves_from = self.ply + 1 + 3 * reduced as usize / 4;
                holds = self.search(position, alpha, beta, reduced, All)? >= beta;
                self.null_moves_from = 0;
            }
            if holds {
                return Some(Break(if is_mate(score) { beta } else { score }));
            }
        }

        let (far, depth) = (beta + 190 - 50 * i32::from(node.improving), depth - 3);
        if depth < 2 || node.entry.is_some_and(|entry| entry.depth >= depth && entry.score < far) {
            return Some(Continue(()));
        }
        let first = node.tt_move.filter(|&mv| is_noisy(position, mv));
        let mut picker = Picker::new(self, position, first);
        while let Some(mv) = picker.next_good(&self.histories) {
            if see(position, mv, far - evaluation) {
                let next = self.make(position, mv)?;
                let mut score = -self.search(&next, -far, 1 - far, 0, kind.reply())?;
                if score >= far {
                    score = -self.search(&next, -far, 1 - far, depth - 1, kind.reply())?;
                }
                self.ply -= 1;
                if score >= far {
                    let result = Entry { depth, ..node.result(score, Some(mv)) };
                    self.tt.put(position.key(), self.ply, result);
                    return Some(Break(score));
                }
            }
        }
        Some(Continue(()))
    }

    fn quiesce(&mut self, node: &Node<'_>) -> Option<i32> {
        let Node { position, alpha, beta, kind, .. } = *node;
        let standing = node.evaluation.map(|evaluation| node.best_guess(evaluation));
        if let Some(standing) = standing.filter(|&standing| standing >= beta) {
            if node.entry.is_none() {
                self.tt.put(position.key(), 0, node.blank_entry());
            }
            return Some(if is_mate(beta) { standing } else { standing.midpoint(beta) });
        }
        let first = node.tt_move.filter(|&mv| standing.is_none() || is_noisy(position, mv));
        let mut picker = Picker::new(self, position, first);
        let next_of = if standing.is_some() { Picker::next_good } else { Picker::next };
        let (mut best, mut best_move) = (standing.unwrap_or(self.ply as i32 - MATE), None);
        while best < beta
            && let Some(mv) = next_of(&mut picker, &self.histories)
            && (best <= -SLOWEST_MATE || is_noisy(position, mv))
        {
            if let Some(at_most) = standing.and_then(|at| falls_short(position, mv, at, alpha)) {
                best = best.max(at_most);
                continue;
            }
            let (next, alpha) = (self.make(position, mv)?, alpha.max(best));
            let score = -self.search(&next, -beta, -alpha, 0, kind)?;
            self.ply -= 1;
            best = best.max(score);
            best_move = if score > alpha { Some(mv) } else { best_move };
        }
        let result = Entry { is_at_least: best >= beta, ..node.result(best, best_move) };
        self.tt.put(position.key(), self.ply, result);
        Some(best)
    }
}

fn falls_short(position: &Position, mv: Move, standing: i32, alpha: i32) -> Option<i32> {
    let if_free = standing + gain(position, mv) + 160;
    let loses = || standing + 80 <= alpha && !see(position, mv, (alpha - standing - 160).max(1));
    (if_free <= alpha || loses()).then_some(if_free.min(alpha))
}
