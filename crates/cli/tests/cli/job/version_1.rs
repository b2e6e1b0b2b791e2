//! Jobs that Plyforge 0.1.0 made, and partly did. Each expected value is what it went on to give.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::{TempDir, tempdir};

use super::results;
use crate::support::{ENGINE, PLYFORGE, Ran, run};

/// The folder in which they were made.
const HOME: &str = "/tmp/version-1";

/// Copies a job and its files to a new folder, and seals it again as if it had been made there.
fn bring(job: &str) -> TempDir {
    let from = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/job/version-1");
    let folder = tempdir().unwrap();
    let to = folder.path();
    fs::create_dir_all(to.join(job).join("results/000")).unwrap();
    let own = ["units.jsonl", "games-written"].map(|name| format!("{job}/{name}"));
    for name in ["engine.sh", "other.sh", "book.epd", &own[0], &own[1]] {
        if from.join(name).exists() {
            fs::copy(from.join(name), to.join(name)).unwrap();
        }
    }
    let reseal = |file: &Path, old: &str, new: &str| {
        let text = fs::read_to_string(file).unwrap();
        let (head, content) = text.strip_suffix("}\n").unwrap().split_once("\"content\":").unwrap();
        let [before, after] = [content, &content.replace(old, new)]
            .map(|content| format!("{:x}", Sha256::digest(content)));
        assert!(head.starts_with("{\"version\":1,") && head.contains(&before));
        let text = text.replace(old, new).replace(&before, &after);
        fs::write(to.join(file.strip_prefix(&from).unwrap()), text).unwrap();
        [before, after]
    };
    let [old_id, new_id] = reseal(&from.join(job).join("job.json"), HOME, to.to_str().unwrap());
    for result in results(&from.join(job)) {
        reseal(&result, &old_id, &new_id);
    }
    folder
}

/// From another folder than the job's own. The engines are scripts that run `$ENGINE`.
fn visit(folder: &TempDir, action: &str, job: &str) -> Ran {
    let mut command = Command::new(PLYFORGE);
    command.env("ENGINE", ENGINE).args(["job", action]).arg(folder.path().join(job)).arg("--json");
    run(&mut command)
}

fn lines(folder: &TempDir, file: &str, start: &str) -> Vec<String> {
    let text = fs::read_to_string(folder.path().join(file)).unwrap();
    text.lines().filter(|line| line.starts_with(start)).map(str::to_owned).collect()
}

#[test]
fn a_count_goes_on_with_its_flags() {
    let result = visit(&bring("count"), "run", "count").exits(0).json()["result"].clone();
    assert_eq!(
        [&result["nodes"], &result["backend"], &result["hash_mib"]],
        [&json!(8902), &json!("portable"), &json!(2)]
    );
}

#[test]
fn a_suite_goes_on_with_its_engine_and_no_other() {
    let folder = bring("checks");
    assert_eq!(visit(&folder, "status", "checks").exits(0).json()["done"], 1);
    assert_eq!(visit(&folder, "run", "checks").exits(0).json()["done"], 2);

    let folder = bring("checks");
    fs::write(folder.path().join("engine.sh"), "#!/bin/sh\n").unwrap();
    visit(&folder, "run", "checks").exits(2).complains("engine.sh has changed");
}

#[test]
fn a_match_goes_on_in_its_book_and_says_what_it_cannot_know() {
    let folder = bring("unfinished");
    let ran = visit(&folder, "run", "unfinished").exits(0).complains("cannot be noticed");
    assert_eq!(ran.json()["result"]["games"], 6);
    let boards = lines(&folder, "unfinished.pgn", "[FEN ");
    let ranks = ["r3k3/4p3/", "4k3/3pp3/", "4k3/8/"].into_iter().flat_map(|ranks| [ranks; 2]);
    assert!(boards.iter().zip(ranks).all(|(board, ranks)| board.contains(ranks)), "{boards:?}");
}

#[test]
fn a_match_goes_on_with_the_openings_that_it_would_have_generated() {
    let folder = bring("generated");
    visit(&folder, "run", "generated").exits(0);
    let games = lines(&folder, "generated.pgn", "1. ");
    let games: Vec<_> = games.iter().map(|line| line.replace(" {book}", "")).collect();
    let [first, second] =
        ["1. Nc3 e6 2. f3 Nf6 3. e4 d5 4. Bb5+", "1. h3 d6 2. e4 c5 3. d4 Nc6 4. f3"];
    assert_eq!(games, [first, first, second, second]);
}

#[test]
fn a_finished_match_needs_no_engine_and_writes_no_game_again() {
    let folder = bring("finished");
    for file in ["engine.sh", "book.epd"] {
        fs::remove_file(folder.path().join(file)).unwrap();
    }
    let result = visit(&folder, "run", "finished").exits(0).json()["result"].clone();
    assert_eq!(result["penta"], json!([0, 0, 3, 0, 0]));
    assert!(!folder.path().join("finished.pgn").exists());
}
