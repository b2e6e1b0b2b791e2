//! Iterative deepening: the same root, a ply deeper each time, until a limit is met.

use plyforge_movegen::Move;

use super::Worker;
use super::node::NodeType;
use crate::params::*;
use crate::score::{Bound, Window};
use crate::statistics::Recorder;
use crate::time::Stopped;
use crate::{Depth, Line, Score, SearchResult};

/// How the best move and its score have changed from one iteration to the next.
#[derive(Default)]
struct Trend {
    last: Option<(Move, Score)>,
    stable_iterations: usize,
}

impl<R: Recorder> Worker<'_, R> {
    /// The root must have a legal move.
    pub(crate) fn deepen(mut self, progress: &mut dyn FnMut(&SearchResult)) -> SearchResult {
        let last_iteration = self.request.limits.depth.unwrap_or(Depth::MAX);
        let mut trend = Trend::default();
        while self.iterate().is_ok() {
            progress(&self.report());
            let scale = self.time_scale(&mut trend);
            if self.iteration >= last_iteration
                || self.has_mate_wanted()
                || !self.time.allows_iteration(scale)
            {
                break;
            }
        }
        if self.root.lines.is_empty() {
            let raw = self.raw_evaluation(&self.request.position, None);
            self.root.lines.push(Line::new(vec![self.root.any_move()], raw, Depth::ZERO));
        }
        SearchResult { statistics: self.recorder.statistics(), ..self.report() }
    }

    /// Finds each of the lines that were asked for, a ply deeper than before.
    fn iterate(&mut self) -> Result<(), Stopped> {
        let nodes_before = self.time.nodes();
        self.iteration = self.iteration + 1;
        self.seldepth = 0;
        self.root.settled = 0;
        for _ in 0..self.request.lines.clamp(1, self.root.move_count()) {
            self.aspiration_search()?;
            self.root.settle();
        }
        let nodes = self.time.nodes() - nodes_before;
        self.recorder.record(|counts| {
            counts.previous_iteration_nodes = counts.last_iteration_nodes;
            counts.last_iteration_nodes = nodes;
        });
        Ok(())
    }

    /// Aspiration windows: searches the root in a narrow window around the last score, and widens
    /// it until the score falls inside it.
    fn aspiration_search(&mut self) -> Result<(), Stopped> {
        let guess = self.root.current().map(|line| line.score);
        let guess = guess.filter(|_| self.iteration >= ASPIRATION_DEPTH);
        let mut margin = guess.map_or(Score(0), aspiration_margin);
        let below = |score: Score, margin| (score - margin).max(-Score::INFINITE);
        let above = |score: Score, margin| (score + margin).min(Score::INFINITE);
        let around = |guess| Window { alpha: below(guess, margin), beta: above(guess, margin) };
        let mut window = guess.map_or(Window::FULL, around);
        let mut reduction = 0;
        loop {
            let depth = (self.iteration - reduction).max(Depth::ONE);
            let score = self.search(&self.request.position, window, depth, NodeType::Pv)?;
            match window.bound(score) {
                Bound::Upper => {
                    window.beta = window.alpha.midpoint(window.beta).max(window.alpha + Score(1));
                    window.alpha = below(score, margin);
                    reduction = 0;
                }
                Bound::Lower => {
                    window.beta = above(score, margin);
                    reduction +=
                        i32::from(!score.is_mate() && reduction < ASPIRATION_MOST_REDUCTION);
                }
                Bound::Exact | Bound::Unknown => return Ok(()),
            }
            margin = widen(margin);
        }
    }

    /// What to multiply the soft time limit by, after the iteration that has just ended.
    fn time_scale(&self, trend: &mut Trend) -> f64 {
        let (best, score) = (self.root.lines[0].moves[0], self.root.lines[0].score);
        let (last_best, last_score) = trend.last.replace((best, score)).unwrap_or((best, score));
        trend.stable_iterations = if best == last_best { trend.stable_iterations + 1 } else { 0 };
        if self.root.move_count() == 1 && self.iteration >= ASPIRATION_DEPTH {
            return 0.0;
        }
        soft_limit_scale(trend.stable_iterations, self.root.share_of(best), last_score - score)
    }

    fn has_mate_wanted(&self) -> bool {
        let found = self.root.lines[0].score.moves_to_mate();
        found
            .zip(self.request.limits.mate)
            .is_some_and(|(found, most)| found.unsigned_abs() <= most)
    }

    fn report(&self) -> SearchResult {
        let mut lines = self.root.lines.clone();
        if let Some(score) = self.request.root_score {
            for line in lines.iter_mut().filter(|line| !line.score.is_mate()) {
                (line.score, line.is_lower_bound) = (score, false);
            }
        }
        SearchResult {
            lines,
            tb_hits: self.tb_hits,
            nodes: self.time.team_nodes(),
            elapsed: self.time.elapsed(),
            hashfull: self.tt.hashfull(),
            statistics: None,
        }
    }
}
