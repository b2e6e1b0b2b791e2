use plyforge_movegen::{Color, Position};
use plyforge_rules::{Effort, Winnability, can_mate};

use crate::{START, position};

/// The full answer, with its line replayed.
pub(crate) fn checked_answer(start: &Position, winner: Color) -> Option<bool> {
    let answer = can_mate(start, winner, Effort::Full);
    if let Some(line) = answer.line() {
        let mut end = *start;
        line.iter().for_each(|&mv| end.play(mv).unwrap());
        assert!(end.is_checkmate() && end.side_to_move() != winner, "{start}: {line:?}");
    }
    answer.decided()
}

/// Checks both modes for White and Black, and again with the colours swapped.
#[track_caller]
fn check(fen: &str, expected: [bool; 2]) {
    let original = position(fen);
    let mut setup = original.to_setup();
    (setup.board, setup.side_to_move) = (setup.board.swap_sides(), !setup.side_to_move);
    setup.castling_rooks = setup.castling_rooks.flip_ranks();
    setup.en_passant = setup.en_passant.map(|square| square.flip_ranks());
    let swapped = setup.to_position().unwrap();
    for (color, expected) in Color::ALL.into_iter().zip(expected) {
        for (position, winner) in [(original, color), (swapped, !color)] {
            assert_eq!(checked_answer(&position, winner), Some(expected), "{winner} in {position}");
            let is_ruled_out =
                can_mate(&position, winner, Effort::Quick) == Winnability::Unwinnable;
            assert_eq!(is_ruled_out, !expected, "quickly, {winner} in {position}");
        }
    }
}

#[test]
fn bare_material() {
    check(START, [true, true]);
    check("4k3/8/8/8/8/8/8/4K3 w - - 0 1", [false, false]);
    check("4k3/8/8/8/8/8/8/1N2K3 w - - 0 1", [false, false]);
    check("4k3/8/8/8/8/8/8/1N2K1N1 w - - 0 1", [true, false]);
    check("4k1n1/8/8/8/8/8/8/1N2K3 w - - 0 1", [true, true]);
    check("4k1n1/8/8/8/8/8/8/2B1K3 w - - 0 1", [true, true]);
    check("r3k3/8/8/8/8/8/8/1N2K3 w - - 0 1", [true, true]);
    check("3qk3/8/8/8/8/8/8/1N2K3 w - - 0 1", [false, true]);
    check("r3k3/8/8/8/8/8/8/2B1K3 w - - 0 1", [false, true]);
    check("4k3/3p4/8/8/8/8/8/2B1K3 w - - 0 1", [true, true]);
}

#[test]
fn bishops_need_both_colours() {
    check("4kb2/8/8/8/8/8/8/B1B1K3 w - - 0 1", [false, false]);
    check("2b1k3/8/8/8/8/8/8/2B1K3 w - - 0 1", [true, true]);
}

#[test]
fn locked_walls() {
    check("4k3/8/8/1p2p2p/1P2P2P/8/8/4K3 w - - 0 1", [false, false]);
    // Bishops that can touch no enemy pawn change nothing; one that can breaks the wall.
    check("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w - - 0 1", [false, false]);
    check("4k3/8/8/1p1p1p1p/1P1P1P1P/8/8/4KB2 w - - 0 1", [true, true]);
    // There is a way round on the h-file.
    check("4k3/8/8/1p2p3/1P2P3/8/8/4K3 w - - 0 1", [true, true]);
}

#[test]
fn en_passant_can_break_a_wall() {
    check("4k3/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/4K3 b - - 0 1", [false, false]);
    check("4k3/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/4K3 b - c3 0 1", [true, true]);
}

#[test]
fn a_wall_holds_if_to_break_it_is_stalemate() {
    // Black's king has only h5 and h6, and loses one of them to a king that takes on g7 or h4.
    check("8/6p1/5pP1/5P1k/5P1p/7P/8/K7 w - - 0 1", [false, false]);
}

#[test]
fn forced_lines() {
    check("7k/8/8/8/8/8/Pq6/K7 w - - 0 1", [true, false]);
    check("k7/1Q6/8/8/8/8/8/7K b - - 0 1", [false, false]);
    check("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", [false, false]);
}

#[test]
fn a_mate_on_the_board_needs_no_move() {
    let mate = position("k6R/8/1K6/8/8/8/8/8 b - - 0 1");
    for effort in [Effort::Quick, Effort::Full] {
        assert_eq!(can_mate(&mate, Color::White, effort), Winnability::Winnable(Vec::new()));
        assert_eq!(can_mate(&mate, Color::Black, effort), Winnability::Unwinnable);
    }
}

#[test]
fn the_move_counters_play_no_part() {
    check("4k3/8/8/8/8/8/8/R3K3 w Q - 149 200", [true, false]);
}
