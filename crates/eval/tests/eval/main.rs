//! Properties that any evaluator must have, and the means to test one.

mod classical;
mod network;

use plyforge_eval::{Classical, Evaluator, Neural};
use plyforge_movegen::{Backend, Move, Position};

const STARTS: [&str; 3] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
    "1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/1RK3R1 w GBgb - 0 1",
];

/// Wanders forth and back through seeded random games, as a search would, and visits about half
/// of the positions with the score that `evaluator` has kept up.
fn along_random_games(mut evaluator: impl Evaluator, mut visit: impl FnMut(&Position, i32)) {
    let mut rng = fastrand::Rng::with_seed(6);
    let mut counts = [0; 3];
    for fen in STARTS.iter().cycle().take(90) {
        let mut line: Vec<Position> = vec![fen.parse().unwrap()];
        evaluator.reset(&line[0]);
        for _ in 0..400 {
            let position = line[line.len() - 1];
            if rng.bool() {
                visit(&position, evaluator.evaluate(&position));
            }
            let moves = position.legal_moves();
            let rare = moves.iter().find(|&&mv| rarities(&position, mv).contains(&true));
            let chosen = rare.filter(|_| rng.bool()).or_else(|| rng.choice(moves.iter()));
            if let Some(&mv) = chosen.filter(|_| line.len() == 1 || rng.u8(..4) > 0) {
                for (count, is_rare) in counts.iter_mut().zip(rarities(&position, mv)) {
                    *count += u32::from(is_rare);
                }
                evaluator.push(&position, mv);
                line.push(position.after(mv));
            } else {
                evaluator.pop();
                line.pop();
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

/// Whether a move castles, promotes, or takes en passant.
fn rarities(position: &Position, mv: Move) -> [bool; 3] {
    let is_en_passant = position.is_capture(mv) && position.board().piece_at(mv.to()).is_none();
    [mv.castling().is_some(), mv.promotion().is_some(), is_en_passant]
}

fn afresh(evaluator: &mut impl Evaluator, position: &Position) -> i32 {
    evaluator.reset(position);
    evaluator.evaluate(position)
}

fn check_updates<E: Evaluator>(make: impl Fn(Backend) -> E) {
    let mut reference = make(Backend::Portable);
    for &backend in Backend::ALL.iter() {
        let mut fresh = make(backend);
        along_random_games(make(backend), |position, kept_up| {
            assert_eq!(afresh(&mut fresh, position), kept_up, "{backend:?}, {position}");
            assert_eq!(afresh(&mut reference, position), kept_up, "{backend:?}, {position}");
        });
    }
}

fn check_colours(mut evaluator: impl Evaluator + Clone) {
    along_random_games(evaluator.clone(), |position, score| {
        let mut setup = position.to_setup();
        setup.board = setup.board.swap_sides();
        setup.side_to_move = !setup.side_to_move;
        setup.castling_rooks = setup.castling_rooks.flip_ranks();
        setup.en_passant = None;
        assert_eq!(afresh(&mut evaluator, &setup.to_position().unwrap()), score, "{position}");
    });
}

#[test]
fn updating_move_by_move_agrees_with_starting_afresh_on_every_back_end() {
    check_updates(Classical::with_backend);
    let network = network::Integers::random(2).network();
    check_updates(|backend| Neural::with_backend(network.clone(), backend));
}

#[test]
fn the_colours_are_treated_alike() {
    check_colours(Classical::new());
    check_colours(Neural::new(network::Integers::random(2).network()));
}
