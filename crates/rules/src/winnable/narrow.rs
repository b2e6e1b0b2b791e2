//! The quick proof: a shallow search that gives up at the first line to stay alive.

use plyforge_movegen::{Color, Position};

use super::{material, reach};

/// What a line may spend before it counts as alive. A ply costs more the more moves it has.
const ALLOWANCE: usize = 16;
const MOST_PLIES: usize = 40;
const MOST_NODES: u32 = 2000;

/// Whether every line soon reaches a position from which `winner` plainly cannot mate.
pub(super) fn every_line_dies(position: &Position, winner: Color) -> bool {
    let root = Line { position, before: None, plies: 0 };
    Search { winner, nodes_left: MOST_NODES }.dies(&root, ALLOWANCE)
}

struct Search {
    winner: Color,
    nodes_left: u32,
}

/// A position, and the way to it.
struct Line<'a> {
    position: &'a Position,
    before: Option<&'a Line<'a>>,
    plies: usize,
}

impl Search {
    fn dies(&mut self, line: &Line<'_>, allowance: usize) -> bool {
        let position = line.position;
        let moves = position.legal_moves();
        if moves.is_empty() {
            return !position.is_check() || position.side_to_move() == self.winner;
        }
        // The shortest mate repeats no position, so a line that does can be dropped.
        if material::is_insufficient(position.board(), self.winner) || line.repeats() {
            return true;
        }
        let is_worth_a_survey = line.before.is_none_or(|line| reach::is_unsettled(line.position));
        if is_worth_a_survey && reach::rules_out_mate(position, self.winner) {
            return true;
        }
        let Some(allowance) = allowance.checked_sub(cost(moves.len())) else { return false };
        if line.plies == MOST_PLIES || self.nodes_left == 0 {
            return false;
        }
        self.nodes_left -= 1;
        moves.iter().all(|&mv| {
            let position = &position.after(mv);
            self.dies(&Line { position, before: Some(line), plies: line.plies + 1 }, allowance)
        })
    }
}

impl Line<'_> {
    fn repeats(&self) -> bool {
        let mut earlier = std::iter::successors(self.before, |line| line.before);
        earlier.any(|line| line.position.repeats(self.position))
    }
}

fn cost(moves: usize) -> usize {
    match moves {
        1 => 0,
        2..=4 => 1,
        5..=8 => 3,
        _ => 6,
    }
}
