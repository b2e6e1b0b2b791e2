//! The counter against published figures and against a plain, slow generator.

mod agreement;
mod limits;
mod published;
mod random;
mod reference;

use plyforge_perft::{Backend, Counter, Settings};

/// A counter for each back end that this CPU runs.
fn counters(hash_mib: usize, parallel: bool) -> Vec<Counter> {
    let counter = |backend| {
        let mut settings = Settings::default();
        (settings.backend, settings.hash_mib, settings.parallel) = (backend, hash_mib, parallel);
        Counter::new(&settings).unwrap()
    };
    Backend::available().map(counter).collect()
}

/// Every back end, with and without a table and threads.
fn every_counter() -> Vec<Counter> {
    let ways = [(0, false), (0, true), (1, false), (1, true)];
    ways.into_iter().flat_map(|(hash_mib, parallel)| counters(hash_mib, parallel)).collect()
}

/// The fields in the order of the published tables.
fn columns(stats: plyforge_perft::Stats) -> [u128; 9] {
    [
        stats.nodes,
        stats.captures,
        stats.en_passant,
        stats.castles,
        stats.promotions,
        stats.checks,
        stats.discovered_checks,
        stats.double_checks,
        stats.checkmates,
    ]
}
