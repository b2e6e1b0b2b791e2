//! The order in which to try positions.
//!
//! An estimate alone would send the search round and round a near-mate that cannot be finished,
//! shuffling the pieces that do not matter. So a position also waits longer the more often its
//! last move has been seen at the same estimate, and longer still if it brings no two pieces
//! together in a new way.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};

use plyforge_movegen::{Bitboard, Color, Move, PieceKind, Position};

use super::plan::Plan;
use super::tree::NodeId;

/// The delay for a position in which no pair of pieces stands in a new way.
const STALE: u32 = 6;

pub(super) struct Agenda {
    plan: Plan,
    winner: Color,
    /// The nodes that wait, by their delay.
    queues: Vec<VecDeque<NodeId>>,
    /// No queue before this one holds a node.
    first: usize,
    /// By estimate, piece and the square that it has moved to.
    seen: HashMap<u32, Company, BuildHasherDefault<Scramble>>,
}

/// The positions in which one piece has arrived on one square.
#[derive(Default)]
struct Company {
    count: u32,
    /// Where each piece has stood in any of them, by colour and kind.
    squares: [[Bitboard; 6]; 2],
}

impl Agenda {
    pub(super) fn new(plan: Plan, winner: Color) -> Self {
        Self { plan, winner, queues: Vec::new(), first: 0, seen: HashMap::default() }
    }

    /// Adds the node of the position that `mv` has led to.
    pub(super) fn push(&mut self, node: NodeId, mv: Move, position: &Position) {
        let estimate = self.plan.estimate(position, self.winner);
        let piece = (mv.kind() as u32) << 1 | position.side_to_move() as u32;
        let company = self.seen.entry(estimate << 10 | piece << 6 | mv.to() as u32).or_default();
        let delay = (estimate + company.meet(position)) as usize;
        if delay >= self.queues.len() {
            self.queues.resize_with(delay + 1, VecDeque::new);
        }
        self.queues[delay].push_back(node);
        self.first = self.first.min(delay);
    }

    pub(super) fn pop(&mut self) -> Option<NodeId> {
        loop {
            if let Some(node) = self.queues.get_mut(self.first)?.pop_front() {
                return Some(node);
            }
            self.first += 1;
        }
    }
}

impl Company {
    /// Records a position, and returns its delay for being more of the same.
    fn meet(&mut self, position: &Position) -> u32 {
        let mut new = Bitboard::EMPTY;
        for color in Color::ALL {
            for kind in PieceKind::ALL {
                let known = &mut self.squares[color.index()][kind.index()];
                let pieces = position.board().pieces(color, kind);
                new |= pieces & !*known;
                *known |= pieces;
            }
        }
        self.count += 1;
        self.count.ilog2() + if new.any() { 0 } else { STALE }
    }
}

/// Hashes one small number, several times as fast as the standard hasher.
#[derive(Default)]
struct Scramble(u64);

impl Hasher for Scramble {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |number, &byte| number << 8 | u64::from(byte));
    }

    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26)
    }
}
