#![cfg(unix)]

mod revisions;

use std::fs;

use serde_json::json;

use crate::speed::{SUITE, assert_steady, mock};
use crate::support::{ENGINE, Ran, example, plyforge, plyforge_in};

/// Limits so wide that no load keeps two stand-ins from passing.
const LAX: [&str; 4] = ["--max-slowdown", "90", "--max-slowdown-changed", "90"];

fn compare(base: &str, new: &str, time: &str, more: &[&str]) -> Ran {
    let arguments =
        ["compare", &mock(base), &mock(new), "--suite", SUITE, "--time", time, "--no-profile"];
    // A match saves each fault in the folder that it runs in.
    let folder = tempfile::tempdir().unwrap();
    plyforge_in(&folder, arguments.iter().chain(more))
}

/// Compares two stand-ins for one round, which is too few to measure any but a gross slowdown.
fn glance(base: &str, new: &str, more: &[&str]) -> Ran {
    compare(base, new, "1ms", more)
}

/// Compares two stand-ins until there is a verdict.
fn settle(base: &str, new: &str, more: &[&str]) -> Ran {
    compare(base, new, "4m", more)
}

#[test]
fn an_unchanged_search_that_is_slower_fails() {
    let found = settle("", "pause=0.05", &["--json"]).exits(1).json();
    assert_eq!((&found["verdict"], &found["functional_change"]), (&json!("slower"), &json!(false)));
    let [low, ratio, high] =
        ["low", "ratio", "high"].map(|key| found["speed"][key].as_f64().unwrap());
    assert!(low <= ratio && ratio <= high && high < 0.99, "{found}");
}

#[test]
fn a_gross_slowdown_fails_however_little_time_there_is() {
    let found = glance("", "pause=0.2", &["--json"]).exits(1).json();
    assert_eq!((&found["outcome"], &found["verdict"]), (&json!("failed"), &json!("slower")));
}

#[test]
fn a_changed_search_has_its_own_limit_on_speed() {
    let found = settle("nodes=100000000", "nodes=1", &["--json"]).exits(1).json();
    assert_eq!((&found["verdict"], &found["functional_change"]), (&json!("slower"), &json!(true)));
    let lax = ["--max-slowdown-changed", "99.99999"];
    settle("nodes=1000", "nodes=1", &lax).exits(0).prints("only games can judge");
}

#[test]
fn a_run_that_measures_nothing_is_not_passed_in_any_report() {
    let folder = tempfile::tempdir().unwrap();
    let [page, notes] = ["r.html", "r.md"].map(|name| folder.path().join(name));
    let files = ["--html", page.to_str().unwrap(), "--markdown", notes.to_str().unwrap()];
    let ran = glance("", "", &files).exits(3).complains("binaries are identical");
    assert_steady("undecided", &ran.stdout);
    assert_steady("undecided_markdown", &fs::read_to_string(&notes).unwrap());
    let html = fs::read_to_string(&page).unwrap();
    assert!(html.contains("Undecided:") && !html.contains(r#"class="pass""#), "{html}");

    let found = glance("", "", &[&files[..], &["--json"]].concat()).exits(3).json();
    assert_eq!((&found["outcome"], &found["passed"]), (&json!("undecided"), &json!(false)));
    assert_eq!((&found["verdict"], &found["match"]), (&json!("inconclusive"), &json!(null)));
    glance("", "", &["--fail-on-inconclusive"]).exits(1);
}

#[test]
fn games_that_run_out_leave_it_undecided() {
    let games = ["--json", "--play", "--", "-each", "depth=1", "-rounds", "1"];
    let found = settle("", "odd=KP5r", &[&LAX[..], &games].concat()).exits(0).json();
    assert_eq!((&found["outcome"], &found["passed"]), (&json!("undecided"), &json!(false)));
    settle("nodes=100000000", "nodes=1", &games).exits(1);
}

#[test]
fn an_illegal_best_move_fails_the_side_that_made_it() {
    assert_steady("illegal_move", &glance("", "best=a1a1", &[]).exits(1).stdout);
    let found = glance("best=g1f3", "best=g1f3", &["--json"]).exits(1).json();
    assert_eq!(found["illegal_move"]["name"], "Rook ending");
    glance("best=a1a1", "", &[]).exits(3).complains("BASE answers `bestmove a1a1`");
}

#[test]
fn an_engine_that_counts_no_nodes_is_refused() {
    glance("nodes=0", "nodes=0", &[]).exits(3).complains("counts no nodes");
}

#[test]
fn the_same_search_needs_the_same_bench_of_its_own() {
    let same = [&LAX[..], &["--expect-same"]].concat();
    settle("", "", &same).exits(0).prints("to depths 3 to 4 in 2 positions, and its own bench");
    settle("own=none", "", &same).exits(0).prints("BASE has no bench of its own");
    settle("drift=1", "drift=1", &same).exits(0).prints("own bench does not repeat");
    glance("", "own=1001", &same).exits(1).prints("its own bench is 1001, and was 1000");
    glance("", "own=none", &same).exits(1).prints("its own bench is gone");
}

#[test]
fn a_changed_search_is_found_by_position() {
    let ran = glance("", "odd=KP5r", &["--expect-same"]).exits(1);
    ran.prints("Rook ending (changed)").prints("in 1 of 2 positions; 2001, was 2000");
}

#[test]
fn each_side_gets_its_own_options() {
    let found =
        glance("", "", &["--option", "Nodes=5", "--new-option", "Nodes=7", "--json"]).json();
    assert_eq!(found["signature"], json!({"base": 10, "new": 14}));
    assert_eq!(found["identical"], false);
}

#[test]
fn an_engine_that_is_not_deterministic_is_noticed() {
    let ran = glance("random=1", "random=1", &["--json"]);
    assert_eq!(ran.complains("BASE is not deterministic").json()["functional_change"], json!(null));
    let ran = glance("", "random=1", &["--json"]);
    assert_eq!(ran.complains("NEW is not deterministic").json()["functional_change"], true);
}

#[test]
fn a_wrong_perft_fails_before_anything_is_timed() {
    let faulty = format!("'{}' uci king-shields-itself", example("faulty"));
    let ran = plyforge(["compare", ENGINE, &faulty, "--no-moves", "--time", "1h"]).exits(1);
    let ran = ran.prints("move generation is wrong").prints("add --no-perft");
    ran.prints("plyforge verify --engine NEW --no-moves");
    plyforge(["compare", ENGINE, &mock("perft=400")]).exits(1).prints("only BASE can count");
    settle("", "perft=400", &[&LAX[..], &["--no-perft"]].concat()).exits(0).prints("skipped");
}

#[test]
fn our_own_engine_passes_every_check_against_itself() {
    let arguments = ["compare", ENGINE, ENGINE, "--suite", SUITE, "--json", LAX[0], LAX[1]];
    for more in [&["--expect-same", "--play"][..], &["--perft"]] {
        let found = plyforge(arguments.iter().chain(more)).exits(0).json();
        assert_eq!((&found["functional_change"], &found["match"]), (&json!(false), &json!(null)));
        assert_eq!(found["outcome"], "passed");
        assert!(found["perft"]["passed"].as_u64() > Some(0), "{found}");
    }
}

#[test]
fn a_changed_search_that_loses_its_games_fails() {
    // The stand-in answers e2e4 to everything, and so forfeits every game.
    let arguments = ["compare", ENGINE, &mock(""), "--suite", SUITE, "--time", "1ms", "--json"];
    let games = ["--play", "--", "-each", "depth=1", "-sprt", "elo0=0", "elo1=200"];
    // The match saves each fault in the folder that it runs in.
    let folder = tempfile::tempdir().unwrap();
    let found = plyforge_in(&folder, arguments.iter().chain(&games)).exits(1).json();
    assert_eq!((&found["match"]["sprt"], &found["match"]["wins"]), (&json!("H0"), &json!(0)));
}

#[test]
fn outside_text_stays_text_in_markdown_and_html() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    let reports = ["--markdown", "-", "--html", page.to_str().unwrap()];
    let ran = settle("", "odd='<b>|@x'", &[&LAX[..], &reports].concat());
    ran.exits(0).prints("### ✅ Passed").prints(r"\<b\>\|@&#8203;x").prints(r"| Start \<i\> |");
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("<svg") && page.contains("Start &lt;i&gt;") && !page.contains("<b>"));
}

#[test]
fn a_revision_without_a_build_is_pointed_at_the_flags() {
    plyforge(["compare", "HEAD~1", "HEAD"]).exits(3).complains("add --build and --binary");
}

#[test]
fn perft_that_is_asked_for_in_a_given_way_must_be_answered() {
    let ran = glance("", "", &["--perft-command", "perft"]).exits(3);
    assert_eq!(ran.complains("Unknown command").stdout, "");
}
