use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Mutex;

use plyforge_movegen::Position;
use plyforge_perft::{Backend, Counter, Error, MAX_DEPTH, Settings};

use crate::counters;

const BARE_KINGS: &str = "k7/8/8/8/8/8/8/7K w - -";

/// The paths of two bare kings, counted ply by ply on coordinates alone.
fn king_walks(plies: u32) -> u128 {
    let mut paths = HashMap::from([([(7_i8, 0_i8), (0, 7)], 1_u128)]);
    for _ in 0..plies {
        let mut next = HashMap::new();
        for ([mover, other], count) in paths {
            for step in (0..9).filter(|&step| step != 4) {
                let to = (mover.0 + step % 3 - 1, mover.1 + step / 3 - 1);
                let apart = to.0.abs_diff(other.0).max(to.1.abs_diff(other.1)) > 1;
                if apart && (0..8).contains(&to.0) && (0..8).contains(&to.1) {
                    *next.entry([other, to]).or_default() += count;
                }
            }
        }
        paths = next;
    }
    paths.values().sum()
}

#[test]
fn counts_pass_64_bits_exactly() {
    let (counter, kings) = (&counters(64, true)[0], BARE_KINGS.parse().unwrap());
    let expected = king_walks(40);
    assert!(expected > u64::MAX.into());
    assert_eq!(counter.count(&kings, 40).unwrap(), expected);
    assert_eq!(counter.stats(&kings, 40).unwrap().nodes, expected);
}

#[test]
fn counts_past_128_bits_are_refused() {
    let result = counters(64, true)[0].count(&BARE_KINGS.parse().unwrap(), MAX_DEPTH);
    assert!(matches!(result, Err(Error::Overflow)), "{result:?}");
}

#[test]
fn a_depth_past_the_limit_is_refused() {
    let (counter, depth) = (&counters(0, false)[0], MAX_DEPTH + 1);
    assert!(matches!(counter.count(&Position::START, depth), Err(Error::TooDeep(_))));
    assert!(matches!(counter.divide(&Position::START, depth), Err(Error::TooDeep(_))));
    assert!(matches!(counter.unique(&Position::START, depth, 1), Err(Error::TooDeep(_))));
}

#[test]
fn depth_zero_is_one_leaf_and_a_finished_game_has_none_deeper() {
    let mated: Position = "R6k/8/7K/8/8/8/8/8 b - -".parse().unwrap();
    for counter in counters(1, true) {
        assert_eq!(counter.count(&mated, 0).unwrap(), 1);
        assert_eq!(counter.divide(&Position::START, 0).unwrap(), []);
        for depth in 1..8 {
            assert_eq!(counter.count(&mated, depth).unwrap(), 0);
            assert_eq!(counter.unique(&mated, depth, 1).unwrap(), 0);
        }
    }
}

#[test]
fn a_table_that_cannot_be_had_is_an_error() {
    for hash_mib in [usize::MAX, usize::MAX >> 21] {
        let mut settings = Settings::default();
        settings.hash_mib = hash_mib;
        assert!(matches!(Counter::new(&settings), Err(Error::Allocation { .. })));
    }
}

#[test]
fn just_the_back_ends_that_the_cpu_lacks_are_refused() {
    for &backend in Backend::ALL {
        let mut settings = Settings::default();
        settings.backend = backend;
        assert_eq!(Counter::new(&settings).is_ok(), backend.is_available());
    }
}

#[test]
fn distinct_positions_past_the_budget_are_refused_by_ply() {
    let result = counters(0, true)[0].unique(&Position::START, 9, 1);
    assert!(matches!(result, Err(Error::OverBudget { ply: 4, mib: 1 })), "{result:?}");
}

#[test]
fn progress_rises_to_the_whole() {
    let shares = Mutex::new(Vec::new());
    let watcher = |share| {
        shares.lock().unwrap().push(share);
        ControlFlow::Continue(())
    };
    counters(0, false)[0].watched(&watcher).divide(&Position::START, 6).unwrap();
    let shares = shares.into_inner().unwrap();
    assert!(shares.is_sorted() && shares[0] < 0.01 && shares[shares.len() - 1] > 0.999);
}
