use serde_json::json;

use crate::support::{plyforge, plyforge_reading};

const HELPMATE: &str = "8/8/8/8/3N4/p7/8/k1K5 b - - 0 1";
const WALL: &str = "8/4k3/8/p2p2p1/P2P2P1/8/4K3/8 w - - 0 1";

#[test]
fn each_yes_has_a_line_that_mates() {
    let file = format!("\u{feff}# two positions\r\n{HELPMATE}\r\n\r\n{WALL} id \"wall\";");
    let report = plyforge_reading(file, ["winnable", "-", "--json"]).exits(0).json();
    let dead = json!({
        "line": 4, "fen": WALL, "white": false, "black": false, "white_line": null, "black_line": null
    });
    assert_eq!(report["positions"][1], dead);
    for (side, result) in [("white_line", "1-0"), ("black_line", "0-1")] {
        let line = report["positions"][0][side].as_array().unwrap().iter();
        let arguments = ["position", "--json", "--fen", HELPMATE, "--moves"].into_iter();
        let end = plyforge(arguments.chain(line.map(|mv| mv.as_str().unwrap()))).exits(0).json();
        assert_eq!([&end["result"], &end["reason"]], [result, "checkmate"]);
    }
}

#[test]
fn quick_mode_only_rules_out() {
    plyforge_reading(format!("{HELPMATE}\n{WALL}\n"), ["winnable", "-", "--quick"])
        .exits(0)
        .prints(&format!("?      ?      {HELPMATE}\nno     no     {WALL}\n"));
}

#[test]
fn the_order_is_kept_across_threads_and_batches() {
    let padding = " ".repeat(2000);
    let fens: Vec<_> =
        (1..=600).map(|number| format!("4k3/8/8/8/8/8/8/4K3 w - - 0 {number}")).collect();
    let file = fens.join(&format!("{padding}\n"));
    let report =
        plyforge_reading(file, ["winnable", "-", "--json", "--threads", "3"]).exits(0).json();
    let answered = report["positions"].as_array().unwrap().iter().map(|answer| &answer["fen"]);
    assert_eq!(answered.collect::<Vec<_>>(), fens.iter().collect::<Vec<_>>());
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_answered() {
    let file = format!("{WALL}\n8/8/8 w\n{WALL} stray\n{WALL}\n");
    let ran = plyforge_reading(file, ["winnable", "-", "--json"]).exits(2);
    let report = ran.complains(":2: ").complains(":3: ").complains("2 bad lines").json();
    assert_eq!(report["positions"][1]["line"], 4);
    plyforge_reading("", ["winnable", "-"]).exits(2).complains("no position");
    plyforge_reading("8".repeat(70_000), ["winnable", "-"])
        .exits(2)
        .complains(":1: the line is over");
}

#[test]
fn it_reads_the_lists_that_other_commands_read() {
    let mate = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
    let file = format!("Mates\n// a\n% b\n; c\n{mate} bm Ra8#\n{mate} bm #1; 00:00;\n{mate},1-0\n");
    let ran = plyforge_reading(file, ["winnable", "-", "--json", "--quick"]).exits(0);
    assert_eq!(
        ran.complains(":1: this line is taken for a title").json()["totals"]["positions"],
        3
    );
}

#[test]
fn an_error_names_every_bad_line() {
    let file = format!("kiwipete,48,2039\n{WALL}\n{}", "8/8/8 w\n".repeat(20));
    let ran = plyforge_reading(file, ["winnable", "-", "--quick"]).exits(2);
    ran.complains("21 bad lines").complains(":1: ").complains(":22: ");
}
