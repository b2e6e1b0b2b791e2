//! No habit of an engine is taken for a fault, and no fault for a habit.

use serde_json::json;

use super::{KIWIPETE, faulty, first_finding, verify};
use crate::support::plyforge;

/// Castling, en passant and promotions lie within two plies of these moves.
fn line() -> String {
    format!("--json --depth 2 --fen '{KIWIPETE}' --moves 'e1c1 h3g2 a2a4'")
}

#[test]
fn every_habit_connects_with_no_flags() {
    for (engine, dialect) in [
        ("uci", "go perft N"),
        ("totals", "perft N, totals only"),
        ("divide", "divide N"),
        ("fen-in-perft", "perft N FEN, totals only, no moves"),
        ("xboard", "setboard FEN, perft N, totals only"),
        ("console", "setboard FEN, divide N, no moves"),
        ("script none", "perftree script"),
        ("script takes-no-moves", "perftree script, no moves"),
        ("lines", "a FEN a line"),
        ("uci needs-new-game", "go perft N"),
        ("uci needs-new-game-always", "go perft N"),
        ("uci takes-no-moves", "go perft N, no moves"),
        ("uci does-not-flush", "go perft N"),
        ("uci counts-on-stderr", "go perft N"),
        ("uci omits-promotion-letter", "go perft N"),
        ("uci starts-slowly,has-no-chess960", "go perft N"),
        ("totals counts-only-at-prompt", "position fen FEN, perft N, totals only"),
    ] {
        let report = verify(engine, &line()).exits(0).json();
        assert_eq!(
            (&report["dialect"], &report["complete"]),
            (&json!(dialect), &json!(true)),
            "{engine}"
        );
    }
}

#[test]
fn flags_name_what_cannot_be_guessed() {
    verify("own-words", "").exits(3).complains("| unknown command").complains("--perft-command");
    let count = "--perft-command 'tally {depth} plies'";
    let load = "--position-command 'load {fen} then {moves}'";
    verify("own-words", count).exits(3).complains("--position-command");
    verify("own-words", &format!("{count} {load}"))
        .exits(3)
        .complains("| info string it is not time for a position")
        .complains("--init");
    let all = format!("{count} {load} --init unlock {}", line());
    assert_eq!(
        verify("own-words", &all).exits(0).json()["dialect"],
        "load FEN then MOVES, tally N plies"
    );
    let report = verify("uci", &format!("--no-moves {}", line())).exits(0).json();
    assert_eq!(report["dialect"], "go perft N, no moves");
    verify("lines", "--no-moves").exits(2).complains("--no-moves needs --engine");
}

#[test]
fn an_engine_that_does_not_obey_is_not_accused() {
    let ran = verify("uci ignores-position", "").exits(3).complains("does not count the position");
    insta::assert_snapshot!(ran.stderr.replace(&faulty("uci ignores-position"), "ENGINE"));
    verify("script ignores-position", "").exits(3).complains("does not count the position");
    verify("uci counts-a-ply-deeper", "").exits(3).complains("does not count to the depth");
    verify("uci has-no-chess960", "--chess960").exits(3).complains("does not play Chess960");
    plyforge(["suite", "--engine", &faulty("uci ignores-position")]).exits(3);
}

#[test]
fn a_generator_that_is_wrong_on_the_start_position_gets_its_finding() {
    for manner in ["uci", "totals", "fen-in-perft", "xboard", "script"] {
        let finding = first_finding(&format!("{manner} no-double-step"), "--depth 1");
        assert_eq!(finding["rule"], "pawn-double-step", "{manner}");
    }
}

#[test]
fn an_engine_may_end_a_game_or_want_to_hear_of_a_new_one() {
    let past_fifty_moves = "--depth 1 --fen '7k/8/8/8/8/8/8/KQ6 w - - 99 80' --moves 'b1b2 h8g8'";
    verify("xboard", past_fifty_moves).exits(0);
    let long_line = ["a2a3 a7a6", "b2b3 b7b6", "c2c3 c7c6"]
        .map(|pawns| "g1f3 g8f6 f3g1 f6g8 ".repeat(12) + pawns);
    verify("xboard", &format!("--depth 3 --moves '{}'", long_line.join(" "))).exits(0);

    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("rights.epd");
    std::fs::write(&list, "4k3/8/8/8/8/8/8/4K2R w K -\n4k3/8/8/8/8/8/8/4K2R w - -\n").unwrap();
    let engine = faulty("uci fen-keeps-old-rights,new-game-clears-rights");
    plyforge(["verify", "--engine", &engine, "--time", "1s", list.to_str().unwrap()])
        .exits(0)
        .complains("unless it is told of a new game");
}

#[test]
fn chess960_rights_are_written_as_the_engine_reads_them() {
    verify(
        "uci reads-only-x-fen",
        "--chess960 --depth 2 --fen '1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb -'",
    )
    .exits(0);
}

#[cfg(unix)]
#[test]
fn a_program_that_cannot_count_never_passes() {
    let engine = |otherwise: &str| {
        let uci = "uci) echo uciok;; isready) echo readyok;; position*|ucinewgame) ;;";
        format!("sh -c 'while read -r line; do case $line in {uci} *) {otherwise};; esac; done'")
    };
    for (flag, command, complaint) in [
        ("--engine", "./absent".to_owned(), "no such program"),
        ("--engine", "sh -c 'echo no network >&2; exit 4'".to_owned(), "| no network"),
        ("--engine", "yes".to_owned(), "floods its output"),
        ("--engine", engine("echo Unknown command"), "`plyforge check`"),
        ("--engine", engine("echo bestmove e2e4"), "starts a search"),
        ("--engine", engine("echo xyzzy 7"), "prints garbage"),
        ("--engine", engine("yes"), "floods its output"),
        ("--engine", engine("exit 9"), "exited with code 9"),
        ("--script", "true".to_owned(), "without printing anything"),
        ("--script", "echo".to_owned(), "prints garbage"),
        ("--script", "yes".to_owned(), "floods its output"),
        ("--lines", "cat".to_owned(), "is not a move"),
        ("--lines", "true".to_owned(), "exited with code 0"),
    ] {
        plyforge(["verify", flag, &command, "--timeout", "60s"]).exits(3).complains(complaint);
    }
    plyforge(["verify", "--engine", "sleep 600", "--timeout", "100ms"])
        .exits(3)
        .complains("`uciok`");
    plyforge(["suite", "--engine", &engine("echo Unknown command")]).exits(3).complains("no perft");
}
