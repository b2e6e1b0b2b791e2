//! What `verify` prints and writes.

use std::fs;
use std::path::Path;

use super::{PATIENT, faulty, verify};
use crate::support::{Ran, plyforge_in};

const EVASION: &str = "--depth 2 --fen '4k3/2p1p3/8/3P4/1K6/8/P6P/8 b - - 0 1' --max-findings 1";

fn verify_in(folder: &Path, engine: &str, flags: &str) -> Ran {
    let flags = shlex::split(&format!("{flags} {PATIENT}")).unwrap();
    plyforge_in(
        folder,
        ["verify".to_owned(), "--engine".to_owned(), faulty(engine)].into_iter().chain(flags),
    )
}

#[test]
fn a_finding_is_shown_in_each_form() {
    let print =
        |flags| verify("uci no-en-passant-in-check", &format!("{EVASION} {flags}")).exits(1).stdout;
    let times = vec![
        (r"nodes, .*s\n", "nodes, TIME\n"),
        (r#""seconds": ?[\d.e-]+"#, r#""seconds": TIME"#),
        (r#"time="[\d.]+""#, r#"time="TIME""#),
    ];
    insta::with_settings!({filters => times}, {
        insta::assert_snapshot!("text", print(""));
        insta::assert_snapshot!("json", print("--json"));
        insta::assert_snapshot!("junit", print("--junit -"));
        insta::assert_snapshot!("suite", print("--save -"));
    });
    let page = print("--html -");
    assert!(page.contains("Failed: 1 fault") && page.matches("<svg").count() == 1, "{page}");
}

#[test]
fn an_incomplete_run_is_not_green() {
    verify("uci", "--time 1ms --junit -").exits(0).prints("<skipped");
    verify("uci", "--time 1ms --html -").exits(0).prints(r#"class="muted">Incomplete: no fault"#);
}

#[test]
fn saving_adds_every_kind_of_finding_and_the_suite_replays_each() {
    let folder = tempfile::tempdir().unwrap();
    let there_and_back = "g1f3 g8f6 f3g1 f6g8 ".repeat(12);
    let pawn_moves = ["a2a3 a7a6", "b2b3 b7b6", "c2c3 c7c6", "d2d3 d7d6", "a3a4 a6a5", "b3b4 b6b5"];
    let long_game = pawn_moves.map(|moves| format!("{there_and_back}{moves}")).join(" ");
    let faults = [
        ("no-en-passant-in-check", EVASION.to_owned()),
        ("crash-after-256-plies", format!("--depth 1 --moves '{long_game}'")),
        (
            "cannot-read-knight-promotion",
            "--depth 1 --fen '7k/P7/8/8/8/8/8/K7 w - -' --moves 'a7a8n h8h7'".into(),
        ),
        ("fen-keeps-old-rights", "--max-findings 1 --time 1m".into()),
        ("crash-after-answering-193-moves", "--max-findings 1 --time 1m".into()),
    ];
    for (fault, flags) in &faults {
        verify_in(folder.path(), &format!("uci {fault}"), &format!("{flags} --save s.yaml"))
            .exits(1);
    }
    let saved = fs::read_to_string(folder.path().join("s.yaml")).unwrap();
    verify_in(folder.path(), "uci no-en-passant-in-check", &format!("{EVASION} --save s.yaml"))
        .complains("nothing new");
    assert_eq!(fs::read_to_string(folder.path().join("s.yaml")).unwrap(), saved);

    let suite = |engine: &str| {
        plyforge_in(&folder, ["suite", "s.yaml", "--timeout", "60s", "--engine", &faulty(engine)])
    };
    let rules =
        ["en-passant-evasion", "long-game", "move-not-applied", "earlier-position", "many-moves"];
    for ((fault, _), rule) in faults.iter().zip(rules) {
        suite(&format!("uci {fault}")).exits(1).prints(rule).prints("plyforge verify");
    }
    suite("totals").exits(0);
}

#[test]
fn no_report_replaces_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("notes.txt", "Remember the milk.\n"), ("own.epd", "4k3/8/8/8/8/8/8/4K3 w - -\n")];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for flags in [
        "--save notes.txt",
        "--junit notes.txt",
        "--html notes.txt",
        "--log notes.txt",
        "own.epd --save own.epd",
        "--junit same --html same",
    ] {
        verify_in(folder.path(), "uci no-h1-a8", flags).exits(2);
    }
    for (name, text) in files {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
}
