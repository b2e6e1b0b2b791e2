//! Random games, played on our position and on cozy-chess's board side by side.

use std::collections::HashMap;

use cozy_chess::Board;
use fastrand::Rng;
use plyforge_movegen::Position;

/// Calls `check` at every turn of games from standard and double Chess960 starts.
fn in_random_games(seed: u64, games: usize, mut check: impl FnMut(&Position, &Board)) {
    let mut rng = Rng::with_seed(seed);
    for game in 0..games {
        let mut board = match game % 2 {
            0 => Board::startpos(),
            _ => Board::double_chess960_startpos(rng.u32(..960), rng.u32(..960)),
        };
        let mut position = Position::from_fen(&format!("{board:#}"), true).unwrap();
        // cozy-chess stops its clock at 100.
        while position.halfmove_clock() < 100 && position.fullmove_number() < 120 {
            check(&position, &board);
            let Some(&mv) = rng.choice(&position.legal_moves()[..]) else { break };
            board.play(mv.to_uci(true).to_string().parse().unwrap());
            position.play(mv).unwrap();
        }
    }
}

#[test]
fn the_legal_moves_are_the_same() {
    in_random_games(1, 100, |position, board| {
        let mut theirs = Vec::new();
        board.generate_moves(|moves| {
            theirs.extend(moves.into_iter().map(|mv| mv.to_string()));
            false
        });
        let mut ours: Vec<_> =
            position.legal_moves().iter().map(|mv| mv.to_uci(true).to_string()).collect();
        theirs.sort();
        ours.sort();
        assert_eq!(ours, theirs, "{position:?}");
    });
}

#[test]
fn a_move_leaves_the_same_state() {
    in_random_games(2, 200, |position, board| {
        let fen = position.fen().file_letters(true).every_double_step(true);
        assert_eq!(fen.to_string(), format!("{board:#}"));
        assert_eq!(position.checkers().0, board.checkers().0, "{position:?}");
        assert_eq!(position.unreachable(), None, "{position:?}");
    });
}

#[test]
fn keys_are_equal_for_just_the_same_positions() {
    let mut boards = HashMap::new();
    in_random_games(3, 200, |position, board| {
        assert_eq!(position.key(), position.to_setup().to_position().unwrap().key());
        let earlier = boards.entry(position.key()).or_insert_with(|| board.clone());
        assert!(earlier.same_position(board), "{earlier} and {board} share a key");
    });
}
