//! What the classical evaluation must know of chess.

use plyforge_eval::Classical;
use plyforge_eval::tuning::{Trace, weights};
use plyforge_movegen::Color;

use crate::{afresh, along_random_games};

fn score(fen: &str) -> i32 {
    afresh(&mut Classical::new(), &fen.parse().unwrap())
}

#[test]
fn a_trace_adds_up_to_the_cached_score() {
    let (weights, mut traced) = (weights(), 0);
    along_random_games(Classical::new(), |position, score| {
        let Some(Trace { counts, shares, .. }) = Trace::new(position) else { return };
        let term = |&(index, count): &(u16, i16)| {
            let [early, late] = weights[usize::from(index)].map(|weight| weight as f32);
            f32::from(count) * (early * shares[0] + late * shares[1])
        };
        let for_white = if position.side_to_move() == Color::White { score } else { -score };
        assert!(
            (counts.iter().map(term).sum::<f32>() - for_white as f32).abs() < 1.1,
            "{position}"
        );
        traced += 1;
    });
    assert!(traced > 5000);
}

#[test]
fn drawn_endings_score_less_than_a_pawn() {
    for fen in [
        "8/8/3k4/8/8/2B5/8/4K3 w - - 0 1",
        "8/8/3k4/8/8/2NN4/8/4K3 w - - 0 1",
        "3b4/8/3k4/8/8/2R5/8/4K3 w - - 0 1",
    ] {
        assert!(score(fen).abs() < 100, "{fen}");
    }
    assert!(score("8/8/3k4/8/8/2R5/8/4K3 w - - 0 1") > 400);
}

#[test]
fn bishop_and_knight_drive_the_king_to_the_corner_of_the_bishop() {
    let (dark_corner, light_corner) = ("7k/8/8/8/8/8/8/2BNK3 w - -", "k7/8/8/8/8/8/8/2BNK3 w - -");
    assert!(score(dark_corner) > score(light_corner) + 100);
}

#[test]
fn a_board_full_of_queens_does_not_overflow() {
    assert!(
        score("QQQQQQrk/QQQQQQpp/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/KQQQQQQQ w - -")
            > 30_000
    );
}
