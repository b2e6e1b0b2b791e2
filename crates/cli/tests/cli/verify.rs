//! `plyforge verify` and `plyforge suite --engine`, against an engine with planted faults.

mod connection;
mod reports;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Ran, example, plyforge, plyforge_in, run};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
/// So that a busy machine changes nothing.
const PATIENT: &str = "--seed 1 --timeout 60s";

fn faulty(arguments: &str) -> String {
    format!("{} {arguments}", shlex::try_quote(&example("faulty")).unwrap())
}

/// Runs `verify` on the test engine, whose `arguments` begin with its manner.
fn verify(arguments: &str, flags: &str) -> Ran {
    let flag = match arguments.split(' ').next() {
        Some("script") => "--script",
        Some("lines" | "draft") => "--lines",
        _ => "--engine",
    };
    let flags = shlex::split(&format!("{flags} {PATIENT}")).unwrap();
    plyforge(
        ["verify", flag, &faulty(arguments)].into_iter().chain(flags.iter().map(String::as_str)),
    )
}

fn findings(arguments: &str, flags: &str) -> Vec<Value> {
    let report = verify(arguments, &format!("--json --time 1m {flags}")).exits(1).json();
    report["findings"].as_array().unwrap().clone()
}

fn first_finding(arguments: &str, flags: &str) -> Value {
    findings(arguments, &format!("--max-findings 1 {flags}")).remove(0)
}

fn pieces(finding: &Value) -> usize {
    let board = finding["fen"].as_str().unwrap().split(' ').next().unwrap();
    board.chars().filter(char::is_ascii_alphabetic).count()
}

#[test]
fn planted_faults_are_found_shrunk_and_named() {
    // These take seconds in a debug build; `cargo xtask interop` runs them all.
    let slow = [
        "hash-",
        "hang-",
        "crash-after-256",
        "no-black-queen",
        "unmake-loses-rights",
        "h-pawn",
        "chess960",
    ];
    let list = run(assert_cmd::Command::new(example("faulty")).arg("--list")).stdout;
    let mut sizes = Vec::new();
    for line in list.lines().filter(|line| !slow.iter().any(|name| line.starts_with(name))) {
        let [name, kind, rule] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let finding = first_finding(&format!("uci {name}"), "");
        assert!(finding["kind"] == kind && finding["rule"] == rule, "{name}: {finding:#}");
        sizes.extend((kind == "moves").then(|| pieces(&finding)));
    }
    sizes.sort_unstable();
    assert!(sizes.len() >= 30 && sizes[sizes.len() / 2] <= 5, "{sizes:?}");
}

#[test]
fn ok_means_that_every_class_was_reached() {
    let short = verify("uci", "--time 1ms").exits(0).complains("give it more --time");
    assert!(
        short.prints("incomplete: no fault").stdout.lines().all(|line| !line.starts_with("ok"))
    );
    assert_eq!(verify("uci", "--time 1ms --json").json()["complete"], false);
    verify("uci", "--depth 3 --max-depth 2").exits(0).prints("incomplete: no fault to depth 2");
    verify("uci", "--depth 2").exits(0).prints("ok: no fault to depth 2");
    verify("uci", "--chess960 --time 300ms").exits(0).prints("no fault");
}

#[test]
fn a_slow_generator_gets_the_time_to_reach_every_class() {
    let ran = verify("uci counts-slowly", "--json --skip chess960").exits(0);
    let report = ran.complains("for up to 10 minutes").json();
    assert_eq!(report["coverage"]["reached"], report["coverage"]["total"]);
    assert_eq!(report["complete"], true);
}

/// The rules of the findings in positions that each show a symptom of their own.
fn rules_in(fault: &str, fens: &[&str]) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("symptoms.epd");
    fs::write(&list, fens.join("\n")).unwrap();
    let flags = format!(
        "--json --time 2s --max-depth 1 {}",
        shlex::try_quote(list.to_str().unwrap()).unwrap()
    );
    let report = verify(&format!("uci {fault}"), &flags).exits(1).json();
    report["findings"].as_array().unwrap().iter().map(|finding| finding["rule"].clone()).collect()
}

#[test]
fn the_symptoms_of_one_cause_are_one_finding() {
    let past_the_king = ["8/8/8/8/8/8/2k5/R3K3 w Q - 0 1", "8/8/8/8/8/8/1k6/R3K3 w Q - 0 1"];
    assert_eq!(rules_in("castles-past-enemy-king", &past_the_king), ["castling-through-check"]);
    let pin_and_check = ["k3r3/8/8/8/8/8/4B3/4K3 w - - 0 1", "k3r3/8/8/8/8/8/P7/4K3 w - - 0 1"];
    assert_eq!(rules_in("never-looks-at-the-king", &pin_and_check), ["pseudo-legal"]);
    let record = ["R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"];
    assert_eq!(rules_in("crash-after-answering-193-moves", &record), ["many-moves"]);
}

#[test]
fn a_crash_is_put_down_to_the_illegal_move_that_leads_to_it() {
    let position = "--depth 4 --fen 'k4r2/8/8/8/8/8/4N3/4K3 b - - 0 1'";
    let found = findings("uci pinned-knight-moves-and-lost-king-crashes", position);
    assert_eq!(found.iter().map(|finding| &finding["rule"]).collect::<Vec<_>>(), ["pin"]);
}

#[test]
fn a_total_alone_names_an_overflow() {
    let full_army = "rnbqkbnr/ppp2pp1/4p3/3N4/3PpPp1/8/PPP3PP/R1B1KBNR b KQkq f3 0 1";
    let flags = format!("--depth 1 --fen '{full_army}'");
    let finding = first_finding("totals list-of-16-pieces-and-en-passant", &flags);
    assert_eq!(finding["rule"], "many-movers");
}

#[test]
fn a_generator_that_takes_no_moves_makes_them_within_a_count() {
    let finding = first_finding("fen-in-perft rook-taken-by-promotion-keeps-right", "");
    assert_eq!(
        (&finding["rule"], &finding["moves"]),
        (&json!("unmake-or-hash-castling"), &json!([]))
    );
}

#[test]
fn every_dialect_leads_to_the_same_move() {
    let position = "--depth 2 --fen '4k3/2p1p3/8/3P4/1K6/8/P6P/8 b - - 0 1'";
    for manner in ["uci", "totals", "divide", "script", "lines"] {
        let finding = first_finding(&format!("{manner} no-en-passant-in-check"), position);
        assert_eq!(finding["fen"], "4k3/8/8/2pP4/1K6/8/8/8 w - c6 0 1", "{manner}");
        assert_eq!((&finding["missing"], &finding["depth"]), (&json!(["d5c6"]), &json!(1)));
        assert_eq!(
            finding["explanation"],
            "dxc6 is missing: en passant may capture the checking pawn."
        );
    }
}

#[test]
fn a_fault_within_a_deep_count_is_not_lost() {
    let position = "--depth 5 --fen '4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1'";
    let finding = first_finding("uci hash-lacks-rights", position);
    assert_eq!(
        (&finding["kind"], &finding["rule"]),
        (&json!("state"), &json!("unmake-or-hash-castling"))
    );
    assert_eq!((&finding["depth"], pieces(&finding)), (&json!(5), 4));
}

#[test]
fn a_hang_is_shrunk() {
    let fen = "7k/5Q2/8/8/8/2N5/1P6/K7 b - - 0 1";
    let engine = faulty("uci hang-in-stalemate");
    let ran =
        plyforge(["verify", "--engine", &engine, "--fen", fen, "--depth", "1", "--timeout", "2s"]);
    ran.exits(1).prints("It hangs").prints("position fen 7k/5Q2/8/8/8/8/8/K7 b - - 0 1");
}

#[test]
fn the_search_goes_on_after_a_finding_and_after_a_crash() {
    let found = findings(
        "uci crash-at-move-1000,pinned-knight-moves,b1-must-be-safe",
        "--max-findings 3 --max-depth 1",
    );
    let mut rules: Vec<_> = found.iter().map(|finding| finding["rule"].as_str().unwrap()).collect();
    rules.sort_unstable();
    assert_eq!(rules, ["castling-rook-attacked", "move-counters", "pin"]);
}

#[test]
fn known_gaps_do_not_bury_a_fault() {
    let gaps = "--pseudo-legal --skip castling,en-passant,promotion";
    verify("draft", &format!("{gaps} --time 300ms")).exits(0);
    assert_eq!(first_finding("draft no-h1-a8", gaps)["missing"], json!(["h1a8"]));

    let (engine, deep) =
        ("uci b1-must-be-safe,castles-through-check", format!("--depth 3 --fen '{KIWIPETE}'"));
    verify(engine, &deep).exits(1);
    verify(engine, &format!("{deep} --skip castling")).exits(0).prints("no fault to depth 3");
}

#[test]
fn chess960_is_switched_on_for_the_reader_too() {
    let finding = first_finding("uci castles-out-of-check", "--chess960");
    assert_eq!(finding["commands"][0], "setoption name UCI_Chess960 value true");
    assert_eq!(finding["rule"], "castling-out-of-check");
}

#[test]
fn a_suite_goes_on_after_a_crash() {
    let suite = |engine| {
        plyforge([
            "suite",
            "--json",
            "--chess960",
            "--max-depth",
            "2",
            "--timeout",
            "60s",
            "--engine",
            &faulty(engine),
        ])
    };
    let clean = suite("uci").exits(0).json();
    let crashing = suite("uci crash-in-double-check").exits(1).json();
    assert!(crashing["failures"][0]["error"].as_str().unwrap().contains("two checkers"));
    let count = |report: &Value, field| report[field].as_u64().unwrap();
    assert_eq!(count(&crashing, "passed") + count(&crashing, "failed"), count(&clean, "passed"));
}

#[test]
fn positions_that_no_game_reaches_are_left_out() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("own.epd"), "4k3/8/3N1N2/8/8/8/8/4K3 b - - 0 1\n").unwrap();
    let (engine, flags) = (faulty("uci"), format!("own.epd --time 1ms --log log {PATIENT}"));
    let ran =
        plyforge_in(&folder, ["verify", "--engine", &engine].into_iter().chain(flags.split(' ')));
    ran.exits(0).complains("left out 1 position");
    assert!(!fs::read_to_string(folder.path().join("log")).unwrap().contains("3N1N2"));
}
