//! Positions that other libraries have got wrong, and the limits of ours.

use plyforge_movegen::{Move, Position};

fn perft(position: &Position, depth: u32) -> usize {
    let below = |&mv| perft(&position.after(mv), depth - 1);
    if depth == 0 { 1 } else { position.legal_moves().iter().map(below).sum() }
}

fn find(position: &Position, uci: &str) -> Option<Move> {
    position.find_uci(uci.parse().unwrap())
}

fn after(moves: &str) -> Position {
    let play = |position: Position, uci| position.after(find(&position, uci).unwrap());
    moves.split(' ').fold(Position::START, play)
}

#[test]
fn reported_faults() {
    let cases: [(_, _, _, &[&str]); 4] = [
        ("4K3/8/8/8/1k3pPQ/8/8/8 b - g3 0 1", [9, 180, 1264], "f4f3", &["f4g3"]),
        ("6k1/8/8/1pP5/8/8/8/6K1 w - b6 0 2", [7, 41, 270], "c5b6", &[]),
        ("2k1r3/8/8/8/8/8/8/R3K2R w KQ - 0 1", [4, 64, 1531], "e1d1", &["e1g1", "e1c1"]),
        ("2k5/8/8/8/8/8/8/6KR w H - 0 1", [12, 55, 980], "g1h1", &[]),
    ];
    for (fen, counts, legal, illegal) in cases {
        let position = fen.parse().unwrap();
        assert_eq!([1, 2, 3].map(|depth| perft(&position, depth)), counts, "{fen}");
        assert!(find(&position, legal).is_some_and(|mv| position.is_legal(mv)), "{fen}");
        assert!(illegal.iter().all(|uci| find(&position, uci).is_none()), "{fen}");
    }
}

#[test]
fn the_record_position_has_218_moves() {
    let position: Position =
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1".parse().unwrap();
    assert_eq!(position.legal_moves().len(), 218);
}

#[test]
fn an_illegal_move_changes_nothing() {
    let mut position = Position::START;
    assert!(position.play(find(&after("e2e4"), "e7e5").unwrap()).is_err());
    assert_eq!(position, Position::START);
}

#[test]
fn keys_tell_rights_apart_but_not_move_orders() {
    assert_eq!(after("e2e4 e7e6 d2d4").key(), after("d2d4 e7e6 e2e4").key());
    assert_eq!(after("g1f3 g8f6 f3g1 f6g8").key(), Position::START.key());
    assert_ne!(after("a2a4 a7a5 a1a2 a8a7 a2a1 a7a8").key(), after("a2a4 a7a5").key());
    assert_ne!(after("e2e4 a7a6 e4e5 d7d5").key(), after("e2e4 d7d5 e4e5 a7a6").key());
}

#[test]
fn a_pass_gives_up_en_passant_and_is_refused_in_check() {
    let passed = after("e2e4 a7a6 e4e5 d7d5").after_pass().and_then(|next| next.after_pass());
    assert!(passed.unwrap().repeats(&after("e2e4 d7d5 e4e5 a7a6")));
    assert_eq!(after("e2e4 f7f5 d1h5").after_pass(), None);
}

#[test]
fn counters_stop_at_their_greatest_value() {
    let fen = format!("k7/8/8/8/8/8/8/7K b - - {0} {0}", u32::MAX);
    let position: Position = fen.parse().unwrap();
    let next = position.after(position.legal_moves()[0]);
    assert_eq!((next.halfmove_clock(), next.fullmove_number()), (u32::MAX, u32::MAX));
}
