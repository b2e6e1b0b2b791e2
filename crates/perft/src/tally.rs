//! What a walk adds up: a plain count, or a breakdown.

use plyforge_movegen::Position;

use crate::backend::Cpu;
use crate::kernel::{Breakdown, Leaves, TwoPlies};
use crate::packed::Packed;
use crate::table::{Key, Table};
use crate::{Error, Stats};

/// Some numbers about a tree, each the sum of the same number over its subtrees. The first is the
/// number of leaves.
pub(crate) trait Tally: Copy + Default + Send {
    /// The depth below which a tree is counted sooner than it is found to be a transposition.
    const FLOOR: u32;

    fn numbers(&mut self) -> impl Iterator<Item = &mut u128>;

    /// The tally of each position at that depth.
    fn at_floor(cpu: Cpu, positions: &[Packed]) -> Vec<Self>;

    /// The tally of a tree from one to `MAX_KERNEL_DEPTH` plies deep.
    fn by_kernel(cpu: Cpu, position: &Position, depth: u32) -> Self;

    /// The tally of a tree of no plies.
    fn leaf() -> Self {
        let mut tally = Self::default();
        tally.numbers().take(1).for_each(|leaves| *leaves = 1);
        tally
    }

    #[inline]
    fn plus(mut self, mut other: Self) -> Result<Self, Error> {
        for (sum, term) in self.numbers().zip(other.numbers()) {
            *sum = sum.checked_add(*term).ok_or(Error::Overflow)?;
        }
        Ok(self)
    }

    #[inline]
    fn times(mut self, factor: u128) -> Result<Self, Error> {
        for number in self.numbers() {
            *number = number.checked_mul(factor).ok_or(Error::Overflow)?;
        }
        Ok(self)
    }

    /// Each number has an entry of its own, and all must still be there.
    #[inline]
    fn recall(table: &Table, mut key: Key) -> Option<Self> {
        let mut tally = Self::default();
        for number in tally.numbers() {
            *number = table.get(key)?;
            key = key.next();
        }
        Some(tally)
    }

    #[inline]
    fn remember(mut self, table: &Table, mut key: Key) {
        for &mut number in self.numbers() {
            table.put(key, number);
            key = key.next();
        }
    }
}

impl Tally for u128 {
    const FLOOR: u32 = 2;

    fn numbers(&mut self) -> impl Iterator<Item = &mut u128> {
        std::iter::once(self)
    }

    fn at_floor(cpu: Cpu, positions: &[Packed]) -> Vec<Self> {
        cpu.run(TwoPlies(positions))
    }

    fn by_kernel(cpu: Cpu, position: &Position, depth: u32) -> Self {
        match depth {
            1 => position.count_legal_moves() as u128,
            _ => cpu.run(Leaves(Packed::new(position), depth)).into(),
        }
    }
}

impl Tally for Stats {
    const FLOOR: u32 = 3;

    fn numbers(&mut self) -> impl Iterator<Item = &mut u128> {
        [
            &mut self.nodes,
            &mut self.captures,
            &mut self.en_passant,
            &mut self.castles,
            &mut self.promotions,
            &mut self.checks,
            &mut self.discovered_checks,
            &mut self.double_checks,
            &mut self.checkmates,
        ]
        .into_iter()
    }

    fn at_floor(cpu: Cpu, positions: &[Packed]) -> Vec<Self> {
        positions.iter().map(|&position| cpu.run(Breakdown(position, Self::FLOOR))).collect()
    }

    fn by_kernel(cpu: Cpu, position: &Position, depth: u32) -> Self {
        cpu.run(Breakdown(Packed::new(position), depth))
    }
}
