//! Ctrl-C and `kill -9`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use super::Venue;
use super::resume::{assert_as_unbroken, long_match};
use crate::support::PLYFORGE;

fn start(venue: &Venue, words: &str) -> Child {
    let mut command = Command::new(PLYFORGE);
    command.args(Venue::arguments(words)).current_dir(venue.path(""));
    command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

fn signal(runner: &mut Child, name: &str) -> Option<i32> {
    let kill = format!("kill -s {name} {}", runner.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    runner.wait().unwrap().code()
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let mut tries = (0..12_000).inspect(|_| thread::sleep(Duration::from_millis(10)));
    assert!(tries.any(|_| holds()));
}

/// A match in which so many games are stuck in their first search.
fn searching(venue: &Venue, fault: &str, games: usize) -> Child {
    let words = format!(
        "-engine name=a -engine name=b -each cmd=PUPPET args='fault={fault} lock=alive' tc=9999 \
         -rounds 999 -concurrency {games} -startup-ms 100000 --log log.txt"
    );
    let runner = start(venue, &words);
    let searches = || venue.read("log.txt").matches("> go wtime 9999000 btime 9999000\n").count();
    eventually(|| venue.path("log.txt").exists() && searches() == games);
    runner
}

#[test]
fn at_high_concurrency_no_game_waits_for_another_or_is_charged_for_it() {
    let venue = Venue::new();
    assert_eq!(signal(&mut searching(&venue, "ponder", 64), "INT"), Some(3));
}

#[test]
fn an_interruption_sends_stop_and_does_not_wait_for_the_search() {
    let venue = Venue::new();
    assert_eq!(signal(&mut searching(&venue, "ponder", 1), "INT"), Some(3));
    assert!(venue.read("log.txt").contains("a > stop"));
}

#[test]
fn an_engine_that_ignores_its_input_does_not_outlive_the_runner() {
    for name in ["KILL", "TERM", "INT"] {
        let venue = Venue::new();
        let mut runner = searching(&venue, "hang", 1);
        let is_gone = || File::open(venue.path("alive")).unwrap().try_lock().is_ok();
        assert!(!is_gone());
        signal(&mut runner, name);
        eventually(is_gone);
    }
}

#[test]
fn a_match_that_is_killed_again_and_again_comes_to_the_same_games() {
    const ROUNDS: u32 = 60;
    let venue = Venue::new();
    let words = format!("{} -srand 5 -concurrency 3 -wait 10 --resume", long_match(ROUNDS));
    for name in ["KILL", "INT", "KILL", "KILL"] {
        let mut runner = start(&venue, &words);
        let lines = BufReader::new(runner.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        lines.filter(|line| line.starts_with("Finished game")).nth(6);
        signal(&mut runner, name);
    }
    assert_as_unbroken(&venue, "--resume -wait 0", ROUNDS);
}
