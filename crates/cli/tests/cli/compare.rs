#![cfg(unix)]

mod revisions;

use std::fs;

use serde_json::json;

use crate::speed::{SUITE, mock};
use crate::support::{ENGINE, Ran, plyforge, plyforge_in};

/// Compares two stand-ins for one round, which is too few for any verdict on speed.
fn glance(base: &str, new: &str, more: &[&str]) -> Ran {
    let arguments = ["compare", &mock(base), &mock(new), "--suite", SUITE, "--time", "1ms"];
    plyforge(arguments.iter().chain(more))
}

/// Compares two stand-ins whose speeds are so far apart that no load can hide it.
fn settle(base: &str, new: &str, more: &[&str]) -> Ran {
    let arguments =
        ["compare", &mock(base), &mock(new), "--suite", SUITE, "--time", "4m", "--json"];
    plyforge(arguments.iter().chain(more))
}

#[test]
fn an_unchanged_search_that_is_slower_fails() {
    let found = settle("", "pause=0.05", &[]).exits(1).json();
    assert_eq!((&found["verdict"], &found["functional_change"]), (&json!("slower"), &json!(false)));
    let [low, ratio, high] =
        ["low", "ratio", "high"].map(|key| found["speed"][key].as_f64().unwrap());
    assert!(low <= ratio && ratio <= high && high < 0.99, "{found}");
}

#[test]
fn a_changed_search_is_not_failed_for_its_speed() {
    let found = settle("nodes=100000000", "nodes=1", &[]).exits(0).json();
    assert_eq!((&found["verdict"], &found["functional_change"]), (&json!("slower"), &json!(true)));
}

#[test]
fn time_that_runs_out_is_inconclusive() {
    let ran = glance("", "", &["--json"]).exits(0);
    let found = ran.complains("inconclusive").complains("binaries are identical").json();
    assert_eq!((&found["verdict"], &found["match"]), (&json!("inconclusive"), &json!(null)));
    glance("", "", &["--fail-on-inconclusive"]).exits(1);
}

#[test]
fn a_changed_search_is_found_by_position() {
    let ran = glance("", "odd=KP5r", &["--expect-same"]).exits(1);
    ran.prints("Rook ending *").prints("in 1 of 2 positions; 2001, was 2000");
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
    let ran = glance("random=1", "random=1", &["--json"]).exits(0);
    assert_eq!(ran.complains("BASE is not deterministic").json()["functional_change"], json!(null));
    let ran = glance("", "random=1", &["--json"]).exits(0);
    assert_eq!(ran.complains("NEW is not deterministic").json()["functional_change"], true);
}

#[test]
fn a_wrong_perft_fails_before_anything_is_timed() {
    let ran = glance("", "perft=400", &[]).exits(1);
    ran.prints("move generation is wrong").prints("and NEW gives 400").prints("plyforge verify");
}

#[test]
fn our_own_engine_passes_every_check_against_itself() {
    let arguments = ["compare", ENGINE, ENGINE, "--suite", SUITE, "--time", "1ms", "--json"];
    for more in [&["--expect-same", "--play"][..], &["--perft"]] {
        let found = plyforge(arguments.iter().chain(more)).exits(0).json();
        assert_eq!((&found["functional_change"], &found["match"]), (&json!(false), &json!(null)));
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
    let ran = glance("", "odd='<b>|@x'", &["--markdown", "-", "--html", page.to_str().unwrap()]);
    ran.exits(0).prints("### ✅ Passed").prints(r"\<b\>\|@&#8203;x").prints(r"| Start \<i\> |");
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("<svg") && page.contains("Start &lt;i&gt;") && !page.contains("<b>"));
}

#[test]
fn a_revision_without_a_build_is_pointed_at_the_flags() {
    plyforge(["compare", "HEAD~1", "HEAD"]).exits(3).complains("add --build and --binary");
}
