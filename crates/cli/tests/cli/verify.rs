//! `plyforge verify` and `plyforge suite --engine`, against an engine with planted faults.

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
    let slow = ["hash-", "hang-", "crash-after", "no-black-queen", "unmake-loses-rights", "h-pawn"];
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
fn a_correct_generator_passes_in_every_dialect() {
    for (manner, dialect) in [
        ("uci", "go perft N"),
        ("totals", "perft N, totals only"),
        ("divide", "divide N"),
        ("script none", "perftree script"),
        ("lines", "a FEN a line"),
    ] {
        let report = verify(manner, "--json --time 300ms").exits(0).json();
        assert_eq!((&report["dialect"], &report["findings"]), (&json!(dialect), &json!([])));
    }
    verify("uci", "--chess960 --time 500ms").exits(0).prints("ok: no fault");
    verify("uci", "--time 1ms").exits(0).complains("got through only");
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
fn findings_become_a_suite_a_page_and_a_junit_report() {
    let folder = tempfile::tempdir().unwrap();
    let engine = faulty("uci king-shields-itself,en-passant-leaves-pawn");
    let flags =
        format!("--save s.yaml --html p.html --junit j.xml --time 4m --max-findings 2 {PATIENT}");
    plyforge_in(&folder, ["verify", "--engine", &engine].into_iter().chain(flags.split(' ')))
        .exits(1);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("p.html").matches("<svg").count(), 2);
    assert!(read("j.xml").contains(r#"name="moves: check-x-ray""#));

    let suite = |engine: &str| {
        plyforge_in(&folder, ["suite", "s.yaml", "--timeout", "60s", "--engine", engine])
    };
    suite(&engine)
        .exits(1)
        .prints("moves: check-x-ray")
        .prints("state: make-en-passant")
        .prints("plyforge verify");
    suite(&faulty("totals")).exits(0);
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

#[cfg(unix)]
#[test]
fn a_program_that_cannot_count_never_passes() {
    let engine = |otherwise: &str| {
        let uci = "uci) echo uciok;; isready) echo readyok;; position*) ;;";
        format!("sh -c 'while read -r line; do case $line in {uci} *) {otherwise};; esac; done'")
    };
    for (flag, command, complaint) in [
        ("--engine", "./absent".to_owned(), "no such program"),
        ("--engine", "sh -c 'echo no network >&2; exit 4'".to_owned(), "| no network"),
        ("--engine", "yes".to_owned(), "floods its output"),
        ("--engine", engine("echo Unknown command"), "has no perft command"),
        ("--engine", engine("echo bestmove e2e4"), "starts a search"),
        ("--engine", engine("echo xyzzy 7"), "prints garbage"),
        ("--engine", engine("yes"), "floods its output"),
        ("--engine", engine("exit 9"), "exited with code 9"),
        ("--script", "true".to_owned(), "without printing anything"),
        ("--script", "echo".to_owned(), "prints garbage"),
        ("--script", "yes".to_owned(), "floods its output"),
        ("--lines", "cat".to_owned(), "is not a move"),
        ("--lines", "true".to_owned(), "exited with code 0"),
    ] {
        plyforge(["verify", flag, &command, "--timeout", "60s"]).exits(3).complains(complaint);
    }
    plyforge(["verify", "--engine", "sleep 600", "--timeout", "100ms"])
        .exits(3)
        .complains("`uciok`");
    plyforge(["suite", "--engine", &engine("echo Unknown command")]).exits(3).complains("no perft");
}
