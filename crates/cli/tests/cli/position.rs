use serde_json::{Value, json};

use crate::support::{plyforge, plyforge_in};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const SHUFFLE: &str = "Nf3 Nf6 Ng1 Ng8 ";

fn status(fen: &str, moves: &str, flags: &[&str]) -> Value {
    let arguments = ["position", "--json", "--fen", fen, "--moves", moves];
    plyforge(arguments.iter().chain(flags)).exits(0).json()
}

/// One of a case's expectations, as the report gives it.
fn observe(fen: &str, report: &Value, key: &str, expected: &Value) -> Value {
    let claims = |kind: &str| {
        let all = report["claims"].as_array().unwrap().iter();
        all.filter(|claim| claim["kind"] == kind)
            .map(|claim| claim["move"].is_null())
            .collect::<Vec<_>>()
    };
    match key {
        "over" => report["reason"].clone(),
        "occurrences" => report["occurrences"].clone(),
        "white_can_mate" => report["can_mate"]["white"].clone(),
        "black_can_mate" => report["can_mate"]["black"].clone(),
        "claim_threefold_now" => claims("threefold").contains(&true).into(),
        "claim_threefold_any" => (!claims("threefold").is_empty()).into(),
        "claim_fifty_now" => claims("fifty_moves").contains(&true).into(),
        "claim_fifty_any" => (!claims("fifty_moves").is_empty()).into(),
        "helpmate" => {
            let is_mate = status(fen, expected.as_str().unwrap(), &[])["reason"] == "checkmate";
            if is_mate { expected.clone() } else { Value::Null }
        }
        _ => panic!("{key} is not known"),
    }
}

#[test]
fn the_cases_from_bug_reports_pass() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("position/cases.json")).unwrap();
    assert_eq!(cases.len(), 11);
    for case in cases {
        let (fen, moves) = (case["fen"].as_str().unwrap(), case["moves"].as_str().unwrap());
        let report = status(fen, moves, &[]);
        for (key, expected) in case["expected"].as_object().unwrap() {
            assert_eq!(&observe(fen, &report, key, expected), expected, "{key} of {}", case["id"]);
        }
    }
}

#[test]
fn the_report_has_the_board_the_fen_and_the_moves() {
    plyforge(["position", "--ascii", "--moves", "e4", "f6", "Qh5"])
        .exits(0)
        .prints("5  .  .  .  .  .  .  . [Q]")
        .prints("rnbqkbnr/ppppp1pp/5p2/7Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 1 2")
        .prints("Black to move, in check")
        .prints("1: g6\n");
    let report = status(START, "e4 f6 Dh5", &["--lang", "de"]);
    assert_eq!(report["played"][2], json!({"uci": "d1h5", "san": "Dh5+"}));
    assert_eq!(report["legal"], json!([{"uci": "g7g6", "san": "g6"}]));
    assert_eq!((&report["check"], &report["result"]), (&json!(true), &json!("*")));
}

#[test]
fn a_mating_line_is_shown_on_request() {
    let arguments = ["position", "--fen", "k7/8/1K6/8/8/8/8/7R w", "--lines"];
    plyforge(&arguments[..3]).exits(0).prints("White can mate  yes\nBlack can mate  no\n");
    plyforge(arguments).exits(0).prints("yes, with help: 1. Rh8#\n");
}

#[test]
fn a_flag_or_a_resignation_loses_only_to_a_side_that_can_mate() {
    let fen = "4k1n1/8/8/8/8/8/8/3QK3 w";
    for (flags, result, reason) in [
        (["--flag", "white"], "1/2-1/2", "timeout"),
        (["--flag", "black"], "1-0", "timeout"),
        (["--resign", "white"], "1/2-1/2", "resignation"),
        (["--resign", "Black"], "1-0", "resignation"),
    ] {
        let report = status(fen, "", &flags);
        assert_eq!([&report["result"], &report["reason"]], [result, reason]);
    }
    assert_eq!(status(START, "f3 e5 g4 Qh4", &["--flag", "black"])["result"], "0-1");
}

#[test]
fn a_move_after_the_end_is_refused_unless_it_changes_nothing() {
    let moves = SHUFFLE.repeat(4) + "e4";
    plyforge(["position", "--moves", &moves]).exits(2).complains("9. e4").complains("fivefold");
    assert_eq!(status(START, &moves, &["--play-on"])["result"], "*");
    plyforge(["position", "--fen", "4k3/8/8/8/8/8/8/4K3 w", "--moves", "Ke2"])
        .exits(0)
        .prints("dead position")
        .complains("the game is over");
}

#[test]
fn the_fen_comes_in_three_styles_and_a_start_by_its_number() {
    let fen = |style| status(START, "e4", &["--fen-style", style])["fen"].to_string();
    assert!(fen("x-fen").contains(" b KQkq - "));
    assert!(fen("shredder").contains(" b HAha - "));
    assert!(fen("1994").contains(" b KQkq e3 "));
    plyforge(["position", "--start", "0"]).exits(0).prints("bbqnnrkr/").prints("position 0");
    plyforge(["position", "--start", "960"]).exits(2).complains("0 to 959");
}

#[test]
fn the_board_is_drawn_as_svg() {
    let folder = tempfile::tempdir().unwrap();
    plyforge_in(&folder, ["position", "--svg", "board.svg", "--arrow", "g1f3"]).exits(0);
    let with_arrow = std::fs::read_to_string(folder.path().join("board.svg")).unwrap();
    let plain = plyforge(["position", "--svg", "-"]).exits(0).stdout;
    assert!(plain.trim_end().ends_with("</svg>") && with_arrow.len() > plain.len());
    plyforge(["position", "--svg", "-", "--arrow", "g1f9"]).exits(2).complains("two squares");
}

#[test]
fn the_drawing_replaces_only_another_drawing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes"), "mine").unwrap();
    plyforge_in(&folder, ["position", "--svg", "notes"]).exits(2).complains("not an SVG");
    assert_eq!(std::fs::read_to_string(folder.path().join("notes")).unwrap(), "mine");
    for _ in 0..2 {
        plyforge_in(&folder, ["position", "--svg", "board.svg"]).exits(0);
    }
}

#[test]
fn the_whole_status_is_shown_as_text_and_as_json() {
    let arguments = ["position", "--fen", "k7/8/1K6/8/8/8/8/7R b - - 98 80", "--moves", "Kb8"];
    let show = |flags: &[&str]| plyforge(arguments.iter().chain(flags)).exits(0).stdout;
    insta::assert_snapshot!("text", show(&["--ascii", "--lines"]));
    let mated = plyforge(["position", "--moves", "f3 e5 g4 Qh4", "--json"]).exits(0);
    insta::assert_snapshot!("json", mated.stdout);
}

#[test]
fn tables_give_the_result_under_the_positions_own_clock() {
    // They hold only that the side with the queen wins, and that its DTZ is 11.
    let tables = concat!(env!("CARGO_MANIFEST_DIR"), "/../tablebase/tests/tables");
    let look_up = |fen: &str| status(fen, "", &["--tb", tables])["tablebase"].clone();
    let forced = json!({"wdl": "loss", "dtz": -12, "borderline": false, "best_move": "a8b8"});
    assert_eq!(look_up("k7/8/1K6/8/8/8/8/6Q1 b"), forced);
    assert_eq!(look_up("k7/8/1K6/8/8/8/8/6Q1 b - - 95 80")["wdl"], "blessed_loss");
    assert!(look_up(START).is_null());
    plyforge(["position", "--tb", tables, "--fen", "k7/8/1K6/8/8/8/8/6R1 b"])
        .exits(0)
        .complains("the table KRvK.rtbw is missing");
    plyforge(["analyse", "--tb", tables, "--depth", "1", "--fen", "k7/8/1K6/8/8/8/8/6Q1 b"])
        .exits(0)
        .prints("-250.00")
        .prints("Tablebase: White wins (DTZ -12, best move Kb8)");

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("KQvK.rtbw"), [0; 80]).unwrap();
    plyforge_in(&folder, ["position", "--tb", ".", "--fen", "k7/8/1K6/8/8/8/8/6Q1 b"])
        .exits(2)
        .complains("KQvK.rtbw is damaged");
}
