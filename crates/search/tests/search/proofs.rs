//! The prover, against a search that is too plain to be wrong.

use plyforge_movegen::{Board, Color, Move, Piece, Position, Setup, Square};
use plyforge_search::{Control, Request, SearchResult, prove_mate};

use crate::{START, find, play_out};

fn prove(position: Position, moves: u32) -> SearchResult {
    prove_mate(&Request::new(position), moves, &Control::new(), |_| {}).unwrap()
}

fn keys(position: &Position, moves: u32) -> impl Iterator<Item = Move> {
    position.legal_moves().into_iter().filter(move |&mv| is_lost(&position.after(mv), moves - 1))
}

fn is_lost(position: &Position, moves: u32) -> bool {
    let is_mated = |&mv: &Move| keys(&position.after(mv), moves).next().is_some();
    position.is_checkmate()
        || moves > 0 && position.has_legal_move() && position.legal_moves().iter().all(is_mated)
}

/// The distance to mate, and the keys if the side to move has any.
fn plainly(position: &Position, most: u32) -> Option<(i32, Vec<Move>)> {
    (1..=most).find_map(|moves| match keys(position, moves).collect::<Vec<_>>() {
        keys if !keys.is_empty() => Some((moves as i32, keys)),
        _ => is_lost(position, moves).then_some((-(moves as i32), Vec::new())),
    })
}

fn random_position(rng: &mut fastrand::Rng, letters: &str) -> Option<Position> {
    let place = |letter| (Square::ALL[rng.usize(..64)], Piece::from_letter(letter).unwrap());
    let board: Board = letters.chars().map(place).collect();
    let position = Setup::new(board, Color::ALL[rng.usize(..2)]).to_position().ok()?;
    position.has_legal_move().then_some(position)
}

#[test]
fn distances_and_keys_agree_with_a_plain_search() {
    let (mut rng, mut seen) = (fastrand::Rng::with_seed(6), Vec::new());
    for (letters, moves, count) in [("KQRBNPPkrpp", 2, 250), ("KQRkp", 3, 24), ("KQkq", 2, 40)] {
        for position in (0..count).filter_map(|_| random_position(&mut rng, letters)) {
            let lines = prove(position, moves).lines;
            let distance = lines.first().and_then(|line| line.score.moves_to_mate());
            let keys = lines.iter().filter(|_| distance > Some(0)).map(|line| line.moves[0]);
            assert_eq!(distance.zip(Some(keys.collect())), plainly(&position, moves), "{position}");
            assert!(lines.iter().all(|line| play_out(position, &line.moves).is_checkmate()));
            seen.push(distance);
        }
    }
    for distance in [None, Some(1), Some(2), Some(3), Some(-2)] {
        assert!(seen.contains(&distance), "no position has the distance {distance:?}");
    }
}

#[test]
fn no_sort_of_mating_move_is_overlooked() {
    for (fen, key) in [
        // Castling; an en passant that unmasks; a knight's promotion; the king unmasking a rook.
        ("4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1", "e1g1"),
        ("8/8/5R2/R2pP2k/5R2/8/8/K7 w - d6 0 1", "e5d6"),
        ("6nb/5Ppk/6pp/8/8/8/8/K7 w - - 0 1", "f7f8n"),
        ("R1K4k/6pp/8/8/8/8/8/8 w - - 0 1", "c8c7"),
    ] {
        let position: Position = fen.parse().unwrap();
        let firsts: Vec<_> = prove(position, 1).lines.iter().map(|line| line.moves[0]).collect();
        assert!(firsts.contains(&find(&position, key)), "{fen}");
        // One move earlier, it is the prover's own choice of checks that has to find it.
        let mut setup = position.to_setup();
        (setup.side_to_move, setup.en_passant) = (Color::Black, None);
        if let Some(from) = position.en_passant().and_then(|square| square.offset(0, 1)) {
            let pawn = setup.board.remove(Square::D5).unwrap();
            setup.board.put(from, pawn);
        } else {
            setup.board.put(Square::D7, Piece::from_letter('p').unwrap());
        }
        let mut request = Request::new(setup.to_position().unwrap());
        request.moves = vec![find(request.position(), "d7d5")];
        let proof = prove_mate(&request, 1, &Control::new(), |_| {}).unwrap();
        assert_eq!(proof.lines[0].score.moves_to_mate(), Some(-1), "{fen}");
    }
}

#[test]
fn a_quiet_key_that_needs_zugzwang_is_found() {
    let morphy: Position = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1".parse().unwrap();
    let lines = prove(morphy, 5).lines;
    assert_eq!((lines.len(), lines[0].score.moves_to_mate()), (1, Some(2)));
    assert_eq!(lines[0].moves[0], find(&morphy, "a1a6"));
}

#[test]
fn a_proof_reports_its_progress_and_can_be_stopped() {
    let (control, mut cleared) = (Control::new(), Vec::new());
    let proof = prove_mate(&Request::new(START.parse().unwrap()), 50, &control, |moves| {
        cleared.push(moves);
        if moves == 2 {
            control.stop();
        }
    });
    assert!(proof.is_none());
    assert_eq!(cleared, [1, 2]);
}
