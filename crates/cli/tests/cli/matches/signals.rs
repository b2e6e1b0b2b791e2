//! Ctrl-C and `kill -9`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use plyforge_system::{Flock, flock};

use super::resume::{assert_as_unbroken, long_match};
use super::{RIVALS, Venue};
use crate::support::PLYFORGE;

fn start(venue: &Venue, words: &str) -> Child {
    start_under(venue, "true", words)
}

/// Starts a match after a command of the shell's, which may set limits.
fn start_under(venue: &Venue, limits: &str, words: &str) -> Child {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{limits}; exec \"$0\" \"$@\""), PLYFORGE]);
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
        let is_gone =
            || flock(&File::open(venue.path("alive")).unwrap(), Flock::TryExclusive).is_ok();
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

#[test]
fn matches_that_start_at_once_in_one_folder_each_get_a_journal() {
    let venue = Venue::new();
    venue.play(&format!("{RIVALS} -maxmoves 1")).exits(0);
    let words = format!("{RIVALS} -maxmoves 1 -wait 600000 -startup-ms 100000");
    let mut runners = Vec::from_iter((0..16).map(|_| start(&venue, &words)));
    for runner in &mut runners {
        assert!(BufReader::new(runner.stdout.as_mut().unwrap()).lines().nth(1).is_some());
    }
    runners.iter_mut().for_each(|runner| _ = signal(runner, "KILL"));
    let stderr = venue.play("--resume").exits(2).stderr;
    assert_eq!(stderr.matches(".json: dev vs base, after game 1").count(), 16, "{stderr}");
}

#[test]
fn a_low_soft_limit_of_open_files_is_raised() {
    let words =
        format!("{RIVALS} -maxmoves 1 -rounds 8 -concurrency 16 -wait 200 -startup-ms 100000");
    let ended = start_under(&Venue::new(), "ulimit -Sn 32", &words).wait_with_output().unwrap();
    assert!(ended.status.success());
}

/// The numbers of the games that a text holds whole.
fn whole_games(pgn: &str) -> Vec<u32> {
    let is_whole =
        |game: &&str| ["1-0\n\n", "0-1\n\n", "1/2\n\n"].iter().any(|end| game.ends_with(end));
    let number = |game: &str| game.split_once("[GameNumber \"")?.1.split_once('"')?.0.parse().ok();
    pgn.split("[Event ").filter(is_whole).filter_map(number).collect()
}

/// A limit on the size of files kills a match in the middle of a write, as a full disk would.
#[test]
fn no_game_is_lost_or_doubled_whenever_a_match_dies_and_whatever_becomes_of_its_files() {
    const ROUNDS: u32 = 80;
    const THEIRS: &str = "[Event \"Theirs\"]\n\n1. e4 1-0\n\n";
    let (venue, mut random) = (Venue::new(), fastrand::Rng::with_seed(16));
    let words = format!("{} -srand 5 -concurrency 2 --resume", long_match(ROUNDS));
    let text_of = |name: &str| fs::read_to_string(venue.path(name)).unwrap_or_default();
    let (mut taken, mut moved, mut in_doubt, mut prefix) = (Vec::new(), Vec::new(), 0, "");
    for step in 0..30 {
        let size = text_of("g.pgn").len().max(text_of("config.json").len());
        let blocks = if random.bool() { size / 512 + random.usize(1..16) } else { 1 << 20 };
        let mut runner = start_under(&venue, &format!("ulimit -c 0; ulimit -f {blocks}"), &words);
        let lines = BufReader::new(runner.stdout.as_mut().unwrap()).lines();
        let last_line = random.usize(..8);
        lines.take(if blocks < 1 << 20 { usize::MAX } else { last_line }).for_each(drop);
        thread::sleep(Duration::from_micros(random.u64(..3000)));
        runner.kill().unwrap();
        runner.wait().unwrap();

        let (pgn, action) = (text_of("g.pgn"), random.u8(..6));
        assert!(pgn.starts_with(prefix));
        if action > 2 || whole_games(&pgn).is_empty() {
            continue;
        }
        // Nobody can know whether a file that is gone had the game that was being written.
        in_doubt += usize::from(text_of("config.json").contains("\"written\":false"));
        taken.extend(whole_games(&pgn));
        if action > 0 {
            let name = format!("moved-{step}.pgn");
            fs::rename(venue.path("g.pgn"), venue.path(&name)).unwrap();
            moved.push((name, pgn));
        }
        prefix = if action == 2 { THEIRS } else { "" };
        if action != 1 {
            venue.write("g.pgn", prefix);
        }
    }
    let unbroken = Venue::new();
    let expected = unbroken.play(&format!("{words} -concurrency 1 --json")).exits(0).json();
    assert_eq!(venue.play(&format!("{words} --json")).exits(0).json(), expected);
    let [mut ends, mut expected_ends] =
        [&venue, &unbroken].map(|it| Vec::from_iter(it.read("g.epd").lines().map(String::from)));
    ends.sort();
    expected_ends.sort();
    assert_eq!(ends, expected_ends);

    let mut games = [taken, whole_games(&venue.read("g.pgn"))].concat();
    assert!(games.len() <= 2 * ROUNDS as usize + in_doubt);
    games.sort_unstable();
    games.dedup();
    assert!(games.into_iter().eq(1..=2 * ROUNDS));
    assert!(venue.read("g.pgn").starts_with(prefix));
    assert!(moved.len() > 2 && moved.iter().all(|(name, text)| venue.read(name) == *text));
}
