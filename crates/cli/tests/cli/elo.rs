//! `plyforge elo`.

use serde_json::{Value, json};

use crate::matches::Venue;
use crate::support::{plyforge, plyforge_reading};

#[track_caller]
fn assert_near(actual: &Value, expected: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() < 1e-5, "{actual} is not {expected}");
}

fn games(count: usize, [white, black]: [&str; 2], result: &str) -> String {
    let game = |round| {
        format!(
            "[Round \"{white}{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\n{result}\n\n"
        )
    };
    (0..count).map(game).collect()
}

#[test]
fn counts_give_fishtests_figures() {
    let words = "elo --penta 10789,19328,33806,19402,10543 --elo0 -3 --elo1 1 --json";
    let report = plyforge(words.split(' ')).exits(0).json();
    for (field, expected) in [
        ("llr", 0.300_870),
        ("elo", -0.773_577),
        ("elo_error", 1.277_580),
        ("nelo", -0.951_629),
        ("los", 0.117_659),
    ] {
        assert_near(&report[field], expected);
    }
}

#[test]
fn a_test_in_progress_says_how_far_it_has_to_go() {
    let ran = plyforge("elo --penta 20,180,520,210,25 --elo0 0 --elo1 5".split(' '));
    insta::assert_snapshot!(ran.exits(0).stdout);
}

#[test]
fn a_tiny_sample_is_called_one_and_gives_no_nan() {
    for penta in ["0,0,0,0,0", "0,0,0,0,3", "[0, 0, 500, 0, 0]"] {
        let ran = plyforge(["elo", "--penta", penta, "--elo0", "0", "--elo1", "5"]);
        let text = ran.exits(0).prints("too few games").stdout.to_lowercase();
        assert!(!text.contains("nan") && !text.contains("inf"), "{text}");
    }
}

#[test]
fn bad_arguments_are_named() {
    for (words, complaint) in [
        ("elo --penta 1,2,3", "5 counts, not 3"),
        ("elo --penta -1,2,3,4,5", "`-1` is not a whole number"),
        ("elo --penta 1,2,3,4,5 --elo0 -1500 --elo1 -500", "within +/-230"),
        ("elo --penta 1,2,3,4,5 --elo0 1", "--elo1"),
        ("elo missing.pgn", "missing.pgn"),
        ("elo -", "no game has a result"),
    ] {
        plyforge(words.split(' ')).exits(2).complains(complaint);
    }
}

#[test]
fn a_matchs_pgn_gives_the_matchs_figures() {
    let venue = Venue::new();
    let words = "-engine name=a arg=style=greedy -engine name=b -each cmd=PUPPET nodes=1 -maxmoves 25 \
                 -openings file=book.pgn -rounds 12 -concurrency 4 -pgnout g.pgn --json";
    let played = venue.play(words).exits(0).json();
    let read = plyforge(["elo", "--json", venue.path("g.pgn").to_str().unwrap()]).exits(0).json();
    for field in ["games", "wins", "losses", "draws", "penta", "elo", "elo_error", "nelo", "los"] {
        assert_eq!(read[field], played[field], "{field}");
    }
}

#[test]
fn several_players_get_a_rating_list() {
    // Odds of 10 to 1 are 400 Elo.
    let pgn = [
        games(10, ["b", "c"], "1-0"),
        games(1, ["b", "c"], "0-1"),
        games(10, ["a", "b"], "1-0"),
        games(1, ["a", "b"], "0-1"),
        games(2, ["d", "c"], "0-1"),
        games(3, ["a", "c"], "*"),
    ];
    let ran = plyforge_reading(pgn.concat(), ["elo", "-", "--json"]).exits(0);
    let report = ran.complains("left out: 3 games").json();
    for (rank, name, elo) in [(0, "a", 400.0), (1, "b", 0.0), (2, "c", -400.0)] {
        let player = &report["players"][rank];
        assert_eq!(player["name"], name);
        assert_near(&player["elo"], elo);
        assert!(player["elo_error"].as_f64().unwrap() > 100.0);
    }
    assert_eq!(report["players"][3]["elo"], json!(null));
    insta::assert_snapshot!(plyforge_reading(pgn.concat(), ["elo", "-"]).exits(0).stdout);
}

#[test]
fn an_anchor_fixes_the_scale_of_the_list_and_its_page() {
    let venue = Venue::new();
    let results = [(10, "ab", "1-0"), (1, "ab", "0-1"), (2, "bc", "1/2-1/2"), (1, "cd", "1-0")];
    let pgn =
        results.map(|(count, names, result)| games(count, [&names[..1], &names[1..]], result));
    let elo = |flags: &[&str]| plyforge_reading(pgn.concat(), [&["elo", "-"], flags].concat());
    let page = venue.path("list.html");
    let report = elo(&["--anchor", "b=2000", "--html", page.to_str().unwrap(), "--json"]).json();
    for (rank, rating) in [(0, 2400.0), (1, 2000.0), (2, 2000.0)] {
        assert_near(&report["players"][rank]["elo"], rating);
    }
    assert_eq!(report["players"][1]["elo_error"], 0.0);
    let expected = json!({
        "player": "a", "opponent": "b", "games": 11, "points": 10.0, "wins": 10, "losses": 1, "draws": 0
    });
    assert_eq!(report["crosstable"][0], expected);
    let page = std::fs::read_to_string(page).unwrap();
    assert!(page.contains(">2400.0<") && page.contains(">10&#x2f;11<"), "{page}");
    elo(&["--anchor", "d=0"]).exits(2).complains("d cannot be the anchor");
    elo(&["--anchor", "e=0"]).exits(2).complains("e plays in none");
}

#[test]
fn a_game_that_is_cut_off_or_has_two_results_is_named_and_left_out() {
    let tags = "[White \"a\"]\n[Black \"b\"]\n[Result \"1-0\"]\n\n";
    let pgn = format!("{tags}1. e4 1-0\n\n{tags}1. e4 0-1\n\n{tags}1. e4 e5 2. Nf3");
    let ran = plyforge_reading(pgn, ["elo", "-", "--json"]).exits(0).complains("cut off");
    assert_eq!(
        ran.complains("moves end with 0-1").complains("left out: 2 games").json()["games"],
        1
    );
}
