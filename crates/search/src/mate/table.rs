//! What has been proved about positions with the attacker to move.

use plyforge_movegen::{Move, Position};

/// There is no mate in fewer than `distance` moves and, if there is a `mating_move`, it mates in
/// exactly that many.
#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub(super) distance: u8,
    pub(super) mating_move: Option<Move>,
}

/// A proof cannot bear the clashes that a search can, so a position is known by 104 bits: its
/// key, and a hash of its occupied squares that shares a word with the fact.
pub(super) struct FactTable(Vec<[u64; 4]>);

/// 16 MiB, in pairs of entries: one for the fact that took most work, and one for the latest.
const PAIRS: usize = 1 << 19;
const FACT_BITS: u32 = 24;

impl FactTable {
    pub(super) fn new() -> Self {
        Self(vec![[0; 4]; PAIRS])
    }

    pub(super) fn get(&self, position: &Position) -> Option<Fact> {
        let (entries, _) = self.0[position.key() as usize % PAIRS].as_chunks();
        let is_same = |&&[key, word]: &&[u64; 2]| {
            key == position.key() && word >> FACT_BITS == check(position)
        };
        entries.iter().find(is_same).map(|&[_, word]| unpack(word))
    }

    pub(super) fn put(&mut self, position: &Position, fact: Fact) {
        let mv = fact.mating_move.map_or(0, Move::to_bits);
        let word = check(position) << FACT_BITS | u64::from(fact.distance) << 16 | u64::from(mv);
        let pair = &mut self.0[position.key() as usize % PAIRS];
        let place = if fact.distance >= unpack(pair[1]).distance { 0 } else { 2 };
        (pair[place], pair[place + 1]) = (position.key(), word);
    }
}

fn check(position: &Position) -> u64 {
    let occupied = position.board().occupied().0;
    (occupied ^ occupied >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> FACT_BITS
}

fn unpack(word: u64) -> Fact {
    Fact { distance: (word >> 16) as u8, mating_move: Move::from_bits(word as u16) }
}
