//! Matches that Plyforge 0.1.0 saved. The folders under `version-1` are its own work.

use std::fs;
use std::path::Path;

use super::Venue;
use crate::support::example;

fn saved(name: &str) -> Venue {
    let venue = Venue::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/matches/version-1");
    for file in fs::read_dir(folder.join(name)).unwrap().map(Result::unwrap) {
        venue.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    fs::copy(example("puppet"), venue.path("puppet")).unwrap();
    venue
}

#[test]
fn each_goes_on_with_the_openings_that_it_began_with() {
    for (name, games) in [("book", 8), ("generated", 32), ("odd", 5), ("finished", 4)] {
        let venue = saved(name);
        let ran = venue.play("--resume -wait 0 --json").exits(0).complains("has no identity");
        assert_eq!(ran.json()["games"], games);
        assert_eq!(venue.read("g.epd"), venue.read("whole.epd"), "{name}");
        assert!(!venue.play("--resume").exits(0).stderr.contains("warning"));
    }
}

#[test]
fn its_whole_command_line_resumes_it_too() {
    let venue = saved("generated");
    let words = "./puppet './puppet style=greedy' --nodes 1 --threads 1 -maxmoves 1 -rounds 3 \
                 -epdout file=g.epd --resume";
    venue.play(words).exits(0).complains("resuming after 3 games");
    assert!(venue.read("whole.epd").starts_with(&venue.read("g.epd")));
}

#[test]
fn its_half_written_game_is_played_again() {
    for (file, bytes_lost) in [("g.pgn", 100), ("g.epd", 3)] {
        let venue = saved("book");
        let text = venue.read(file);
        venue.write(file, &text[..text.len() - bytes_lost]);
        venue.play("--resume -wait 0").exits(0).complains("resuming after 2 games");
        assert_eq!(venue.read("g.epd"), venue.read("whole.epd"));
        assert_eq!(venue.tags("g.pgn", "Round").concat(), "11223344");
    }
}

#[test]
fn a_file_that_has_taken_the_place_of_its_own_is_not_cut() {
    let theirs = "[Event \"A torn game of someone else's\"]\n\n1. e4 e5 2.\n";
    for theirs in [theirs.to_owned(), theirs.repeat(7)] {
        let venue = saved("book");
        venue.write("g.pgn", &theirs);
        venue.play("--resume -wait 0").exits(0).complains("resuming after 3 games");
        assert!(venue.read("g.pgn").starts_with(&theirs));
    }
}

#[test]
fn a_later_version_or_another_file_is_refused_by_name() {
    let venue = saved("book");
    venue.write("config.json", venue.read("config.json").replace("\"version\":1", "\"version\":3"));
    venue.play("--resume").exits(2).complains("version 3");
    venue.write("notes.txt", "a match, to be resumed");
    venue.play("--resume notes.txt").exits(2).complains("not a match saved by Plyforge");
}
