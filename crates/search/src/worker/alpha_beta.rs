//! The alpha-beta search of one node, step by step.

use plyforge_movegen::{Move, Position};

use super::Worker;
use super::extensions::Extension;
use super::learning::Failures;
use super::node::{Best, Choice, Node, NodeType, tt_cutoff};
use super::pruning::{has_pieces, is_hopeless, quiet_moves_are_hopeless};
use crate::depth::MAX_PLY;
use crate::params::*;
use crate::picker::{MovePicker, QuietOrder, Wanted, is_noisy};
use crate::score::{Bound, Window};
use crate::statistics::Recorder;
use crate::time::Stopped;
use crate::tt::TtEntry;
use crate::{Depth, Line, Score};

impl<R: Recorder> Worker<'_, R> {
    /// The score of `position`, which is the end of the path: exact if it is inside `window`, and
    /// otherwise a bound.
    pub(super) fn search(
        &mut self,
        position: &Position,
        mut window: Window,
        depth: Depth,
        kind: NodeType,
    ) -> Result<Score, Stopped> {
        // Step 1. Quiescence search: at the horizon, play out the captures.
        if depth <= Depth::ZERO {
            return self.quiesce(position, window, kind);
        }

        // Step 2. Draws, upcoming repetition and mate distance pruning.
        if let Some(score) = self.enter(position, &mut window, kind) {
            return Ok(score);
        }

        // Step 3. TT cut-off, if this position has been searched deeply enough; tablebase probe.
        let entry = self.probe(position);
        if let Some(score) = tt_cutoff(position, entry, window, depth, kind) {
            return Ok(score);
        }
        if self.request.tablebase.is_some()
            && let Some(score) = self.probe_tablebase(position, depth, entry)
        {
            return Ok(score);
        }

        // Step 4. Static evaluation, and what it says of the last move and its reduction.
        let mut node = self.evaluate_node(position, window, depth, kind, entry);
        self.learn_from_evaluation(&node);
        node.depth = self.depth_in_hindsight(&node);

        // Step 5. Reverse futility pruning (RFP), null move pruning (NMP) and ProbCut.
        if let Some(score) = self.prune(&node)? {
            return Ok(score);
        }

        // Step 6. Internal iterative reduction (IIR): with no TT move, it has not mattered so far.
        if node.tt_move.is_none() && kind != NodeType::All && node.depth >= IIR_DEPTH {
            node.depth = node.depth - 1;
        }

        // Step 7. The move loop.
        let Some(mut best) = self.search_moves(&node)? else {
            return Ok(if position.is_check() {
                Score::mated_at(self.path.ply())
            } else {
                Score::DRAW
            });
        };

        // The shallower a search, the less its lead over beta is worth.
        if best.score > window.beta && !best.score.is_decisive() && !window.beta.is_decisive() {
            best.score = best.score - Score((best.score - window.beta).0 / (node.depth.0 + 1));
        }

        // Step 8. TT store and correction history. The root's score may leave out some moves.
        if !node.is_root {
            self.store(&node, best);
            self.learn_from_surprise(&node, best.score);
        }
        Ok(best.score)
    }

    /// The best of the node's moves, unless it has none.
    pub(super) fn search_moves(&mut self, node: &Node<'_>) -> Result<Option<Best>, Stopped> {
        let (position, mut window) = (node.position, node.window);
        self.prefetch_after(position, self.path.back(0).killer);
        let order = self.quiet_order(position);
        let mut picker = MovePicker::new(position, self.tt, &self.candidates, node.tt_move);
        let mut best = Best { score: -Score::INFINITE, mv: None };
        let (mut seen, mut failures) = (0, Failures::default());
        // Nothing is pruned until some move is known not to be mated.
        let may_prune = |best: Best| !node.is_root && !best.score.is_loss() && has_pieces(position);

        while let Some(mv) = picker.next(&mut self.candidates, &self.memory.history, &order) {
            if Some(mv) == node.excluded || node.is_root && !self.root.allows(mv) {
                continue;
            }
            seen += 1;
            let choice = self.describe(node, &order, mv, seen);

            // Step 7a. Capture futility, history pruning and SEE pruning.
            if !(may_prune(best) && is_hopeless(node, &choice, window.alpha)) {
                // Step 7b. Singular and check extensions, and multi-cut.
                let extension = match self.extension(node, &choice)? {
                    Extension::Plies(plies) => plies,
                    Extension::MultiCut(score) => {
                        best.score = score;
                        break;
                    }
                };

                // Step 7c. Principal variation search (PVS) with late move reductions (LMR).
                let nodes_before = self.time.nodes();
                let score =
                    self.search_move(node, &order.context, &choice, window, extension, best.score)?;
                if node.is_root {
                    self.root.spend(mv, self.time.nodes() - nodes_before);
                }

                // Step 7d. A new best move; on a beta cut-off, the histories and the killer.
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

            // Step 7e. Late move pruning (LMP) and futility pruning of the quiet moves left.
            if may_prune(best) && quiet_moves_are_hopeless(node, &choice, window.alpha) {
                let wanted =
                    if node.depth >= LATE_CHECK_DEPTH { Wanted::Checks } else { Wanted::None };
                picker.keep_only(wanted, &mut self.candidates, &order.checks);
            }
        }
        picker.finish(&mut self.candidates);
        Ok((seen > 0).then_some(best))
    }

    #[inline(always)]
    fn describe(&self, node: &Node<'_>, order: &QuietOrder, mv: Move, number: usize) -> Choice {
        let (is_noisy, history) = (is_noisy(node.position, mv), &self.memory.history);
        let is_attacked = |square| order.context.threats.contains(square);
        Choice {
            mv,
            number,
            is_noisy,
            is_direct_check: order.checks.is_direct_check(mv),
            is_safe: !(is_attacked(mv.from()) | is_attacked(mv.to())),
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
        if node.kind == NodeType::Pv {
            self.update_pv(mv);
        }
        if node.is_root {
            let line = Line {
                moves: self.pv[0].iter().rev().copied().collect(),
                score,
                is_lower_bound: score >= window.beta,
                depth: self.iteration,
                seldepth: self.seldepth,
            };
            self.root.promote(line, self.request.lines);
        }
    }

    /// Starts a node, and returns its score if that takes no search. It may narrow the window.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        position: &Position,
        window: &mut Window,
        kind: NodeType,
    ) -> Option<Score> {
        let ply = self.path.ply();
        if kind == NodeType::Pv {
            self.pv[ply].clear();
            self.seldepth = self.seldepth.max(ply);
        }
        if ply == 0 {
            return None;
        }
        if self.path.is_draw(position) {
            return Some(Score::DRAW);
        }
        if ply >= MAX_PLY {
            return Some(self.raw_evaluation(position, None));
        }
        if window.alpha < Score::DRAW && self.path.can_repeat(position) {
            window.alpha = Score::DRAW;
        }
        window.alpha = window.alpha.max(Score::mated_at(ply));
        window.beta = window.beta.min(Score::mating_at(ply + 1));
        (window.alpha >= window.beta).then_some(window.alpha)
    }

    /// WDL is the truth only just after a capture or a pawn's move, which is where tables begin.
    #[inline(never)]
    fn probe_tablebase(
        &mut self,
        position: &Position,
        depth: Depth,
        entry: Option<TtEntry>,
    ) -> Option<Score> {
        let (tablebase, ply) = (self.request.tablebase.as_ref()?, self.path.ply());
        if ply == 0
            || position.halfmove_clock() > 0
            || !tablebase.covers(position)
            || position.is_checkmate()
        {
            return None;
        }
        let score = Score::of_tablebase(tablebase.wdl(position).ok()?, ply);
        self.tb_hits += 1;
        let entry = TtEntry {
            score,
            bound: Bound::Exact,
            depth: depth + TABLEBASE_DEPTH_BONUS,
            ..TtEntry::of_evaluation(self.raw_evaluation(position, entry))
        };
        self.tt.put(position.key(), ply, entry);
        Some(score)
    }

    #[inline(always)]
    fn evaluate_node<'p>(
        &mut self,
        position: &'p Position,
        window: Window,
        depth: Depth,
        kind: NodeType,
        entry: Option<TtEntry>,
    ) -> Node<'p> {
        self.prefetch_after(position, entry.and_then(|entry| entry.mv));
        let raw_evaluation = self.raw_evaluation(position, entry);
        if entry.is_none() {
            self.tt.put(position.key(), 0, TtEntry::of_evaluation(raw_evaluation));
        }
        let evaluation = (!position.is_check()).then(|| self.corrected(position, raw_evaluation));
        let earlier = self.path.back(2).evaluation.or(self.path.back(4).evaluation);
        self.path.ahead(0).evaluation = evaluation;
        self.path.ahead(1).killer = None;
        self.path.ahead(2).cutoffs = 0;

        let is_root = self.path.ply() == 0;
        let last_best = self.root.current().filter(|_| is_root).map(|line| line.moves[0]);
        let stored_move = || entry?.mv.filter(|&mv| position.is_legal(mv));
        Node {
            position,
            window,
            depth,
            kind,
            is_root,
            entry,
            tt_move: last_best.or_else(stored_move),
            excluded: None,
            tt_pv: kind == NodeType::Pv || entry.is_some_and(|entry| entry.tt_pv),
            raw_evaluation,
            evaluation,
            improving: evaluation > earlier,
        }
    }

    /// Stores the result in the table, and corrects the evaluation by it.
    #[inline(always)]
    fn store(&mut self, node: &Node<'_>, Best { score, mv }: Best) {
        let Node { position, depth, tt_pv, .. } = *node;
        let bound = node.window.bound(score);
        let entry = TtEntry { mv, score, bound, depth, evaluation: node.raw_evaluation, tt_pv };
        self.tt.put(position.key(), self.path.ply(), entry);

        // The evaluation is not to blame for missing a capture.
        let is_quiet = mv.is_none_or(|mv| !is_noisy(position, mv));
        if let Some(evaluation) = node.evaluation
            && is_quiet
            && bound.decides(score, evaluation)
        {
            self.memory.corrections.learn(position, self.path.recent(), score - evaluation, depth);
        }
    }
}
