//! `plyforge book`.

use std::collections::BTreeSet;

use crate::matches::Venue;
use crate::support::{example, plyforge, plyforge_in};

fn scores(epd: &str) -> Vec<i32> {
    let score = |line: &str| line.split_once(" ce ")?.1.strip_suffix(';')?.parse().ok();
    epd.lines().map(|line| score(line).unwrap()).collect()
}

#[test]
fn openings_are_distinct_within_the_window_and_the_same_on_any_number_of_threads() {
    let words = "book --count 20 --plies 5 --score 10..90 --nodes 300 --seed 1 --threads";
    let [one, three] = ["1", "3"].map(|n| plyforge(words.split(' ').chain([n])).exits(0).stdout);
    assert_eq!(one, three);
    assert_eq!(BTreeSet::from_iter(one.lines().map(|line| line.split(' ').next())).len(), 20);
    // Black is to move, and EPD scores for that side.
    assert!(scores(&one).iter().all(|score| (-90..=-10).contains(score)), "{one}");

    let venue = Venue::new();
    std::fs::write(venue.path("made.epd"), one).unwrap();
    let ran = venue.play("PUPPET PUPPET --nodes 1 -maxmoves 1 -rounds 1 -openings file=made.epd");
    assert!(!ran.exits(0).stderr.contains("warning"));
}

#[test]
fn any_engine_judges_the_games_of_a_file_and_too_few_is_a_failure() {
    let (venue, puppet) = (Venue::new(), example("puppet"));
    let book = |words: &str| {
        plyforge_in(
            venue.path(""),
            ["book", "--engine", &puppet].into_iter().chain(words.split(' ')),
        )
    };
    // The file's 64 games begin in eight ways, and the engine always says 68.
    let ran = book("--from book.pgn --plies 1 --count 9 --score -68..0").exits(1);
    assert_eq!(scores(&ran.complains("found 8 openings of 9").stdout), [68; 8]);
    assert_eq!(book("--from book.pgn --plies 2 --count 1").exits(1).stdout, "");
    assert_eq!(book("--plies 1 --count 21 --score -99..99").exits(1).stdout.lines().count(), 20);
    let ran = book("--chess960 --plies 0 --count 30 --score 0..99").exits(0);
    assert!(ran.stdout.lines().all(|line| line.contains("/pppppppp/8/8/8/8/PPPPPPPP/")));
    book("--count 1 --score 40..-40").exits(2).complains("the lower first");
    book("--count 1 --from missing.pgn").exits(2).complains("missing.pgn");
}
