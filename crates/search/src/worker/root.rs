//! What is special about the moves at the root.

use plyforge_movegen::Move;

use crate::Line;

pub(super) struct Root {
    /// The moves to choose from, each with the nodes that have been spent on it.
    moves: Vec<(Move, u64)>,
    /// The best lines, best first. Those before `settled` are of this iteration.
    pub(super) lines: Vec<Line>,
    /// How many lines this iteration has finished. Their moves are left out of the next one's
    /// search, which is all there is to MultiPV.
    pub(super) settled: usize,
}

impl Root {
    pub(super) fn new(moves: Vec<Move>) -> Self {
        Self { moves: moves.into_iter().map(|mv| (mv, 0)).collect(), lines: Vec::new(), settled: 0 }
    }

    pub(super) fn move_count(&self) -> usize {
        self.moves.len()
    }

    pub(super) fn any_move(&self) -> Move {
        self.moves[0].0
    }

    /// The line that is being searched for, as it was last found.
    pub(super) fn current(&self) -> Option<&Line> {
        self.lines.get(self.settled)
    }

    pub(super) fn allows(&self, mv: Move) -> bool {
        self.moves.iter().any(|&(each, _)| each == mv)
            && self.lines[..self.settled].iter().all(|line| line.moves[0] != mv)
    }

    /// Takes `line` as the best of those that are not settled. It holds even if the search is
    /// stopped, since it has beaten the move that was thought best.
    pub(super) fn promote(&mut self, line: Line, most_lines: usize) {
        self.lines.retain(|old| old.moves[0] != line.moves[0]);
        self.lines.insert(self.settled, line);
        self.lines.truncate(most_lines.max(1));
    }

    pub(super) fn settle(&mut self) {
        self.settled += 1;
        self.lines[..self.settled].sort_by_key(|line| -line.score);
    }

    pub(super) fn spend(&mut self, mv: Move, nodes: u64) {
        self.moves
            .iter_mut()
            .filter(|(each, _)| *each == mv)
            .for_each(|(_, spent)| *spent += nodes);
    }

    /// The share of all nodes that went into `mv`.
    pub(super) fn share_of(&self, mv: Move) -> f64 {
        let total: u64 = self.moves.iter().map(|&(_, spent)| spent).sum();
        let own = self.moves.iter().find(|&&(each, _)| each == mv).map_or(0, |&(_, spent)| spent);
        own as f64 / total.max(1) as f64
    }
}
