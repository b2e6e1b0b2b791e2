use std::collections::HashSet;
use std::ops::ControlFlow;

use plyforge_movegen::{Move, Position};
use rayon::prelude::*;

use crate::reference::{Game, Step};
use crate::{columns, counters, every_counter, random};

fn reference(position: &Position) -> Game {
    Game::new(&position.fen().file_letters(true).every_double_step(true).to_string())
}

fn by_move_lists(position: &Position, depth: u32) -> u128 {
    let moves = position.legal_moves();
    match depth {
        1 => moves.len() as u128,
        _ => moves.iter().map(|&mv| by_move_lists(&position.after(mv), depth - 1)).sum(),
    }
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

#[test]
fn move_lists_are_the_references() {
    for position in random::positions(1).take(4000) {
        let steps = reference(&position).legal_steps();
        let expected = |keep: fn(&&Step) -> bool| {
            sorted(steps.iter().filter(keep).map(|step| step.name.clone()))
        };
        let names = |moves: &[Move]| sorted(moves.iter().map(|mv| mv.to_uci(true).to_string()));

        assert_eq!(names(&position.legal_moves()), expected(|_| true), "{position:?}");
        let noisy = expected(|step| step.captures || step.promotes);
        assert_eq!(names(&position.captures_and_promotions()), noisy, "{position:?}");
        let quiet = expected(|step| !step.captures && !step.promotes);
        assert_eq!(names(&position.quiet_moves()), quiet, "{position:?}");
        assert_eq!(position.count_legal_moves(), steps.len(), "{position:?}");
        assert_eq!(position.has_legal_move(), !steps.is_empty(), "{position:?}");
    }
}

#[test]
fn a_position_reached_by_a_move_is_the_same_as_one_set_up() {
    for position in random::positions(7).take(3000) {
        for &mv in &position.legal_moves() {
            let state = |next: Position| (next.key(), next.checkers(), next.en_passant());
            let next = position.after(mv);
            let set_up = next.to_setup().to_position().unwrap();
            assert_eq!(state(next), state(set_up), "{mv:?} in {position:?}");
        }
    }
}

#[test]
fn the_test_for_one_move_accepts_just_the_listed_moves() {
    for position in random::positions(2).take(1000) {
        let every_move = (0..=u16::MAX).filter_map(Move::from_bits);
        let accepted: Vec<_> = every_move.filter(|&mv| position.is_legal(mv)).collect();
        let mut listed = position.legal_moves();
        listed.sort();
        assert_eq!(accepted, &listed[..], "{position:?}");
    }
}

#[test]
fn counts_and_breakdowns_are_the_references() {
    let counters = every_counter();
    for (depth, positions) in [(1, 2000), (2, 300), (3, 10)] {
        for position in random::positions(depth.into()).take(positions) {
            let expected = reference(&position).breakdown(depth);
            for counter in &counters {
                let case = format!("{position:?} at depth {depth} on {}", counter.backend());
                assert_eq!(counter.count(&position, depth).unwrap(), expected[0], "{case}");
                assert_eq!(columns(counter.stats(&position, depth).unwrap()), expected, "{case}");
            }
        }
    }
}

/// `PLYFORGE_RANDOM_POSITIONS` sets the number of positions, for a longer run.
#[test]
fn kernels_agree_with_move_lists() {
    let wanted =
        std::env::var("PLYFORGE_RANDOM_POSITIONS").map_or(4000, |text| text.parse().unwrap());
    let counters = counters(0, false);
    random::positions(4).take(wanted).par_bridge().for_each(|position| {
        for depth in [2, 3] {
            let expected = by_move_lists(&position, depth);
            for counter in &counters {
                let actual = counter.count(&position, depth).unwrap();
                assert_eq!(
                    actual,
                    expected,
                    "{position:?} at depth {depth} on {}",
                    counter.backend()
                );
            }
        }
    });
}

#[test]
fn threads_and_a_crowded_table_change_nothing() {
    let counters = every_counter();
    let small = random::positions(5).filter(|position| by_move_lists(position, 2) < 150);
    for position in small.take(20) {
        let depth = if by_move_lists(&position, 4) < 8000 { 6 } else { 5 };
        let expected = by_move_lists(&position, depth);
        let plain_stats = counters[0].stats(&position, depth).unwrap();
        for counter in &counters {
            assert_eq!(counter.count(&position, depth).unwrap(), expected, "{position:?}");
            assert_eq!(counter.stats(&position, depth).unwrap(), plain_stats, "{position:?}");
            let by_table = counter.watched(&|_| ControlFlow::Continue(())).overlapping();
            assert_eq!(by_table.count(&position, depth).unwrap(), expected, "{position:?}");
            assert_eq!(by_table.stats(&position, depth).unwrap(), plain_stats, "{position:?}");
        }
        for (mv, part) in counters[counters.len() - 1].divide(&position, 5).unwrap() {
            assert_eq!(part, by_move_lists(&position.after(mv), 4), "{mv:?} in {position:?}");
        }
    }
}

/// With room to spare, these are counted breadth first.
#[test]
fn merged_plies_agree_with_move_lists() {
    let counters = counters(64, false);
    let small = random::positions(8).filter(|position| by_move_lists(position, 3) < 6000);
    for position in small.take(60) {
        let expected = by_move_lists(&position, 5);
        for counter in &counters {
            let case = format!("{position:?} on {}", counter.backend());
            assert_eq!(counter.count(&position, 5).unwrap(), expected, "{case}");
        }
    }
}

#[test]
fn distinct_positions_are_those_with_distinct_fens() {
    let counter = &counters(0, true)[0];
    for root in random::positions(6).take(30) {
        let mut ply = vec![root];
        for _ in 0..3 {
            let children =
                |parent: Position| parent.legal_moves().into_iter().map(move |mv| parent.after(mv));
            ply = ply.into_iter().flat_map(children).collect();
        }
        let fens: HashSet<_> =
            ply.iter().map(|leaf| leaf.fen().counters(false).to_string()).collect();
        assert_eq!(counter.unique(&root, 3, 64).unwrap(), fens.len() as u128, "{root:?}");
    }
}
