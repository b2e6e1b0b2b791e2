//! Going on from a saved match.

use std::fs;

use super::{RIVALS, Venue};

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
fn a_game_that_was_half_written_is_played_again() {
    for (file, bytes_lost) in [("g.pgn", 100), ("g.epd", 3), ("config.json", 30)] {
        let venue = begun();
        let text = venue.read(file);
        venue.write(file, &text[..text.len() - bytes_lost]);
        // The journal's line comes first, so a game whose line is torn is in no other file.
        for (other, start) in [("g.pgn", "[Event "), ("g.epd", "\n")] {
            let text = venue.read(other);
            let end = text.trim_end().rfind(start).unwrap() + usize::from(start == "\n");
            if file == "config.json" {
                venue.write(other, &text[..end]);
            }
        }
        assert_as_unbroken(&venue, "--resume", 3);
    }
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
    Venue::new().play(&words).exits(0);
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

#[test]
fn version_1_opens_and_a_later_one_is_refused_by_name() {
    let (venue, sample) = (Venue::new(), include_str!("saved-v1.json"));
    fs::copy(crate::support::example("puppet"), venue.path("puppet")).unwrap();
    venue.write("config.json", sample.replace("\"version\":1", "\"version\":2"));
    venue.play("--resume").exits(2).complains("version 2");
    venue.write("notes.txt", "a match, to be resumed");
    venue.play("--resume notes.txt").exits(2).complains("not a match saved by Plyforge");
    venue.write("config.json", sample);
    venue.play("--resume").exits(0).complains("resuming after 3 games").prints("Games: 4,");
}
