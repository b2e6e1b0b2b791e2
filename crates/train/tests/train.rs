//! A round of training, in small.

use std::fs;
use std::path::Path;
use std::process::Command;

use plyforge_eval::Network;

/// What it printed, as `Ok` if it succeeded.
fn train(folder: &Path, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyforge-train"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn games_are_the_same_however_the_run_is_split_and_both_evaluations_learn_from_them() {
    let folder = tempfile::tempdir().unwrap();
    let train = |arguments: &str| train(folder.path(), arguments);
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let play = |more: &str| train(&format!("play --classical --nodes 1 {more}"));

    play("whole --games 500 --threads 2").unwrap();
    play("split --games 250 --threads 1").unwrap();
    assert!(play("split --games 500").unwrap().contains("2 files of games, 1 of them new"));
    for name in ["000000.games", "000001.games"] {
        assert_eq!(read(&format!("whole/{name}")), read(&format!("split/{name}")));
    }
    assert_ne!(read("whole/000000.games")[32..99], read("whole/000001.games")[32..99]);
    assert!(play("split --games 750 --seed 2").unwrap_err().contains("was played with seed 1"));

    let report = train("network whole --epochs 3 --out first.nnue").unwrap();
    let last_number = |line: &str| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap();
    let held_out: Vec<_> =
        report.lines().filter(|line| line.starts_with("epoch")).map(last_number).collect();
    assert!(held_out[2] < held_out[0], "{report}");
    assert!(Network::from_bytes(&read("first.nnue")).is_ok());

    // With a rate too low to move a weight, it ends where it began.
    train("network whole --epochs 1 --from first.nnue --rate 1e-9 --out same.nnue").unwrap();
    assert_eq!(read("same.nnue"), read("first.nnue"));

    for command in ["network", "classical"] {
        let refusal = train(&format!("{command} whole --out whole/000000.games")).unwrap_err();
        assert!(refusal.contains("would write over"), "{refusal}");
    }

    let report = train("classical whole --out weights.rs").unwrap();
    assert!(report.contains("held-out loss"), "{report}");
    let weights = String::from_utf8(read("weights.rs")).unwrap();
    let built_in = include_str!("../../eval/src/classical/weights.rs");
    let shape = |code: &str| code.replace(|it: char| it.is_ascii_digit() || " -".contains(it), "");
    assert!(weights != built_in && shape(&weights) == shape(built_in), "{weights}");

    fs::write(folder.path().join("split/000001.games"), &read("whole/000001.games")[..999])
        .unwrap();
    let complaint = train("network split --out second.nnue").unwrap_err();
    assert!(complaint.contains("000001.games: it is truncated"), "{complaint}");
    assert!(!folder.path().join("second.nnue").exists());
}
