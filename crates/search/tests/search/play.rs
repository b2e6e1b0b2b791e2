//! The chess that the search must know.

use plyforge_search::{Control, Request, Searcher};

use crate::{find, search, to_depth};

fn score(request: &Request) -> i32 {
    search(request).lines[0].score.centipawns()
}

#[test]
fn it_finds_the_only_winning_move() {
    for (fen, best, plies) in [
        // A knight's fork; an under-promotion that forks; a smothered mate.
        ("q3k3/8/8/3N4/8/8/7P/4K3 w - - 0 1", "d5c7", 6),
        ("8/2q1P1k1/8/8/8/8/P7/K7 w - - 0 1", "e7e8n", 8),
        ("5r1k/6pp/7N/3Q4/8/8/8/7K w - - 0 1", "d5g8", 8),
        // Fine's number 70, which takes the transposition table.
        ("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1", "a1b1", 32),
    ] {
        let request = to_depth(fen, plies);
        assert_eq!(search(&request).best_move(), Some(find(request.position(), best)), "{fen}");
    }
}

#[test]
fn mates_are_counted_in_moves_for_both_sides() {
    for (fen, moves) in [
        ("5r1k/6pp/7N/3Q4/8/8/8/7K w - - 0 1", 2),
        ("5rQk/6pp/7N/8/8/8/8/7K b - - 0 1", -1),
        ("R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1", 0),
        // Any move allows c8=N, though a queen would mate a move later.
        ("8/k1P4p/p7/P1K5/8/8/8/1R5B b - - 0 1", -1),
    ] {
        assert_eq!(search(&to_depth(fen, 8)).lines[0].score.moves_to_mate(), Some(moves), "{fen}");
    }
}

#[test]
fn a_stalemated_root_is_a_draw_with_no_move() {
    let result = search(&Request::new("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1".parse().unwrap()));
    assert_eq!((result.best_move(), result.lines[0].score.centipawns()), (None, 0));
}

#[test]
fn a_lost_game_is_saved_by_a_third_occurrence_but_not_by_a_second() {
    let mut request = to_depth("6nk/8/8/8/8/8/Q7/KR6 w - - 0 1", 4);
    let mut play = |moves: &str| {
        moves.split(' ').for_each(|uci| request.play(find(request.position(), uci)));
        score(&request)
    };
    assert!(play("b1c1 g8f6 c1b1") < -500);
    assert_eq!(play("f6g8 b1c1 g8f6 c1b1"), 0);
}

#[test]
fn a_perpetual_check_is_a_draw() {
    assert_eq!(score(&to_depth("6k1/6p1/8/7Q/8/8/rr4PP/q4N1K w - - 0 1", 10)), 0);
}

#[test]
fn the_fiftieth_move_draws_unless_it_mates() {
    assert_eq!(score(&to_depth("8/8/8/4k3/8/8/8/KQ6 w - - 99 80", 6)), 0);
    let mates = search(&to_depth("k7/8/1K6/8/8/8/8/7R w - - 99 80", 6));
    assert_eq!(mates.lines[0].score.moves_to_mate(), Some(1));
}

#[test]
fn two_bishops_mate_within_fifty_moves() {
    let mut searcher = Searcher::new(2).unwrap();
    let mut game = Request::new("8/8/8/4k3/8/8/8/KBB5 w - - 0 1".parse().unwrap());
    game.limits.nodes = Some(15_000);
    while let Some(mv) = searcher.search(&game, &Control::new(), |_| {}).best_move() {
        game.play(mv);
        assert!(game.position().fullmove_number() <= 50, "{}", game.position());
    }
    assert!(game.position().is_checkmate(), "{}", game.position());
}
