//! `plyforge check`: its reports and exit codes. The checks have their tests in their own crate.

use std::fs;

use serde_json::json;

use crate::support::{ENGINE, Ran, example, plyforge, plyforge_in};

/// One check that fails, one that passes, and one that is skipped.
const CHECKS: [&str; 6] =
    ["--only", "hundredth-ply-mate,stalemate,perft", "--skip", "movegen", "--seed", "1"];

fn check(fault: &str, flags: &[&str]) -> Ran {
    let engine = format!("'{}' {fault}", example("flawed"));
    plyforge([&["check", "--engine", &engine], flags].concat())
}

#[test]
fn a_finding_is_explained_in_text_and_in_markdown() {
    let text = check("draw-before-mate", &CHECKS).exits(1).stdout;
    let markdown =
        check("draw-before-mate", &[&CHECKS[..], &["--markdown", "-"]].concat()).exits(1);
    let times = vec![(r"(depth|nodes|time) \d+", "$1 N"), (r"skipped, \d.*", "skipped, TIME")];
    insta::with_settings!({ filters => times }, {
        insta::assert_snapshot!("text", text);
        insta::assert_snapshot!("markdown", markdown.stdout);
    });
}

#[test]
fn json_has_the_checks_and_the_lines_to_paste() {
    let result = check("draw-before-mate", &[&CHECKS[..], &["--json"]].concat()).exits(1).json();
    let checks = result["checks"].as_array().unwrap().iter();
    let checks: Vec<_> = checks.map(|it| json!([it["id"], it["area"], it["status"]])).collect();
    let expected = json!([
        ["hundredth-ply-mate", "rules", "fail"],
        ["stalemate", "rules", "pass"],
        ["perft", "movegen", "skipped"],
    ]);
    assert_eq!(json!(checks), expected);
    let (finding, fen) = (&result["findings"][0], "6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80");
    assert_eq!(
        json!([finding["severity"], finding["fen"], finding["moves"]]),
        json!(["fail", fen, []])
    );
    assert_eq!(finding["commands"][4], format!("position fen {fen}"));
}

#[test]
fn reports_replace_only_their_own_kind() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let engine = format!("'{}' draw-before-mate", example("flawed"));
    let run = |flags: &[&str]| {
        plyforge_in(&folder, [&["check", "--engine", &engine], &CHECKS[..], flags].concat())
    };
    for _ in 0..2 {
        run(&["--junit", "a.xml", "--html", "a.html", "--markdown", "a.md"]).exits(1);
    }
    assert!(read("a.xml").contains(r#"tests="3" failures="1" errors="0" skipped="1""#));
    assert!(read("a.html").contains("<svg") && read("a.html").contains("Ra8# (a1a8)"));

    fs::write(folder.path().join("README.md"), "# Mine").unwrap();
    run(&["--markdown", "README.md"]).exits(2);
    assert_eq!(read("README.md"), "# Mine");
}

#[test]
fn only_a_failure_exits_with_1() {
    check("bishop-wins", &["--only", "dead-position"]).exits(0).prints("WARN dead-position");
    check("", &["--only", "keys", "--key-command", "nothing"]).exits(3).prints("no verdict");
    check("", &["--only", "rulez"]).exits(2).complains("--list");
    check("", &["--option", "Hush=1"]).exits(2);
    check("no-such-fault", &[]).exits(3).complains("exited with code 2");
    plyforge(["check", "--list"]).exits(0).prints("stop-at-once");
}

#[test]
fn our_engine_keeps_the_rules() {
    plyforge(["check", "--engine", ENGINE, "--only", "rules"]).exits(0).prints("ok: ");
}
