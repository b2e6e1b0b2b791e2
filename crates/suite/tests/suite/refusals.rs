use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{START, try_read};

#[track_caller]
fn refused(text: &str, parts: &[&str]) {
    let message = try_read(text).unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    refused("FEN ;D1 20\n\nFEN ;D1 twenty", &["mine:3", "twenty"]);
    refused("start ;D1 20\nFEN ;D1 20", &["mine:1", "does not start a FEN"]);
    refused("FEN ;D1 20 ;E2 400", &["mine:1", "E2 400"]);
    refused("FEN ;D1 20 ;D1 21", &["two counts"]);
    refused("FEN ;D65 1", &["limit of 64"]);
    refused("FEN ;D7 3.2E+09", &["rounded"]);
    refused("FEN,20,400,8,902,197,281", &["group"]);
    refused("FEN,20,#DIV/0!,8902", &["mine:1", "#DIV/0!"]);
    refused("fen\td1\td2\nFEN\t20\t#N/A", &["mine:2", "#N/A"]);
    refused("fen,d1\nFEN,20\nTotal,20", &["mine:3", "the row holds no FEN"]);
    refused("4k3/8/8 w,5\nFEN,20", &["mine:1", "8 ranks"]);
    refused("8/8 w - -,5\nFEN,20", &["mine:1", "8 ranks"]);
    refused("name,fen,d1\nbare,8/8/8 w,5", &["mine:2", "8 ranks"]);
    refused("4k/K2 w\t5\t25\nFEN\t20", &["mine:1", "does not start a FEN"]);
    refused("FEN ;D1 20\nFEN", &["mine:2", "no count"]);
    refused("FEN ;D1 20\n8/8/8/8/8/8/8/7K w - - ;D1 3", &["mine:2", "king"]);
    refused("[\n{\"fen\": \"FEN\", \"depth\": 1}]", &["mine:2", "`nodes` is missing"]);
}

#[test]
fn a_first_line_with_counts_or_most_of_a_fen_is_no_title() {
    let mistyped = START.replace('/', "\\");
    for first in ["kiwipete,48,2040", "kiwipete 48 2040", "kiwipete;48", &mistyped] {
        for rest in ["FEN,20", "FEN ;D1 20", "fen,d1\nFEN,20", "epd FEN\nperft 1 20"] {
            refused(&format!("{first}\n{rest}"), &["mine:1: "]);
        }
    }
}

#[test]
fn no_count_is_swallowed() {
    refused("name,fen,d1\n#1,mistyped,20\nb,FEN,20", &["mine:2", "no FEN"]);
    refused("name,fen,d1\n\"a,FEN,21\nb,FEN,21\n\"c\",FEN,20", &["mine:2", "not closed"]);
    refused("FEN,20\n# see,\"this\nFEN,21", &["mine:2", "not closed"]);
    refused("FEN ;id \"open ;D1 21 ;c0 \"x\" ;D2 400", &["mine:1", "quote"]);
    refused("FEN ;id start D1 21 ;D2 400", &["mine:1", "D1 21"]);
    refused("FEN ;c0 start d1 21 ;D2 400", &["mine:1", "d1 21"]);
    refused("epd FEN\nperft 1 20\nid a\nperft 2 400", &["mine:3", "mine:4"]);
    refused("FEN ;D1 20 ;400", &["mine:1", "400"]);
    refused("FEN ;D1 20\n;D2 400", &["mine:2"]);
}

#[test]
fn a_count_with_no_depth_is_not_blamed_on_the_generator() {
    for row in [
        "FEN,4865609",
        "FEN;400",
        "FEN\t8902\t197281",
        "FEN,\"4,865,609\"",
        "fen,depth,nodes\nFEN,,20",
    ] {
        refused(row, &["the depth is missing"]);
    }
    refused("FEN,5,4865609", &["`fen,depth,nodes`"]);
}

#[test]
fn every_format_names_all_its_bad_lines() {
    for text in [
        "FEN ;D1 20\n\nFEN ;D1 x\n8/8 w ;D1 1",
        "fen,d1\nFEN,20\nFEN,x\n8/8 w,1",
        "epd FEN\nperft 1 20\nperft 2 x\nepd 8/8 w\nperft 1 1",
        "[\n\n{\"fen\": \"FEN\", \"nodes\": [\"x\"]},\n{\"fen\": \"8/8 w\", \"nodes\": [1]}]",
        "version: 1\ncases:\n- {fen: FEN, counts: {1: x}}\n- {fen: 8/8 w, counts: {1: 1}}",
    ] {
        refused(text, &["2 bad lines", "mine:3: ", "mine:4: "]);
    }
}

#[test]
fn a_suite_with_no_case_is_refused() {
    for text in ["", "# nothing yet\n", "[]", "version: 1\ncases: []"] {
        refused(text, &["no case"]);
    }
}

#[test]
fn yaml_is_held_to_its_keys_and_version() {
    let case = "version: 1\ncases:\n  - fen: FEN\n";
    refused(&format!("{case}    count: {{1: 20}}"), &["mine:4", "`count`"]);
    let breakdown = "    counts: {1: 20}\n    breakdown: {1: {capture: 0}}";
    refused(&format!("{case}{breakdown}"), &["mine:5", "captures"]);
    refused("version: 3\nnew_key: 1\ncases: []", &["version 3", "newer"]);
    refused(&format!("{case}    moves: e2e4"), &["mine:3", "`version: 2`"]);
    refused("version: 2\ncases:\n  - fen: FEN\n    moves: e2e5", &["mine:4", "e2e5"]);
    refused("cases:\n  - fen: FEN", &["version: 1"]);
}

#[test]
fn yaml_past_its_limits_is_refused() {
    for before in ["cases: ", "cases:\n", "cases:\n- &a ", "name: it's\ncases: !list "] {
        refused(&format!("version: 1\n{before}{}", "[".repeat(100_000)), &["nest"]);
    }
    let (note, aliases) = ("x".repeat(1 << 20), "  - *case\n".repeat(20));
    refused(
        &format!("version: 1\ncases:\n  - &case {{fen: FEN, note: {note}}}\n{aliases}"),
        &["aliases"],
    );
}

const SAMPLES: [&str; 5] = [
    include_str!("version-1.yaml"),
    "name,fen,d1\n\"é\",FEN,20",
    "FEN, 20, 400",
    "FEN ;id \"é\" ;D1 20",
    "epd FEN\nperft 1 20",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(
        sample in select(&SAMPLES[..]),
        slips in prop::collection::vec((any::<Index>(), select(Vec::from_iter("é\n\t;,\"9[{# ".chars()))), 1..4),
    ) {
        let mut letters: Vec<_> = sample.replace("FEN", START).chars().collect();
        for (at, letter) in slips {
            *at.get_mut(&mut letters) = letter;
        }
        match try_read(&String::from_iter(letters)) {
            Ok(suite) => prop_assert!(suite.cases.iter().all(|case| !case.counts.is_empty())),
            Err(message) => prop_assert!(message.starts_with("mine"), "{message}"),
        }
    }
}
