use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::support::{PLYFORGE, Ran, plyforge, plyforge_reading};

/// Types `lines`, which commas part, into a game.
fn play(lines: &str, flags: &[&str]) -> Ran {
    plyforge_reading(lines.replace(", ", "\n"), ["play"].iter().chain(flags))
}

fn two_people(lines: &str) -> Ran {
    play(lines, &["--human"]).exits(0)
}

/// Starts a game whose input stays open, types `lines`, and waits for `prompt`.
fn leave_waiting(flags: &[&str], file: &Path, lines: &str, prompt: &str) -> Child {
    let mut command = Command::new(PLYFORGE);
    command.args(["play", "--human", "--pgn"]).arg(file).args(flags);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
    let mut printed = Vec::new();
    while !printed.ends_with(prompt.as_bytes()) {
        let mut byte = [0];
        child.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
        printed.extend(byte);
    }
    child
}

#[test]
fn two_people_play_to_mate_in_their_language() {
    play("f3, e5, g5, Zz9, g4, Dh4", &["--human", "--lang", "de"])
        .exits(0)
        .prints("'g5' is illegal")
        .prints("`help` lists")
        .prints("1. f3 e5 2. g4 Qh4# {Black wins by checkmate} 0-1");
}

#[test]
fn a_move_can_be_taken_back() {
    two_people("undo, e4, e5, undo, c5, quit, Nf3").prints("no move to take").prints("1. e4 c5 *");
    play("e4, undo, d4, resign", &["--color", "white", "--depth", "1"])
        .exits(0)
        .prints("\n1. d4 ")
        .prints("{Black wins by resignation} 0-1");
}

#[test]
fn an_offer_is_accepted_or_lapses() {
    two_people("e4, e5, Nf3 draw, accept").prints("2. Nf3 {Draw by agreement} 1/2-1/2");
    two_people("e4, e5, Nf3 (=), Nc6, Bb5, accept").prints("no draw offer stands").prints("Bb5 *");
    play("e4 draw", &["--human", "--no-offers-before", "30"]).exits(0).prints("before move 30");
}

#[test]
fn a_claim_needs_grounds() {
    two_people("Nf3, Nf6, Ng1, Ng8, Nf3, Nf6, Ng1, claim, claim Ng8")
        .prints("no grounds")
        .prints("4. Ng1 {Draw by threefold repetition} 1/2-1/2");
}

#[test]
fn the_engine_mates_and_takes_a_draw_only_when_worse() {
    let flags =
        |color| ["--color", color, "--depth", "3", "--fen", "k7/8/1K6/8/8/8/8/7R b - - 0 9"];
    play("Kb8 draw", &flags("black")).exits(0).prints("declines").prints("10. Rh8#");
    play("Rh2 draw", &flags("white")).exits(0).prints("Draw by agreement");
}

#[test]
fn the_lot_follows_the_seed() {
    let opening = |seed: u32| play("", &["--human", "--seed", &seed.to_string()]).exits(0).stdout;
    let has_white: Vec<_> = (0..8).map(|seed| opening(seed).contains("White: Player")).collect();
    assert!(has_white.contains(&true) && has_white.contains(&false));
    assert_eq!(opening(3).contains("White: Player"), has_white[3]);
}

#[test]
fn a_game_is_added_to_its_file_with_the_clocks() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "1. d4 *").unwrap();
    let path = file.path().to_str().unwrap();
    let flags =
        ["--human", "--color", "black", "--tc", "1h", "--opponent-tc", "2h/move", "--pgn", path];
    play("e4, e5, resign", &flags).exits(0);
    let text = fs::read_to_string(path).unwrap();
    assert!(text.starts_with("1. d4 *\n\n[") && text.contains("1. e4 {[%clk 2:00:00]}"), "{text}");
    assert!(text.contains("[BlackTimeControl \"3600\"]"), "{text}");
    assert_eq!(plyforge(["pgn", "check", "--results", "--json", path]).exits(0).json()["games"], 2);
}

#[test]
fn a_colon_parts_minutes_from_seconds_as_in_a_match() {
    for (flag, tag) in [("2:30+1", "150+1"), ("40/2:30", "40/150")] {
        play("", &["--human", "--tc", flag]).exits(0).prints(&format!("[TimeControl \"{tag}\"]"));
    }
}

#[test]
fn a_flag_falls_while_nothing_is_typed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut child = leave_waiting(&["--tc", "0.05"], file.path(), "", "Black wins by timeout");
    assert!(child.wait().unwrap().success());
    assert!(fs::read_to_string(&file).unwrap().contains("[Termination \"time forfeit\"]"));
}

#[cfg(unix)]
#[test]
fn the_game_is_saved_on_ctrl_c() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut child = leave_waiting(&[], file.path(), "e4\ne5\n", "White's move 2>");
    let _kept_open = child.stdin.take();
    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert!(child.wait().unwrap().success());
    assert!(fs::read_to_string(&file).unwrap().ends_with("1. e4 e5 *\n\n"));
}

#[test]
fn a_bad_start_is_refused() {
    play("", &["--tc", "fast"]).exits(2).complains("180+2");
    play("", &["--tc", "0+1"]).exits(2).complains("no time");
    play("", &["--fen", "4k3/8/8/8/8/8/8/4K3 w"]).exits(2).complains("dead position");
    play("", &["--engine", "./no-such-engine"]).exits(3).complains("did not start");
}

#[test]
fn a_game_is_never_added_to_a_file_of_another_kind() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in ["# Notes\n* buy milk\n", "[package]\nname = \"x\"\n", "8/8/8/8/8/8/8/K1k5 w - -\n"]
    {
        fs::write(&file, text).unwrap();
        let flags = ["--human", "--pgn", file.path().to_str().unwrap()];
        play("e4", &flags).exits(2).complains("is not plain PGN");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn a_game_that_follows_a_damaged_one_is_read_whole() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    for damaged in ["", "[Result \"1-0\"]\n1. d4 d5", "1. d4 {open"] {
        fs::write(&file, format!("[Event \"A\"]\n{damaged}")).unwrap();
        play("e4, e5, resign", &["--human", "--pgn", path]).exits(0);
        plyforge(["pgn", "convert", "--to", "uci", path]).prints("e2e4 e7e5\n");
    }
}

#[test]
fn the_dialogue_is_shown_in_full() {
    let flags =
        ["--human", "--color", "white", "--ascii", "--fen", "k7/8/1K6/8/8/8/8/7R b - - 0 9"];
    let ran = play("moves, Kb8 draw, Rh9, decline, Rh8", &flags).exits(0);
    let filters = vec![(r"\d{4}\.\d\d\.\d\d", "TODAY")];
    insta::with_settings!({ filters => filters }, { insta::assert_snapshot!("dialogue", ran.stdout) });
}

#[cfg(unix)]
#[test]
fn an_engine_loses_by_its_flag_or_by_an_illegal_move() {
    let against = |reply: &str, control| {
        let engine = format!(
            "sh -c 'while read c r; do case $c in uci) echo uciok;; isready) echo readyok;; \
             go) {reply};; stop) echo bestmove e2e4;; quit) exit;; esac; done'"
        );
        play("", &["--color", "black", "--engine", &engine, "--tc", control])
    };
    against(":", "0.05").exits(0).prints("{Black wins by timeout} 0-1");
    against("echo bestmove e2e5", "1h").exits(3).complains("`e2e5`").prints("wins by forfeit} 0-1");
}
