//! The full search: every position that can follow, the most promising first.
//!
//! It ends with a mate, or with no position left to try, which proves that there is none.

mod agenda;
mod packed;
mod plan;
mod tree;

use plyforge_movegen::{Color, Position};

use self::agenda::Agenda;
use self::plan::Plan;
use self::tree::{NodeId, Tree};
use super::{Winnability, is_won, material, reach};

/// The budget. It stays just under a power of two, at which the tables would double.
const MOST_POSITIONS: usize = 2_000_000;

pub(super) fn decide(root: &Position, winner: Color) -> Winnability {
    let agendas = Plan::ALL.map(|plan| Agenda::new(plan, winner));
    let mut search = Search { winner, tree: Tree::new(root), agendas, turn: 0 };
    let mut next = Some(Tree::ROOT);
    while let Some(node) = next {
        if search.tree.len() > MOST_POSITIONS {
            return Winnability::Undetermined;
        }
        if let Some(mate) = search.expand(node) {
            return Winnability::Winnable(search.tree.line_to(mate));
        }
        next = search.next_node();
    }
    Winnability::Unwinnable
}

struct Search {
    winner: Color,
    tree: Tree,
    /// Each holds every open node, in its own order. They take turns.
    agendas: [Agenda; Plan::ALL.len()],
    turn: usize,
}

impl Search {
    fn next_node(&mut self) -> Option<NodeId> {
        self.turn = (self.turn + 1) % self.agendas.len();
        let agenda = &mut self.agendas[self.turn];
        std::iter::from_fn(|| agenda.pop()).find(|&node| self.tree.is_open(node))
    }

    /// Adds the positions one move on. Returns one that is mate, if there is one.
    fn expand(&mut self, node: NodeId) -> Option<NodeId> {
        let (position, is_turning_point) = self.tree.close(node);
        if is_turning_point && reach::rules_out_mate(&position, self.winner) {
            return None;
        }
        for &mv in &position.legal_moves() {
            let next = position.after(mv);
            let is_turning_point = next.halfmove_clock() == 0 || reach::is_unsettled(&position);
            let Some(child) = self.tree.add(node, mv, &next, is_turning_point) else { continue };
            if is_won(&next, self.winner) {
                return Some(child);
            }
            if !material::is_insufficient(next.board(), self.winner) {
                self.agendas.iter_mut().for_each(|agenda| agenda.push(child, mv, &next));
            }
        }
        None
    }
}
