//! Jobs that run engines.

use std::fs;

use serde_json::json;
use tempfile::{TempDir, tempdir};

use super::{findings, results, typed};
use crate::support::{ENGINE, Ran, plyforge_in};

const BOOK: &str = "\
4k3/8/8/8/8/8/3QP3/4K3 w - -
4k3/3pp3/8/8/8/8/3PP3/4K3 w - -
r3k3/4p3/8/8/8/8/4P3/R3K3 b - -
";

fn folder_with_a_book() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("book.epd"), BOOK).unwrap();
    folder
}

/// Runs `start`, then two engines of unlike strength, then `flags`.
fn play(folder: &TempDir, start: &str, flags: &str) -> Ran {
    let engine = format!("cmd={ENGINE}");
    let engines =
        ["-engine", "name=a", "depth=3", "-engine", "name=b", "depth=1", "-each", &engine];
    let rules = "-openings file=book.epd order=random -srand 3 -maxmoves 25 -concurrency 2";
    let rest = rules.split(' ').chain(flags.split(' '));
    plyforge_in(folder, start.split(' ').chain(engines).chain(rest))
}

#[test]
fn a_match_gives_the_plain_result_from_any_folder_and_its_games_once() {
    let folder = folder_with_a_book();
    let plain = play(&folder, "match", "-rounds 5 --json").exits(0).json();
    play(&folder, "job new j match", "-rounds 5 -pgnout file=games.pgn --batch 2").exits(0);
    for _ in 0..2 {
        let ran = typed(folder.path().join("j"), "job run . --json").exits(0).json();
        assert_eq!((&ran["units"], &ran["result"]), (&json!(3), &plain));
    }
    let games = fs::read_to_string(folder.path().join("games.pgn")).unwrap();
    assert_eq!(games.matches("[Result ").count(), 10);

    fs::remove_file(folder.path().join("book.epd")).unwrap();
    assert_eq!(typed(&folder, "job status j --json").exits(0).json()["result"], plain);
}

#[test]
fn an_sprt_stops_at_the_same_pair_whichever_batches_came_first() {
    let (folder, test) =
        (folder_with_a_book(), "-rounds 300 -sprt elo0=0 elo1=200 alpha=.2 beta=.2");
    let plain = play(&folder, "match --json", test).exits(0).json();
    assert!(plain["sprt"].is_string(), "{plain}");
    play(&folder, "job new j match --batch 3", test).exits(0);
    typed(&folder, "job task j 99").exits(0);
    assert_eq!(typed(&folder, "job run j --json").exits(0).json()["result"], plain);
    assert!(results(&folder.path().join("j")).len() < 100);
}

#[test]
fn a_book_that_has_changed_is_refused() {
    let folder = folder_with_a_book();
    play(&folder, "job new j match", "-rounds 2").exits(0);
    fs::write(folder.path().join("book.epd"), BOOK.replace('Q', "R")).unwrap();
    typed(&folder, "job run j").exits(2).complains("book.epd has changed");
}

#[test]
fn a_suite_can_check_an_engine() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("mine.epd"), "startpos ;D1 20 ;D2 401\n").unwrap();
    let dir = folder.path().to_str().unwrap();
    let suite =
        ["suite", "mine.epd", "--engine", ENGINE, "--option", "Hash=1", "--dir", dir, "--json"];
    let plain = plyforge_in(&folder, suite).exits(1).json();
    plyforge_in(&folder, ["job", "new", "j"].iter().chain(&suite)).exits(0);
    let ran = typed(&folder, "job run j --json").exits(1).json();
    assert_eq!(findings(ran["result"].clone()), findings(plain));
}

/// A folder in which `engine.sh` runs `inner.sh`, which runs our engine.
#[cfg(target_os = "linux")]
fn folder_with_a_wrapper() -> TempDir {
    let folder = folder_with_a_book();
    fs::write(folder.path().join("engine.sh"), "sh inner.sh\n").unwrap();
    fs::write(folder.path().join("inner.sh"), format!("'{ENGINE}'\nexit\n")).unwrap();
    fs::write(folder.path().join("mine.epd"), "startpos ;D1 20\n").unwrap();
    folder
}

#[test]
#[cfg(target_os = "linux")]
fn a_change_in_a_script_or_behind_it_is_refused() {
    let each = "-each cmd=sh args=engine.sh depth=1 -rounds 1 -maxmoves 1";
    let a_match = format!("match -engine name=a -engine name=b {each}");
    let jobs =
        [a_match.split(' ').collect(), vec!["suite", "mine.epd", "--engine", "sh engine.sh"]];
    for (job, file) in jobs.iter().flat_map(|job| [(job, "engine.sh"), (job, "inner.sh")]) {
        let folder = folder_with_a_wrapper();
        plyforge_in(&folder, ["job", "new", "j"].iter().chain(job)).exits(0);
        let (path, complaint) = (folder.path().join(file), format!("{file} has changed"));
        let script = fs::read_to_string(&path).unwrap();
        fs::write(&path, format!("{script}# more\n")).unwrap();
        typed(&folder, "job run j").exits(2).complains(&complaint).complains("make a new job");
        fs::write(&path, script).unwrap();
        typed(&folder, "job run j").exits(0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_engine_that_is_replaced_during_a_run_plays_no_game() {
    let folder = folder_with_a_wrapper();
    // `job new` starts it twice. Later, as it exits, it changes the script behind it.
    let script = "echo >>starts; sh inner.sh; [ $(wc -l <starts) -lt 6 ] || echo >>inner.sh\n";
    fs::write(folder.path().join("engine.sh"), script).unwrap();
    let each = "-each cmd=sh args=engine.sh depth=1 restart=on -rounds 9 -maxmoves 1";
    typed(&folder, &format!("job new j match -engine name=a -engine name=b {each}")).exits(0);
    typed(&folder, "job run j --threads 1").exits(2).complains("inner.sh has changed");
    assert!(results(&folder.path().join("j")).is_empty());
}

#[test]
fn games_are_not_added_to_a_file_of_another_kind() {
    let folder = folder_with_a_book();
    play(&folder, "job new j match", "-rounds 1 -pgnout file=book.epd").exits(2);
    play(&folder, "job new j match", "-rounds 1 -pgnout file=out append=false").exits(0);
    fs::write(folder.path().join("out"), "my notes").unwrap();
    typed(&folder, "job run j").exits(2).complains("would write over");
    assert_eq!(fs::read_to_string(folder.path().join("out")).unwrap(), "my notes");
}
