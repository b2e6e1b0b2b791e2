//! The move loop.

use plyforge_movegen::Move;

use super::NodeType::{All, Cut, Pv};
use super::nodes::Node;
use super::order::{Picker, Stage, gain, is_direct_check, is_noisy, see};
use super::tables::{Context, noisy_place, quiet_places};
use super::{INFINITE, SLOWEST_MATE, Search, has_pieces, is_mate};

struct Choice {
    mv: Move,
    number: i32,
    /// Only a quiet move has one.
    context: Option<Context>,
    is_check: bool,
    is_safe: bool,
    is_killer: bool,
    history: i32,
}

impl Search {
    /// The best score, with its move if that beat alpha, unless there is no move.
    pub(super) fn search_moves(&mut self, node: &Node<'_>) -> Option<Option<(i32, Option<Move>)>> {
        let (position, mut alpha, is_root) = (node.position, node.alpha, self.ply == 0);
        let mut picker = Picker::new(self, position, node.tt_move);
        let (mut best, mut best_move, mut seen, mut failures) = (-INFINITE, None, 0, Vec::new());
        let may_prune = |best| !is_root && best > -SLOWEST_MATE && has_pieces(position);
        while let Some(mv) = picker.next(&self.histories) {
            if Some(mv) == node.excluded {
                continue;
            }
            seen += 1;
            let context = (!is_noisy(position, mv)).then_some(picker.context);
            let is_attacked = |square| picker.context.threats.contains(square);
            let choice = Choice {
                mv,
                number: seen,
                context,
                is_check: is_direct_check(position, mv),
                is_safe: picker.stage == Stage::GoodNoisy
                    || !is_attacked(mv.from()) && !is_attacked(mv.to()),
                is_killer: Some(mv) == picker.killer,
                history: match context {
                    Some(context) => self.histories.sum(&quiet_places(&context, mv)),
                    None => self.histories.sum(&noisy_place(position, mv)),
                },
            };
            if !(may_prune(best) && is_hopeless(node, &choice, alpha)) {
                let score = self.search_move(node, &choice, alpha, best)?;
                best = best.max(score);
                if score > alpha {
                    (alpha, best_move) = (score, Some(mv));
                    self.best = if is_root { Some((mv, score)) } else { self.best };
                    if score >= node.beta {
                        self.learn_from_cutoff(node, &choice, &failures);
                        break;
                    }
                } else if failures.len() < 32 {
                    failures.push(mv);
                }
            }
            let is_late = seen >= (3 + node.depth * node.depth) / (2 - i32::from(node.improving));
            let reduced = reduced_depth(node, seen + 1);
            let is_futile = |evaluation| reduced <= 8 && evaluation + 110 + 85 * reduced <= alpha;
            if may_prune(best) && (is_late || node.evaluation.is_some_and(is_futile)) {
                picker.prune_quiet_moves(node.depth >= 3);
            }
        }
        Some((seen > 0).then_some((best, best_move)))
    }

    fn extension(&mut self, node: &Node<'_>, choice: &Choice) -> Option<i32> {
        let Node { position, depth, kind, .. } = *node;
        if self.ply == 0 || self.ply >= 2 * self.iteration as usize {
            return Some(0);
        }
        if let Some(entry) = node.entry.filter(|entry| entry.is_at_least && !is_mate(entry.score))
            && entry.depth >= depth - 3
            && node.tt_move == Some(choice.mv)
        {
            if depth >= 6 {
                let near = entry.score - 3 * depth / 2;
                let others = Node {
                    alpha: near - 1,
                    beta: near,
                    depth: (depth - 1) / 2,
                    kind: if kind == Cut { Cut } else { All },
                    tt_move: None,
                    excluded: node.tt_move,
                    ..*node
                };
                let second = self.search_moves(&others)?.map_or(near - 1, |(score, _)| score);
                let twice = kind != Pv && second < near - 18 && self.back(0).double_extensions < 6;
                return Some(match kind {
                    _ if second < near => 1 + i32::from(twice),
                    Cut => -2,
                    _ => -i32::from(entry.score >= node.beta),
                });
            }
            if kind == Cut && node.evaluation.is_some_and(|at| at + 25 <= node.alpha) {
                return Some(1);
            }
        }
        let is_sound = choice.is_safe || see(position, choice.mv, 0);
        Some(i32::from(kind == Pv && choice.is_check && is_sound))
    }

    fn search_move(
        &mut self,
        node: &Node<'_>,
        choice: &Choice,
        alpha: i32,
        best: i32,
    ) -> Option<i32> {
        let (extension, is_root) = (self.extension(node, choice)?, self.ply == 0);
        let next = self.make(node.position, choice.mv)?;
        self.ahead(0).double_extensions += u8::from(extension > 1);
        self.ahead(0).quiet_move = choice.context.zip(Some(choice.mv));
        let (mut depth, mut score) = (node.depth - 1 + extension, INFINITE);
        if node.depth >= 2 && choice.number > 1 + i32::from(is_root) {
            let plies = reduction(node, choice, next.is_check(), self.back(0).cutoffs);
            let reduced = (depth - plies).clamp(1, depth);
            self.ahead(0).reduction = depth - reduced;
            score = -self.search(&next, -alpha - 1, -alpha, reduced, Cut)?;
            self.ahead(0).reduction = 0;
            if score > alpha && reduced < depth {
                depth += i32::from(score > best + 55 && !is_root);
                depth -= i32::from(score < best + 8 && !is_root);
                if reduced < depth {
                    score = -self.search(&next, -alpha - 1, -alpha, depth, node.kind.reply())?;
                }
            }
        } else if choice.number > 1 || node.kind != Pv {
            score = -self.search(&next, -alpha - 1, -alpha, depth, node.kind.reply())?;
        }
        if node.kind == Pv && score > alpha {
            score = -self.search(&next, -node.beta, -alpha, depth, Pv)?;
        }
        self.ply -= 1;
        Some(score)
    }

    fn learn_from_cutoff(&mut self, node: &Node<'_>, winner: &Choice, failures: &[Move]) {
        self.ahead(0).cutoffs = self.back(0).cutoffs.saturating_add(1);
        if winner.context.is_some() {
            self.ahead(0).killer = Some(winner.mv);
        }
        let is_unforeseen = node.evaluation.is_some_and(|evaluation| evaluation <= node.alpha);
        let bonus = history_bonus(node.depth + i32::from(is_unforeseen));
        for &mv in [winner.mv].iter().chain(failures) {
            let bonus = if mv == winner.mv { bonus } else { -bonus };
            if is_noisy(node.position, mv) {
                self.histories.nudge(&noisy_place(node.position, mv), bonus);
            } else if let Some(context) = &winner.context {
                self.histories.nudge(&quiet_places(context, mv), bonus);
            }
        }
    }
}

pub(super) fn history_bonus(depth: i32) -> i32 {
    (280 * depth - 180).min(2200)
}

fn is_hopeless(node: &Node<'_>, choice: &Choice, alpha: i32) -> bool {
    let (reduced, is_quiet) = (reduced_depth(node, choice.number), choice.context.is_some());
    let at_most = gain(node.position, choice.mv) + 160 + 130 * reduced;
    let is_futile = node.evaluation.is_some_and(|evaluation| evaluation + at_most <= alpha);
    let margin = match is_quiet {
        _ if choice.is_check => -95 * node.depth,
        _ if choice.mv.promotion().is_some() && alpha >= SLOWEST_MATE => return false,
        false if is_futile => return true,
        false => -95 * node.depth,
        true if reduced <= 4 && choice.history < -1000 - 2500 * node.depth => return true,
        true => -22 * reduced * reduced,
    };
    !choice.is_safe && !see(node.position, choice.mv, margin)
}

fn reduced_depth(node: &Node<'_>, move_number: i32) -> i32 {
    (node.depth - lmr_base(node.depth, move_number) / 1024).max(0)
}

fn lmr_base(depth: i32, move_number: i32) -> i32 {
    let log2 = |n: i32| 16 * (n.clamp(1, 63) as u128).pow(16).ilog2() as i32;
    720 + log2(depth) * log2(move_number) / 320
}

fn reduction(node: &Node<'_>, choice: &Choice, is_check: bool, reply_cutoffs: u8) -> i32 {
    let is_quiet = choice.context.is_some();
    let terms = [
        (!node.tt_pv, 700),
        (node.kind == Cut, 1200),
        (!node.improving, 600),
        (is_quiet && node.tt_move.is_some_and(|mv| node.position.is_capture(mv)), 700),
        (!is_quiet, -1100),
        (choice.is_killer, -800),
        (is_check, -1024),
        (reply_cutoffs > 2, 800),
    ];
    let correction = node.evaluation.map_or(0, |corrected| (corrected - node.raw).abs().min(120));
    let terms: i32 = terms.into_iter().map(|(holds, parts)| i32::from(holds) * parts).sum();
    (lmr_base(node.depth, choice.number) + terms - 8 * correction - choice.history / 9) / 1024
}
