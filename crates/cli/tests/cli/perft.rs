//! `plyforge perft`. The counts are those of the Chess Programming Wiki.

use serde_json::json;

use crate::support::plyforge;

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

#[test]
fn divide_is_sorted_and_in_stockfishs_format() {
    let ran = plyforge(["perft", "2", "--divide"]).exits(0);
    assert!(ran.stdout.starts_with("a2a3: 20\na2a4: 20\nb1a3: 20\n"), "{ran:?}");
    assert!(ran.stdout.ends_with("h2h4: 20\n\nNodes searched: 400\n"), "{ran:?}");
}

#[test]
fn json_has_the_count_and_its_breakdown() {
    let flags = ["--stats", "--divide", "--json", "--hash", "1", "--backend", "portable"];
    let json = plyforge(["perft", "4", "--fen", KIWIPETE].iter().chain(&flags)).exits(0).json();
    assert_eq!((&json["nodes"], &json["backend"]), (&json!(4_085_603), &json!("portable")));
    assert_eq!(json["divide"].as_object().unwrap().len(), 48);
    let published = json!({
        "captures": 757_163, "en_passant": 1929, "castles": 128_013, "promotions": 15_172,
        "checks": 25_523, "discovered_checks": 42, "double_checks": 6, "checkmates": 43,
    });
    assert_eq!(json["stats"], published);
}

#[test]
fn castling_is_spelt_by_the_variant() {
    plyforge(["perft", "1", "--divide", "--fen", KIWIPETE]).prints("e1g1: 1");
    plyforge(["perft", "1", "--divide", "--fen", KIWIPETE, "--chess960"]).prints("e1h1: 1");
}

#[test]
fn moves_are_played_first() {
    plyforge(["perft", "1", "--moves", "f3 e7e5", "g4", "Qh4#"]).exits(0).prints("searched: 0");
    plyforge(["perft", "1", "--moves", "e5"]).exits(2).complains("e5");
}

#[test]
fn distinct_positions_are_counted_or_refused() {
    plyforge(["perft", "4", "--unique"]).exits(0).prints("Unique positions: 72078");
    plyforge(["perft", "7", "--unique", "--memory", "1"]).exits(2).complains("raise --memory");
}

#[test]
fn a_contradiction_is_a_warning_unless_strict() {
    let fen = "4k3/8/8/8/8/8/8/4K3 w K -";
    plyforge(["perft", "1", "--fen", fen]).exits(0).prints("searched: 5").complains("warning");
    plyforge(["perft", "1", "--fen", fen, "--strict"]).exits(2).complains("castling");
}

#[test]
fn bad_arguments_exit_2() {
    plyforge(["perft", "65"]).exits(2).complains("64");
    plyforge(["perft", "1", "--fen", "4k3/8/8/8/8/8/8/4K3 x"]).exits(2).complains("side to move");
    plyforge(["perft", "1", "--backend", "mmx"]).exits(2).complains("portable");
    plyforge(["perft", "1", "--threads", "0"]).exits(2).complains("--threads");
}
