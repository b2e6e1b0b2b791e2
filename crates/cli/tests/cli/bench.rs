#![cfg(unix)]

use std::fs;

use serde_json::json;

use crate::speed::{MOCK, Repository, SUITE, assert_steady, mock, plyforge_with_tool};
use crate::support::{Ran, plyforge, plyforge_in, plyforge_reading};

const BASELINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/speed/baseline-v1.json");

fn bench(settings: &str, more: &[&str]) -> Ran {
    plyforge(["bench", "--suite", SUITE, "--engine", &mock(settings)].iter().chain(more))
}

#[test]
fn each_position_is_searched_to_its_depth_and_the_nodes_are_summed() {
    let found = bench("odd=KP5r", &["--json"]).exits(0).json();
    assert_eq!((&found["nodes"], &found["instructions"]), (&json!(2001), &json!(null)));
    let figures = |key| [0, 1].map(|nth| found["positions"][nth][key].as_u64().unwrap());
    assert_eq!((figures("depth"), figures("nodes")), ([3, 4], [1000, 1001]));
    bench("", &[]).exits(0).prints("Rook ending").prints("\nBench: 2000\n");
}

#[test]
fn our_own_engine_repeats_its_signature_on_the_built_in_suite() {
    let saved = plyforge(["bench", "--depth", "3", "--save", "-"]).exits(0);
    assert_eq!(saved.stderr, "");
    plyforge_reading(saved.stdout, ["bench", "--depth", "3", "--baseline", "-"]).exits(0);
}

#[test]
fn version_1_of_the_baseline_is_written_and_read() {
    assert_eq!(bench("", &["--save", "-"]).exits(0).stdout, fs::read_to_string(BASELINE).unwrap());
    bench("", &["--baseline", BASELINE]).exits(0).prints("the signature is the baseline's");
}

#[test]
fn a_changed_signature_fails_and_names_the_position() {
    assert_steady("bench", &bench("odd=KP5r", &["--baseline", BASELINE]).exits(1).stdout);
    let found = bench("odd=KP5r", &["--baseline", BASELINE, "--json"]).exits(1).json();
    assert_eq!(found["baseline"]["changed"][0]["name"], "Rook ending");
}

#[test]
fn an_engine_that_does_not_repeat_itself_is_named_as_the_cause() {
    bench("random=1", &["--baseline", BASELINE]).exits(1).complains("not deterministic");
}

#[test]
fn an_illegal_best_move_fails_with_its_position() {
    let ran = bench("best=a1a1", &["--save", "-"]).exits(1);
    assert_eq!(ran.complains("`bestmove a1a1`").complains("RNBQKBNR w KQkq").stdout, "");
    // Legal in the start position, and not in the next.
    let found = bench("best=g1f3", &["--json"]).exits(1).json();
    assert_eq!(found["illegal_move"]["name"], "Rook ending");
}

#[test]
fn only_a_sound_and_repeatable_bench_replaces_a_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let (path, good) = (folder.path().join("b.json"), fs::read_to_string(BASELINE).unwrap());
    fs::write(&path, &good).unwrap();
    let save = ["--save", path.to_str().unwrap()];
    let both = [save[0], save[1], "--baseline", save[1]];
    bench("odd=KP5r", &both).exits(1).complains("the baseline is kept");
    bench("nodes=0", &save).exits(3).complains("counts no nodes");
    bench("random=1", &save).exits(3).complains("not deterministic");
    plyforge(["bench", "--native", "--engine", &mock("nodes=0"), save[0], save[1]]).exits(3);
    assert_eq!(fs::read_to_string(&path).unwrap(), good);
    bench("", &both).exits(0);
    bench("odd=KP5r", &save).exits(0);
    bench("odd=KP5r", &both).exits(0);
}

#[test]
fn no_report_is_written_over_an_engine_a_suite_or_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("engine.sh", MOCK), ("suite.yaml", SUITE), ("notes.json", MOCK)];
    for (name, from) in files {
        fs::copy(from, folder.path().join(name)).unwrap();
    }
    for command in [
        &["bench", "--engine", "sh engine.sh", "--save"][..],
        &["profile", "--engine", "sh engine.sh", "--svg"],
        &["compare", "sh engine.sh", "sh engine.sh", "--markdown"],
        &["compare", "sh engine.sh", "sh engine.sh", "--html"],
    ] {
        for (name, from) in files {
            plyforge_in(&folder, command.iter().chain(&[name, "--suite", "suite.yaml"])).exits(2);
            assert_eq!(fs::read(folder.path().join(name)).unwrap(), fs::read(from).unwrap());
        }
    }
}

#[test]
fn instructions_cannot_pass_against_a_baseline_that_has_none() {
    bench("", &["--instructions", "--baseline", BASELINE]).exits(2).complains("no instructions");
}

#[test]
fn a_baseline_that_does_not_fit_says_why() {
    let good = fs::read_to_string(BASELINE).unwrap();
    for (text, why) in [
        (good.replace("\"version\": 1", "\"version\": 2"), "version 2 of the format"),
        (good.replace("KP5r", "KP4r1"), "another suite, `two`: in place of Rook ending"),
        (good.replace("\"depth\": 4", "\"depth\": 5"), "to depth 5, not 4"),
        ("Bench: 2000".to_owned(), "not a baseline"),
    ] {
        plyforge_reading(text, ["bench", "--suite", SUITE, "--baseline", "-"])
            .exits(2)
            .complains(why);
    }
}

#[test]
fn a_position_that_cannot_be_searched_is_refused_by_its_line() {
    for (suite, why) in [
        ("\n8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", ":2: the position has no depth"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", ":1: the position has no legal move"),
        (
            "version: 1\ndepth: 0\ncases: [{fen: startpos}]",
            ":2: the depth of a search is 1 or more",
        ),
    ] {
        plyforge_reading(suite, ["bench", "--suite", "-"]).exits(2).complains(why);
    }
}

#[test]
fn an_engine_that_does_not_finish_is_timed_out() {
    bench("pause=600", &["--timeout", "3s"]).exits(3).complains("did not finish `go depth");
}

#[test]
fn a_native_bench_is_checked_against_the_nearest_bench_line() {
    let repository = Repository::new();
    let native = |settings| {
        plyforge_in(
            repository.path(),
            ["bench", "--native", "--engine", &mock(settings), "--commit"],
        )
    };
    repository.commit("Begin");
    native("").exits(2).complains("`Bench: 1234567`");
    repository.commit("Search\n\nBench: 7");
    repository.commit("Search more\n\nBench: 1,000 nodes");
    repository.commit("Mend the docs\n\nNo functional change");
    native("").exits(0).prints("Bench: 1000");
    native("nodes=7").exits(1).prints("states a bench of 1000");
}

#[test]
fn a_missing_or_forbidden_valgrind_has_its_own_message() {
    let arguments = ["bench", "--suite", SUITE, "--engine", &mock(""), "--instructions"];
    let count = |script| plyforge_with_tool("valgrind", script, &arguments).exits(3);
    count(None).complains("apt-get install valgrind");
    count(Some("echo 'mmap: Permission denied' >&2; exit 1")).complains("valgrind is not allowed");
}
