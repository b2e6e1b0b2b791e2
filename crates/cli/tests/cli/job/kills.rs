//! A match job that is killed at any point, while its files are moved, emptied or replaced.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use fastrand::Rng;
use tempfile::tempdir;

use super::typed;
use crate::support::{PLYFORGE, example};

const GAMES: usize = 24;
const THEIRS: &str = "[Event \"Theirs\"]\n\n1. e4 1-0\n\n";

/// The numbers of the whole games in a file.
fn numbers(pgn: &str) -> Vec<usize> {
    let is_whole =
        |game: &&str| ["1-0\n\n", "0-1\n\n", "1/2\n\n"].iter().any(|end| game.ends_with(end));
    let number = |game: &str| game.split_once("[GameNumber \"")?.1.split_once('"')?.0.parse().ok();
    pgn.split("[Event ").filter(is_whole).filter_map(number).collect()
}

#[test]
fn no_game_is_lost_or_doubled_and_no_other_file_changes() {
    let (mut cut_deliveries, puppet) = (0, example("puppet"));
    for seed in 0..6 {
        let (folder, mut random) = (tempdir().unwrap(), Rng::with_seed(seed));
        let new = format!(
            "job new j match --batch 1 -engine name=a -engine name=b -each cmd={puppet} nodes=1 \
             -maxmoves 5 -rounds {} -pgnout file=g.pgn",
            GAMES / 2
        );
        typed(&folder, &new).exits(0);
        let pgn = folder.path().join("g.pgn");
        let read = || fs::read_to_string(&pgn).unwrap_or_default();
        let (mut moved, mut prefix) = (Vec::new(), "");
        for turn in 0..6 {
            // The system kills a program in the write that passes this many blocks of 512 bytes.
            let script =
                format!("ulimit -c 0; ulimit -f {}; exec \"$0\" job run j", random.u32(2..30));
            let mut run = Command::new("sh");
            run.args(["-c", &script, PLYFORGE]).current_dir(&folder);
            let mut run = run.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            if random.u8(..3) == 0 {
                std::thread::sleep(Duration::from_millis(random.u64(..60)));
                run.kill().unwrap();
            }
            run.wait().unwrap();
            if numbers(&read()).len() == GAMES {
                break;
            }
            cut_deliveries += usize::from(read().len() > prefix.len());
            match random.u8(..5) {
                0 if pgn.exists() => {
                    let away = folder.path().join(format!("away-{turn}.pgn"));
                    moved.push((away.clone(), read()));
                    fs::rename(&pgn, away).unwrap();
                    prefix = "";
                }
                change @ (1 | 2) => {
                    prefix = if change == 1 { "" } else { THEIRS };
                    fs::write(&pgn, prefix).unwrap();
                }
                _ => {}
            }
        }
        for _ in 0..2 {
            typed(&folder, "job run j").exits(0).prints(&format!("Games: {GAMES},"));
        }
        let ours = read().strip_prefix(prefix).expect("their game is kept").to_owned();
        assert_eq!(numbers(&ours), Vec::from_iter(1..=GAMES), "seed {seed}");
        assert_eq!(ours.matches("[Event ").count(), GAMES, "seed {seed}");
        assert!(moved.iter().all(|(path, text)| fs::read_to_string(path).unwrap() == *text));
    }
    assert!(cut_deliveries > 0, "no kill came while the games were written");
}
