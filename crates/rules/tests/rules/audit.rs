use plyforge_rules::GameResult::{BlackWins, Draw, WhiteWins};
use plyforge_rules::Termination::{Normal, Resignation, Ruling, Timeout};
use plyforge_rules::{GameResult, Termination, audit};

use crate::{FOOLS_MATE, SHUFFLE, START, line, position};

const WALL: &str = "8/4k3/8/p2p2p1/P2P2P1/8/4K3/8 w - - 0 1";
const KNIGHT_AND_QUEEN: &str = "4k1n1/8/8/8/8/8/8/3QK3 w - - 0 1";

fn faults(fen: &str, moves: &str, result: GameResult, termination: Termination) -> Vec<String> {
    let found = audit(&position(fen), &line(fen, moves), Some(result), termination);
    found.iter().map(ToString::to_string).collect()
}

#[test]
fn a_lawful_record_passes() {
    for (fen, moves, result, termination) in [
        (START, FOOLS_MATE, BlackWins, Normal),
        (START, "e2e4 e7e5", Draw, Normal),
        (START, "e2e4 e7e5", BlackWins, Timeout),
        (START, "", Draw, Timeout),
        (START, &SHUFFLE.repeat(3), WhiteWins, Resignation),
        (KNIGHT_AND_QUEEN, "d1d2 g8f6", Draw, Timeout),
        (KNIGHT_AND_QUEEN, "", BlackWins, Ruling),
        ("k7/8/8/8/8/8/8/1Q5K w - - 0 1", "b1b7 a8b7", Draw, Normal),
    ] {
        assert_eq!(faults(fen, moves, result, termination), [""; 0], "{fen} {moves}");
    }
}

#[test]
fn each_contradiction_is_named() {
    for (fen, moves, result, termination, words) in [
        (START, FOOLS_MATE, Draw, Normal, "ended 0-1 by checkmate after Black's move 2"),
        (START, &SHUFFLE.repeat(5), Draw, Normal, "goes on for 4 plies"),
        (START, "e2e4", Draw, Timeout, "either side can still mate"),
        (WALL, "e2e3", Draw, Normal, "by dead position in its first position"),
        (WALL, "", WhiteWins, Timeout, "the result is 1-0, but the game ended 1/2-1/2"),
        (KNIGHT_AND_QUEEN, "", BlackWins, Timeout, "on time, but Black cannot mate"),
        (KNIGHT_AND_QUEEN, "", BlackWins, Resignation, "Article 5.1.2"),
    ] {
        let found = faults(fen, moves, result, termination);
        assert!(matches!(&found[..], [fault] if fault.contains(words)), "{words}: {found:?}");
    }
}

#[test]
fn terminations_are_read_as_sites_write_them() {
    for (text, expected) in [
        ("", Normal),
        ("Normal", Normal),
        ("Time forfeit", Timeout),
        ("Game drawn by timeout vs insufficient material", Timeout),
        ("timelord won by resignation", Resignation),
        ("adjudication", Ruling),
        ("Rules infraction", Ruling),
    ] {
        assert_eq!(Termination::from_description(text), expected, "{text}");
    }
}
