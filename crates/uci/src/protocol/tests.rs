use std::time::Duration;

use super::*;

fn command(line: &str) -> Command {
    Command::parse(line).unwrap().unwrap()
}

fn info(line: &str) -> Info<'_> {
    let Some(Reply::Info(info)) = Reply::parse(line) else { panic!("not info: {line}") };
    info
}

#[test]
fn commands_are_written_as_they_are_read() {
    for line in [
        "uci",
        "debug on",
        "debug off",
        "isready",
        "setoption name Clear Hash",
        "setoption name Book File value C:\\my  books\\value.bin",
        "register later",
        "ucinewgame",
        "position startpos",
        "position fen 8/P7/8/8/8/8/8/k1K5 w - - 0 1 moves a7a8q",
        "go",
        "go ponder wtime 1 btime 2 winc 3 binc 4 movestogo 5",
        "go depth 1 nodes 18446744073709551615 mate 3 movetime 4",
        "go infinite searchmoves e2e4 d2d4",
        "go perft 3",
        "stop",
        "ponderhit",
        "quit",
    ] {
        assert_eq!(command(line).to_string(), line);
    }
}

#[test]
fn replies_are_written_as_they_are_read() {
    for line in [
        "id name Deep  Thought 2",
        "id author A and B",
        "option name Move Overhead type spin default 10 min -1 max 5000",
        "option name Style type combo default Very Solid var Very Solid var default var Risky",
        "option name Ponder type check default true",
        "option name Clear Hash type button",
        "option name Path type string default <empty>",
        "uciok",
        "readyok",
        "info depth 1 seldepth 2 multipv 3 score cp -4 upperbound nodes 5 nps 6 hashfull 7 tbhits 8",
        "info score mate 2 lowerbound time 9 currmove e2e4 currmovenumber 1 pv e2e4 e7e5",
        "info string depth 3 pv",
        "bestmove 0000",
        "bestmove e2e4 ponder e7e5",
        "copyprotection ok",
        "registration checking",
    ] {
        assert_eq!(Reply::parse(line).unwrap().to_string(), line);
    }
}

#[test]
fn unknown_words_and_odd_spacing_are_passed_over() {
    assert_eq!(command("\u{feff}joho \t debug   on\r"), Command::Debug(true));
    assert_eq!(Command::parse(" \r"), Ok(None));
    assert_eq!(command("go fast depth nodes 1e3").to_string(), "go nodes 1000");
    let info = info("info depth x wdl 1 2 3 pv e2e4  oops nodes 7\r");
    assert_eq!((info.depth, info.pv, info.nodes), (None, Some("e2e4  oops"), Some(7)));
}

#[test]
fn a_negative_clock_is_an_empty_one() {
    let Command::Go(go) = command("go wtime -15 btime 99.7") else { panic!("not go") };
    assert_eq!(go.time, [Some(Duration::ZERO), Some(Duration::from_millis(99))]);
}

#[test]
fn a_malformed_position_is_an_error() {
    assert_eq!(Command::parse("position"), Err(CommandError::NoPosition));
    assert_eq!(Command::parse("position startpos e2e4"), Err(CommandError::NoPosition));
    let bad_move = CommandError::BadMove("Nf3".to_owned());
    assert_eq!(Command::parse("position startpos moves e2e4 Nf3"), Err(bad_move));
}

#[test]
fn text_cannot_start_a_second_message() {
    let command = Command::set_option("Path", "a\nquit");
    assert_eq!(command.to_string(), "setoption name Path value a quit");
}

#[test]
fn having_no_move_has_many_spellings() {
    for line in ["bestmove", "bestmove (none)", "bestmove 0000 ponder 0000", "bestmove a1a1"] {
        let none = BestMove { best: None, ponder: None };
        assert_eq!(Reply::parse(line), Some(Reply::BestMove(none)));
    }
}
