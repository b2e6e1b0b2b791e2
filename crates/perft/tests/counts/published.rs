//! Figures from the Chess Programming Wiki's "Perft Results" and from OEIS A083276.

use plyforge_movegen::Position;
use plyforge_perft::estimate_leaves;

use crate::{columns, counters, every_counter};

#[test]
fn breakdowns() {
    let tables = [
        (
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
            5,
            [4_865_609, 82_719, 258, 0, 0, 27_351, 6, 0, 347],
        ),
        (
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
            4,
            [4_085_603, 757_163, 1_929, 128_013, 15_172, 25_523, 42, 6, 43],
        ),
        (
            "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -",
            6,
            [11_030_083, 940_350, 33_325, 0, 7_552, 452_473, 26_067, 0, 2_733],
        ),
    ];
    for counter in every_counter() {
        for (fen, depth, expected) in tables {
            let position = fen.parse().unwrap();
            assert_eq!(counter.count(&position, depth).unwrap(), expected[0], "{fen}");
            assert_eq!(columns(counter.stats(&position, depth).unwrap()), expected, "{fen}");
        }
    }
}

#[test]
fn a_deep_count_through_a_table_far_too_small() {
    assert_eq!(counters(1, true)[0].count(&Position::START, 7).unwrap(), 3_195_901_860);
}

#[test]
fn an_estimate_is_near_the_count() {
    let estimate = |depth| estimate_leaves(&Position::START, depth);
    assert_eq!((estimate(0), estimate(2)), (1, 400));
    assert!((3_195_901_860 / 4..3_195_901_860 * 4).contains(&estimate(7)));
}

#[test]
fn distinct_positions_from_the_start() {
    let counter = &counters(0, true)[0];
    for (ply, expected) in (0..).zip([1, 20, 400, 5_362, 72_078]) {
        assert_eq!(counter.unique(&Position::START, ply, 64).unwrap(), expected);
    }
}

#[test]
fn a_last_ply_larger_than_the_budget_is_counted_in_passes() {
    // The positions of ply 5 take 25 MiB, packed end to end.
    assert_eq!(counters(0, true)[0].unique(&Position::START, 5, 16).unwrap(), 822_518);
}
