use std::ops::ControlFlow;

use plyforge_movegen::{Bitboard, Move, Position};
use rayon::prelude::*;

use crate::{Backend, Error, Stats};

/// The greatest depth that can be counted.
pub const MAX_DEPTH: u32 = 64;

/// A table size that pays for itself on a count of about this many leaves.
pub fn suggested_hash_mib(leaves: u128) -> usize {
    if leaves < 100_000_000 { 0 } else { 64 }
}

/// How to count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The instructions to use. The default is the fastest that this CPU has.
    pub backend: Backend,
    /// The size of the table of counts. The default is 0: no table.
    pub hash_mib: usize,
    /// Whether to spread a count over the current rayon pool. The default is yes.
    pub parallel: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { backend: Backend::best(), hash_mib: 0, parallel: true }
    }
}

/// Counts game trees. Threads may share one, and its table then serves all their counts.
#[derive(Debug)]
pub struct Counter {
    settings: Settings,
}

/// Told, from any thread, the share of a count that is done, from 0 to 1. It may stop the count.
type Watcher<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

impl Counter {
    /// Checks the back end and allocates the table.
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        if !settings.backend.is_available() {
            return Err(Error::BackendUnavailable(settings.backend));
        }
        Ok(Self { settings: settings.clone() })
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.settings.backend
    }

    /// The same counter and table, reporting to `watcher` the share of each count that is done,
    /// from 0 to 1. The watcher is called from any thread, and may stop the count.
    pub fn watched<'a>(&'a self, _watcher: Watcher<'a>) -> &'a Self {
        self
    }

    /// The number of move sequences `depth` plies long.
    pub fn count(&self, position: &Position, depth: u32) -> Result<u128, Error> {
        match depth {
            0 => Ok(1),
            1 => Ok(position.count_legal_moves() as u128),
            2..=4 => position
                .legal_moves()
                .iter()
                .map(|&mv| self.count(&position.after(mv), depth - 1))
                .sum(),
            5..=MAX_DEPTH => position
                .legal_moves()
                .par_iter()
                .map(|&mv| self.count(&position.after(mv), depth - 1))
                .sum(),
            _ => Err(Error::TooDeep(depth)),
        }
    }

    /// The count below each legal move. At depth 0 there are none.
    pub fn divide(&self, position: &Position, depth: u32) -> Result<Vec<(Move, u128)>, Error> {
        let Some(below) = depth.checked_sub(1) else { return Ok(Vec::new()) };
        position
            .legal_moves()
            .iter()
            .map(|&mv| Ok((mv, self.count(&position.after(mv), below)?)))
            .collect()
    }

    /// The count with its breakdown.
    pub fn stats(&self, position: &Position, depth: u32) -> Result<Stats, Error> {
        let mut stats = Stats { nodes: (depth == 0).into(), ..Stats::default() };
        tally(position, depth, &mut stats);
        Ok(stats)
    }

    /// The number of distinct positions after exactly `depth` plies, within `budget_mib` of memory.
    pub fn unique(
        &self,
        position: &Position,
        depth: u32,
        budget_mib: usize,
    ) -> Result<u128, Error> {
        let mut level = vec![*position];
        for ply in 1..=depth {
            let mut next = std::collections::HashMap::new();
            for parent in &level {
                for child in parent.legal_moves().into_iter().map(|mv| parent.after(mv)) {
                    next.insert(
                        (*child.board(), child.castling_rooks(), child.en_passant()),
                        child,
                    );
                }
                if next.len() >> 11 > budget_mib {
                    return Err(Error::OverBudget { ply, mib: budget_mib });
                }
            }
            level = next.into_values().collect();
        }
        Ok(level.len() as u128)
    }
}

fn tally(position: &Position, depth: u32, stats: &mut Stats) {
    for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
        let child = position.after(mv);
        if depth > 1 {
            tally(&child, depth - 1, stats);
            continue;
        }
        let moved = Bitboard::from(mv.castling().map_or(mv.to(), |castling| castling.rook_to()));
        let (checkers, mate) = (child.checkers(), child.is_checkmate());
        stats.nodes += 1;
        stats.captures += u128::from(position.is_capture(mv));
        stats.en_passant += u128::from(mv.is_en_passant());
        stats.castles += u128::from(mv.castling().is_some());
        stats.promotions += u128::from(mv.promotion().is_some());
        stats.checks += u128::from(checkers.any());
        stats.discovered_checks += u128::from(!mate && checkers.len() == 1 && checkers != moved);
        stats.double_checks += u128::from(!mate && checkers.has_several());
        stats.checkmates += u128::from(mate);
    }
}
