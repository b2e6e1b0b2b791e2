//! No "cannot mate" is refuted by a plain search of every position, on another move generator.

use std::collections::{HashSet, VecDeque};

use cozy_chess::Board as Oracle;
use fastrand::Rng;
use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Board, Color, File, PieceKind, Position, Rank, Setup, Square};
use plyforge_rules::{Effort, Winnability, can_mate};

use crate::winnable::checked_answer;

/// Whether each side mates somewhere in the tree, and whether the search saw all of it.
fn search(position: &Position, most_positions: usize) -> Option<([bool; 2], bool)> {
    let root: Oracle = position.to_string().parse().ok()?;
    let (mut seen, mut queue) = (HashSet::from([root.hash()]), VecDeque::from([root]));
    let mut mates = [false; 2];
    while seen.len() < most_positions
        && let Some(board) = queue.pop_front()
    {
        let mut has_move = false;
        board.generate_moves(|moves| {
            for mv in moves {
                let mut next = board.clone();
                next.play_unchecked(mv);
                has_move = true;
                if seen.insert(next.hash()) {
                    queue.push_back(next);
                }
            }
            false
        });
        mates[!board.side_to_move() as usize] |= !has_move && !board.checkers().is_empty();
    }
    Some((mates, queue.is_empty()))
}

/// Checks the claims made about `count` positions in which a side is said to be unable to mate.
fn refute(seed: u64, count: usize, most_positions: usize, arrange: fn(&mut Rng) -> Board) {
    let mut rng = Rng::with_seed(seed);
    let (mut checked, mut exhausted) = (0, 0);
    while checked < count {
        let setup = Setup::new(arrange(&mut rng), Color::ALL[rng.usize(..2)]);
        let Ok(position) = setup.to_position() else { continue };
        let is_ruled_out =
            |color| can_mate(&position, color, Effort::Quick) == Winnability::Unwinnable;
        let has_army = |color| position.board().by_color(color).has_several();
        let ruled_out = Color::ALL.map(is_ruled_out);
        if !Color::ALL.into_iter().any(|color| ruled_out[color.index()] && has_army(color)) {
            continue;
        }
        let Some((mates, is_whole)) = search(&position, most_positions) else { continue };
        for color in Color::ALL {
            let mates = mates[color.index()];
            assert!(!(mates && ruled_out[color.index()]), "{color} can mate in {position}");
            if mates || is_whole {
                assert_eq!(checked_answer(&position, color), Some(mates), "{color} in {position}");
            }
        }
        checked += 1;
        exhausted += usize::from(is_whole);
    }
    assert!(exhausted > 0, "no tree was searched to its end");
}

/// Puts a piece on a vacant square among the first few files and ranks from a1, if it finds one.
fn drop_piece(rng: &mut Rng, board: &mut Board, kind: PieceKind, color: Color, size: usize) {
    let square = Square::new(File::ALL[rng.usize(..size)], Rank::ALL[rng.usize(..size)]);
    if board.piece_at(square).is_none() {
        board.put(square, kind.of(color));
    }
}

fn drop_pieces(rng: &mut Rng, board: &mut Board, most: usize, size: usize) {
    for color in Color::ALL {
        drop_piece(rng, board, King, color, size);
    }
    for _ in 0..rng.usize(..=most) {
        let kind = [Pawn, Pawn, Pawn, Bishop, Bishop, Bishop, Knight, Rook, Queen][rng.usize(..9)];
        let color = Color::ALL[rng.usize(..2)];
        drop_piece(rng, board, kind, color, size);
    }
}

/// Two pawns that face each other, on some of the first `size` files.
fn rams(rng: &mut Rng, count: usize, size: usize) -> Board {
    let mut board = Board::EMPTY;
    for _ in 0..count {
        let (file, rank) = (File::ALL[rng.usize(..size)], rng.usize(1..size.min(6)));
        board.put(Square::new(file, Rank::ALL[rank]), Pawn.of(Color::White));
        board.put(Square::new(file, Rank::ALL[rank + 1]), Pawn.of(Color::Black));
    }
    board
}

#[test]
fn a_few_pieces_in_a_corner() {
    refute(1, 150, 1500, |rng| {
        let mut board = Board::EMPTY;
        drop_pieces(rng, &mut board, 4, 4);
        board
    });
}

#[test]
fn kings_shut_in_by_pawns() {
    refute(2, 150, 4000, |rng| {
        let mut board = rams(rng, 3, 4);
        drop_pieces(rng, &mut board, 4, 4);
        board
    });
}

#[test]
fn walls_across_the_board() {
    refute(3, 60, 10_000, |rng| {
        let mut board = rams(rng, 6, 8);
        drop_pieces(rng, &mut board, 3, 8);
        board
    });
}
