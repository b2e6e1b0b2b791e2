//! Going on from a saved match.

use super::{RIVALS, Venue};
use crate::support::Ran;

pub(super) fn long_match(rounds: u32) -> String {
    format!(
        "{RIVALS} -maxmoves 25 -openings file=book.pgn order=random -rounds {rounds} \
         -pgnout file=g.pgn append=false -epdout file=g.epd append=false"
    )
}

/// Checks that a resumed match came to the same games and totals as an unbroken one.
#[track_caller]
pub(super) fn assert_as_unbroken(venue: &Venue, resume: &str, rounds: u32) {
    let unbroken = Venue::new();
    let expected =
        unbroken.play(&format!("{} -srand 5 --json", long_match(rounds))).exits(0).json();
    assert_eq!(venue.play(&format!("{resume} --json")).exits(0).json(), expected);
    let games = |venue: &Venue| {
        let tags =
            ["GameNumber", "White", "Result", "PlyCount"].map(|tag| venue.tags("g.pgn", tag));
        let epd = venue.read("g.epd");
        let describe = |(at, end): (usize, &str)| {
            format!("{:?} {end}", tags.each_ref().map(|values| &values[at]))
        };
        let mut games = Vec::from_iter(epd.lines().enumerate().map(describe));
        games.sort();
        (tags[0].len(), venue.read("g.pgn").matches("\n\n").count(), games)
    };
    assert_eq!(games(venue), games(&unbroken));
}

fn begun() -> Venue {
    let venue = Venue::new();
    venue.play(&format!("{} -srand 5", long_match(3))).exits(0);
    venue
}

#[test]
fn the_openings_and_the_count_go_on_where_they_stopped() {
    let ran = begun().play("-config file=config.json -rounds 5").exits(0).prints("Games: 10,");
    assert!(ran.stdout.starts_with("Started game 7 of 10 "), "{}", ran.stdout);
    assert_as_unbroken(&begun(), "--resume -rounds 5", 5);
    assert_as_unbroken(&begun(), &format!("{} --resume", long_match(5)), 5);
}

#[test]
fn a_game_that_was_half_written_is_completed() {
    for (file, bytes_lost) in [("g.pgn", 100), ("g.epd", 3), ("config.json", 30)] {
        let venue = begun();
        let (text, games) = (venue.read(file), venue.read("g.pgn"));
        venue.write(file, &text[..text.len() - bytes_lost]);
        assert_as_unbroken(&venue, "--resume", 3);
        assert_eq!(venue.read("g.pgn"), games);
    }
}

#[test]
fn results_outlive_their_pgn_and_a_file_in_its_place_is_not_cut() {
    for theirs in ["", "[Event \"Theirs\"]\n\n1. e4 1-0\n\n", "[Event \"Theirs\"]\n\n1. e4"] {
        let venue = begun();
        venue.write("g.pgn", theirs);
        let ran = venue.play("--resume -rounds 4").exits(0).complains("resuming after 6 games");
        ran.complains("g.pgn is not as it was left").prints("Games: 8,");
        assert!(venue.read("g.pgn").starts_with(theirs));
        assert_eq!(venue.tags("g.pgn", "GameNumber"), ["7", "8"]);
    }
}

/// A match that a crash ends after its first game.
fn interrupt(venue: &Venue, flags: &str) -> Ran {
    let engines = "-engine name=a arg=fault=crash -engine name=b -each cmd=PUPPET";
    venue.play(&format!("{engines} -maxmoves 2 -rounds 1 {flags}")).exits(1)
}

#[test]
fn no_unfinished_match_is_replaced_and_resume_lists_them() {
    for (flags, name) in [("", "config"), ("-config outname=run.json", "run")] {
        let venue = Venue::new();
        (1..=3).for_each(|nodes| _ = interrupt(&venue, &format!("--nodes {nodes} {flags}")));
        if flags.is_empty() {
            let ran = venue.play("--resume").exits(2).complains("several matches here");
            ran.complains("config-3.json: a vs b, after game 1").complains("config.json: a");
        }
        let mut limits = ["", "-2", "-3"].map(|number| {
            let ran = venue.play(&format!("--resume {name}{number}.json -recover")).exits(0);
            let ran = ran.complains("resuming after 1 game");
            ran.stdout.split_once("Results of a vs b (").unwrap().1[..7].to_owned()
        });
        limits.sort();
        assert_eq!(limits, ["1 nodes", "2 nodes", "3 nodes"]);
    }
}

#[test]
fn resume_takes_the_match_that_is_unfinished_or_the_one_that_it_describes() {
    let venue = Venue::new();
    (1..=3).for_each(|nodes| _ = interrupt(&venue, &format!("--nodes {nodes}")));
    let described = "-engine name=a arg=fault=crash -engine name=b -each cmd=PUPPET nodes=3 \
                     -maxmoves 2 -rounds 1 --resume";
    venue.play(described).exits(0).complains("resuming after 1 game").prints("(3 nodes");
    venue.play("--resume config.json -recover").exits(0);
    venue.play("--resume -recover").exits(0).complains("resuming after 1 game").prints("(2 nodes");
}

#[test]
fn other_conditions_and_other_peoples_files_are_respected() {
    let venue = begun();
    venue.play("--resume -each nodes=2").exits(2).complains("the limits have changed");
    venue.play("--resume -srand 6").exits(2).complains("the openings have changed");

    let shared = venue.read("g.pgn") + "[Event \"another match\"]\n\n1. e4 1-0\n\n";
    venue.write("g.pgn", &shared);
    venue.play("--resume -rounds 4").exits(0);
    assert!(venue.read("g.pgn").starts_with(&shared));

    venue.write("config.json", "{\"mine\": true}");
    venue.play(RIVALS).exits(0);
    assert_eq!(venue.read("config.json"), "{\"mine\": true}");
    venue.play("--resume").exits(0).complains("resuming after 4 games");
}

#[test]
fn a_match_resumes_from_another_folder() {
    let venue = begun();
    let words = format!("--resume '{}' -rounds 4", venue.path("config.json").display());
    let elsewhere = Venue::new();
    elsewhere.play(&format!("{words} --html here.html")).exits(0);
    assert!(elsewhere.path("here.html").exists());
    assert_eq!(venue.tags("g.pgn", "Result").len(), 8);
}

#[test]
fn the_file_may_have_any_name_wherever_the_engines_stand() {
    for (words, file) in [
        ("PUPPET PUPPET --resume run.state", "run.state"),
        ("--resume run.state PUPPET PUPPET", "run.state"),
        ("--resume PUPPET PUPPET", "config.json"),
        ("PUPPET --resume PUPPET", "config.json"),
    ] {
        let (venue, words) = (Venue::new(), format!("{words} --nodes 1 -maxmoves 5"));
        venue.play(&format!("{words} -rounds 1")).exits(0).complains("a new one begins");
        assert!(venue.path(file).is_file(), "{words}");
        venue.play(&format!("{words} -rounds 2")).exits(0).complains("resuming after 2 games");
    }
    Venue::new().play("--resume run.state -rounds 2").exits(2).complains("there is no such file");
}
