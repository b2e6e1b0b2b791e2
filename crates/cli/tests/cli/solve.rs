//! `plyforge solve`.

use serde_json::Value;

use crate::support::{Ran, plyforge, plyforge_in, plyforge_reading};

const MATE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
const FORK: &str = "q3k3/8/8/3N4/8/8/7P/4K3 w - -";
/// White mates in two by zugzwang, which a proof sees at once and a search only late.
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";
/// White mates in two, and Black, after the key, is mated in one.
const SMOTHER: &str = "5r1k/6pp/7N/3Q4/8/8/8/7K w - -";
const AFTER_THE_KEY: &str = "5rQk/6pp/7N/8/8/8/8/7K b - -";

fn solve(suite: &str, arguments: &[&str]) -> Ran {
    plyforge_reading(suite, [&["solve", "-"], arguments].concat())
}

fn verdicts(summary: &Value) -> Vec<bool> {
    summary["positions"].as_array().unwrap().iter().map(|row| row["solved"] == true).collect()
}

#[test]
fn each_kind_of_answer_is_judged() {
    let cases = [
        (FORK, "bm Nc7+;", true),
        (FORK, "bm h4 Nc7+;", true),
        (FORK, "bm h4;", false),
        (FORK, "am h4;", true),
        (FORK, "am Nc7+;", false),
        (FORK, "dm 2;", false),
        (SMOTHER, "dm 2;", true),
        (SMOTHER, "bm #2;", true),
        (SMOTHER, "bm #1;", false),
        (SMOTHER, "bm #-2;", false),
        (AFTER_THE_KEY, "bm #-1;", true),
    ];
    let suite: String = cases.iter().map(|(fen, answer, _)| format!("{fen} {answer}\n")).collect();
    let summary = solve(&suite, &["--nodes", "20000", "--json"]).exits(1).json();
    assert_eq!(verdicts(&summary), cases.map(|(.., is_solved)| is_solved));
    assert_eq!((&summary["solved"], &summary["total"]), (&6.into(), &11.into()));
}

#[test]
fn a_proof_wants_the_exact_distance_and_skips_longer_mates() {
    let suite = format!("{MORPHY} dm 2;\n{MORPHY} dm 3;\n{MORPHY} dm 9;\n{MORPHY}\n{FORK}\n");
    let summary = solve(&suite, &["--mate", "3", "--json"]).exits(1).json();
    assert_eq!(verdicts(&summary), [true, false, true, false]);
    assert_eq!(summary["skipped"], 1);
}

#[test]
fn the_text_names_what_failed_and_a_threshold_sets_the_exit_code() {
    let suite =
        format!("\u{feff}{FORK} bm Nc7+; id \"fork\";\r\n\r\n{FORK} bm h4; id \"a\x1b[2J\";\r\n");
    let ran = solve(&suite, &["--depth", "4"]).exits(1);
    let filters =
        vec![(r" in [\d.]+ \w+", " in TIME"), (r" +\+\d+\.\d\d", " SCORE"), (r"e \d\S+", "e")];
    insta::with_settings!({ filters => filters }, { insta::assert_snapshot!("rows", ran.stdout) });
    solve(&suite, &["--depth", "4", "--at-least", "1"]).exits(0);
}

#[test]
fn a_bad_suite_is_refused_before_any_search() {
    solve(&format!("{FORK} bm Nc7;\n{FORK} bm Qh5;\n"), &[]).exits(2).complains(":2: operation bm");
    solve(FORK, &[]).exits(2).complains(":1: there is no answer to check");
    solve("# nothing\n", &[]).exits(2).complains("holds no position");
    plyforge(["solve", "no-such-suite.epd"]).exits(2).complains("no-such-suite.epd");
}

#[test]
fn the_slips_of_public_suites_are_read() {
    let operations = ["bm #1; 00:00;", "bm Ra8#; - id \"x\";", "bm Ra8# id \"x\";"];
    let suite = operations.map(|operations| format!("// a note\n{MATE} {operations}\n")).concat();
    let summary = solve(&suite, &["--depth", "3", "--json"]).exits(0).json();
    assert_eq!(verdicts(&summary), [true; 3]);
    assert_eq!([&summary["positions"][1]["id"], &summary["positions"][2]["id"]], ["x", "x"]);
}

#[test]
fn every_bad_line_of_every_file_is_named_in_one_run() {
    let folder = tempfile::tempdir().unwrap();
    let suite = format!("{MATE} bm Qh5;\n{MATE} bm Ra8;\n{MATE}\n");
    for name in ["a.epd", "b.epd"] {
        std::fs::write(folder.path().join(name), &suite).unwrap();
    }
    let ran = plyforge_in(&folder, ["solve", "a.epd", "b.epd"]).exits(2);
    insta::assert_snapshot!("bad_lines", ran.stderr);
}

#[test]
fn the_log_never_replaces_a_suite() {
    let (folder, suite) = (tempfile::tempdir().unwrap(), format!("{MATE} bm Ra8;"));
    std::fs::write(folder.path().join("a.epd"), &suite).unwrap();
    plyforge_in(&folder, ["solve", "a.epd", "--log", "a.epd"]).exits(2).complains("an input");
    assert_eq!(std::fs::read_to_string(folder.path().join("a.epd")).unwrap(), suite);
}
