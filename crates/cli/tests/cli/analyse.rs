//! `plyforge analyse`.

use serde_json::{Value, json};

use crate::support::{ENGINE, plyforge};

const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w";

fn analyse(arguments: &[&str]) -> Value {
    plyforge([&["analyse", "--json"], arguments].concat()).exits(0).json()
}

#[test]
fn lines_come_in_san_as_the_search_deepens() {
    let fen = "q3k3/8/8/3N4/8/8/7P/4K3 w";
    let ran = plyforge(["analyse", "--depth", "5", "--fen", fen]).exits(0).prints("1. Nc7+ K");
    let rows = ran.prints("Best move for White: Nc7+").stdout;
    let depths: Vec<u32> =
        rows.lines().filter_map(|row| row.get(..5)?.trim().parse().ok()).collect();
    assert_eq!(depths, [1, 2, 3, 4, 5]);
    plyforge(["analyse", "--depth", "5", "--fen", fen, "--lang", "de"]).prints("1. Sc7+");
}

#[test]
fn json_has_a_line_for_each_move_asked_for() {
    let analysis =
        analyse(&["--moves", "e4 c5", "--depth", "4", "--multipv", "3", "--engine", ENGINE]);
    let lines = analysis["lines"].as_array().unwrap();
    assert_eq!(lines.len(), 3);
    assert!(lines.iter().all(|line| line["cp"].is_i64() && line["depth"] == 4));
    assert_eq!(analysis["best_move"], lines[0]["pv"][0]);
    assert_eq!(analyse(&["--nodes", "5000"])["nodes"], 5000);
}

#[test]
fn a_proof_gives_the_shortest_mate_and_every_key() {
    let morphy = analyse(&["--mate", "4", "--fen", MORPHY]);
    assert_eq!((&morphy["keys"], &morphy["lines"][0]["mate"]), (&json!(["a1a6"]), &json!(2)));
    let cooked = ["analyse", "--mate", "1", "--fen", "k7/8/1K6/8/8/8/8/6RR w"];
    insta::assert_snapshot!("two_keys", plyforge(cooked).exits(0).stdout);
    let mut document = analyse(&cooked[1..]);
    (document["engine"], document["nodes"], document["seconds"]) = Default::default();
    insta::assert_snapshot!("two_keys_json", format!("{document:#}"));
    let mated = plyforge(["analyse", "--mate", "3", "--fen", MORPHY, "--moves", "Ra6"]);
    mated.exits(0).prints("Black is mated in 1");
}

#[test]
fn a_proof_of_no_mate_has_no_lines() {
    let proof = analyse(&["--mate", "1", "--fen", MORPHY]);
    assert_eq!((&proof["lines"], &proof["best_move"]), (&json!([]), &Value::Null));
    assert_eq!(proof["no_mate_within"], 1);
    plyforge(["analyse", "--mate", "2"]).exits(0).prints("Proved: there is no mate in 2");
    plyforge(["analyse", "--mate", "9", "--nodes", "9999"]).exits(0).prints("having proved only");
}

#[test]
fn chess960_castles_by_taking_the_rook() {
    let analysis = analyse(&["--fen", "4rkr1/4p1p1/8/8/8/8/8/RK4R1 w G", "--mate", "1"]);
    assert!(analysis["keys"].as_array().unwrap().contains(&json!("b1g1")), "{analysis}");
}

#[test]
fn a_finished_game_needs_no_search() {
    let fools_mate = ["analyse", "--moves", "f3 e5 g4 Qh4"];
    plyforge(fools_mate).exits(0).prints("White is checkmated");
    assert_eq!(analyse(&fools_mate[1..])["lines"][0]["mate"], 0);
}

#[test]
fn mistakes_are_blamed_on_the_right_party() {
    plyforge(["analyse", "--fen", "8/8 w"]).exits(2).complains("--fen");
    plyforge(["analyse", "--depth", "0"]).exits(2);
    plyforge(["analyse", "--option", "Style=wild"]).exits(2).complains("no option `Style`");
    plyforge(["analyse", "--engine", "./no-such-engine"]).exits(3).complains("did not start");
}

/// An engine that answers `go` with `reply`, and `stop` with e2e4.
#[cfg(unix)]
fn scripted(reply: &str) -> String {
    format!(
        "sh -c 'while read c r; do case $c in uci) echo uciok;; isready) echo readyok;; \
         go) {reply};; stop) echo bestmove e2e4;; esac; done'"
    )
}

#[cfg(unix)]
#[test]
fn an_engine_that_ignores_its_limit_is_stopped() {
    let engine = scripted("echo info depth 9 nodes 900 score cp 7 pv e2e4");
    for limit in [["--nodes", "100"], ["--depth", "3"], ["--time", "1ms"]] {
        assert_eq!(analyse(&["--engine", &engine, limit[0], limit[1]])["lines"][0]["cp"], 7);
    }
}

#[cfg(unix)]
#[test]
fn another_engine_is_not_taken_at_its_word() {
    let illegal = scripted("echo bestmove e2e5");
    plyforge(["analyse", "--engine", &illegal]).exits(3).complains("gave `e2e5` as its best move");
    let boastful = scripted("echo info depth 1 score mate 1 pv e2e4");
    let ran = plyforge(["analyse", "--engine", &boastful, "--mate", "1", "--json"]).exits(0);
    assert_eq!(ran.complains("only looks for a mate").json()["mate_proved"], false);
}
