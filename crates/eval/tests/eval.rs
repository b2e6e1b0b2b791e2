//! Properties that any evaluator must have, and what this one must know of chess.

use plyforge_eval::tuning::{Trace, weights};
use plyforge_eval::{Classical, Evaluator};
use plyforge_movegen::{Backend, Color, Position};

const STARTS: [&str; 3] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
    "1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/1RK3R1 w GBgb - 0 1",
];

/// Visits the positions of seeded random games, with the score that one evaluator has kept up.
fn along_random_games(mut visit: impl FnMut(&Position, i32)) {
    let (mut rng, mut evaluator) = (fastrand::Rng::with_seed(6), Classical::new());
    for fen in STARTS.iter().cycle().take(60) {
        let mut position: Position = fen.parse().unwrap();
        evaluator.reset(&position);
        for _ in 0..250 {
            let moves = position.legal_moves();
            let Some(&mv) = rng.choice(moves.iter()) else { break };
            evaluator.push(&position, moves[0]);
            evaluator.pop();
            evaluator.push(&position, mv);
            position = position.after(mv);
            visit(&position, evaluator.evaluate(&position));
        }
    }
}

fn afresh(evaluator: &mut Classical, position: &Position) -> i32 {
    evaluator.reset(position);
    evaluator.evaluate(position)
}

fn score(fen: &str) -> i32 {
    afresh(&mut Classical::new(), &fen.parse().unwrap())
}

#[test]
fn updating_move_by_move_agrees_with_every_back_end_starting_afresh() {
    let mut evaluators: Vec<_> = Backend::available().map(Classical::with_backend).collect();
    along_random_games(|position, kept_up| {
        for evaluator in &mut evaluators {
            assert_eq!(afresh(evaluator, position), kept_up, "{position}");
        }
    });
}

#[test]
fn the_colours_are_treated_alike() {
    let mut evaluator = Classical::new();
    along_random_games(|position, score| {
        let mut setup = position.to_setup();
        setup.board = setup.board.swap_sides();
        setup.side_to_move = !setup.side_to_move;
        setup.castling_rooks = setup.castling_rooks.flip_ranks();
        setup.en_passant = None;
        assert_eq!(afresh(&mut evaluator, &setup.to_position().unwrap()), score, "{position}");
    });
}

#[test]
fn a_trace_adds_up_to_the_cached_score() {
    let (weights, mut traced) = (weights(), 0);
    along_random_games(|position, score| {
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
