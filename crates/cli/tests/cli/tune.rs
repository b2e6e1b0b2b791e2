//! `plyforge tune`, on an engine whose best values are known.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::tempdir;

use crate::support::{PLYFORGE, Ran, example, plyforge_in, run};

/// The words are split at spaces. Games are short, and repeat.
fn arguments(engine: &str, flags: &str, match_flags: &str) -> Vec<String> {
    let rest =
        format!("--depth 1 --seed 1 {flags} -- -maxmoves 30 -openings plies=4 {match_flags}");
    ["--engine", engine].into_iter().chain(rest.split_whitespace()).map(String::from).collect()
}

fn tune(folder: &Path, flags: &str, match_flags: &str) -> Ran {
    let arguments = arguments(&example("blunderer"), flags, match_flags);
    plyforge_in(folder, [vec!["tune".into()], arguments].concat())
}

fn lines(path: &Path) -> usize {
    fs::read_to_string(path).map_or(0, |text| text.lines().count())
}

#[test]
fn a_bad_value_is_improved_and_the_gain_is_proven() {
    let folder = tempdir().unwrap();
    let ran = tune(folder.path(), "* --games 160 --html t.html", "-pgnout file=t.pgn").exits(0);
    insta::assert_snapshot!(ran.stderr + &ran.stdout);

    let result = plyforge_in(&folder, ["tune", "--resume", "tune.jsonl", "--json"]).exits(0).json();
    assert_eq!((&result["outcome"], &result["match"]["sprt"]), (&"gain".into(), &"H1".into()));
    let blunders = &result["parameters"][0];
    assert!(blunders["start"] == 80 && blunders["value"].as_i64().unwrap() < 60, "{blunders}");
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("t.html").contains("<h3>Idle &lt;b&gt;") && !read("t.html").contains("<b>"));
    assert_eq!(
        read("t.pgn").matches("[Event ").count(),
        2 * (lines(&folder.path().join("tune.jsonl")) - 1)
    );
}

#[test]
fn an_option_that_does_nothing_shows_no_gain() {
    let folder = tempdir().unwrap();
    tune(folder.path(), "idle* --games 8", "")
        .exits(0)
        .prints("No gain: every value ended where it began.");
    // An engine that never blunders can only be made worse.
    fs::write(
        folder.path().join("p.txt"),
        "Blunders, int, 0, 0, 100, 1, 100\nWeight, float, 0.5, 0, 1, 0.1, 0.01",
    )
    .unwrap();
    let result = tune(folder.path(), "p.txt --games 64 --json", "-rounds 30").exits(0).json();
    assert_eq!(result["method"], "OpenBench");
    assert_ne!(result["outcome"], "gain");
    assert!(folder.path().join("tune-2.jsonl").is_file());
}

#[test]
fn a_killed_tune_ends_as_if_it_had_not_been() {
    let (folder, flags) = (tempdir().unwrap(), "Blunders --games 80 --json");
    let whole: Value =
        tune(folder.path(), &format!("{flags} --threads 1"), "-rounds 10").exits(0).json();

    let journal = folder.path().join("k.jsonl");
    let flags = format!("{flags} --threads 3 --resume k.jsonl");
    let mut command = Command::new(PLYFORGE);
    command.arg("tune").args(arguments(&example("blunderer"), &flags, "-rounds 10 -wait 5"));
    let mut child =
        command.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while lines(&journal) < 10 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(tune(folder.path(), &flags, "-rounds 10").exits(0).json(), whole);

    // Half a line, in the final test, and from another folder.
    let elsewhere = tempdir().unwrap();
    let text = fs::read(&journal).unwrap();
    fs::write(&journal, &text[..text.len() - 500]).unwrap();
    let resumed =
        plyforge_in(&elsewhere, ["tune", "--json", "--resume", journal.to_str().unwrap()]);
    assert_eq!(resumed.exits(0).complains("resuming after").json(), whole);
}

#[test]
fn a_tune_goes_on_only_as_it_began() {
    let folder = tempdir().unwrap();
    let engine = folder.path().join(Path::new(&example("blunderer")).file_name().unwrap());
    fs::hard_link(example("blunderer"), &engine)
        .or_else(|_| fs::copy(example("blunderer"), &engine).map(drop))
        .unwrap();
    let again = |flags: &str, match_flags| {
        let arguments =
            arguments(engine.to_str().unwrap(), &format!("{flags} --resume t"), match_flags);
        plyforge_in(&folder, [vec!["tune".into()], arguments].concat())
    };
    again("Blunders --games 4", "-rounds 1").exits(0);
    let saved = fs::read(folder.path().join("t")).unwrap();
    again("Idle*", "-rounds 1").exits(2).complains("the parameters have changed");
    again("Blunders --games 6", "-rounds 1").exits(2).complains("the games have changed");
    again("Blunders --option Hash=1", "-rounds 1").exits(2).complains("the options have changed");
    again("Blunders", "-rounds 1 -sprt elo0=0 elo1=9")
        .exits(2)
        .complains("the terms of the test have");

    let rebuilt = [fs::read(&engine).unwrap(), vec![0]].concat();
    let permissions = engine.metadata().unwrap().permissions();
    fs::remove_file(&engine).and_then(|()| fs::write(&engine, rebuilt)).unwrap();
    fs::set_permissions(&engine, permissions).unwrap();
    plyforge_in(&folder, ["tune", "--resume", "t"]).exits(2).complains("has changed");
    assert_eq!(fs::read(folder.path().join("t")).unwrap(), saved);
}

#[test]
fn the_final_test_has_openings_of_its_own() {
    let folder = tempdir().unwrap();
    let book = (1..=6).map(|n| format!("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 {n}\n"));
    let book =
        book.enumerate().map(|(n, fen)| fen.replace("/4K3", &format!("/{}K{}", n + 1, 6 - n)));
    fs::write(folder.path().join("b.epd"), book.collect::<String>()).unwrap();
    let flags = "Blunders --games 20 --threads 1";
    tune(folder.path(), flags, "-openings file=b.epd").exits(2).complains("a book of at least 200");
    tune(folder.path(), flags, "-openings file=b.epd -rounds 2 -pgnout file=t.pgn").exits(0);
    let pgn = fs::read_to_string(folder.path().join("t.pgn")).unwrap();
    let kings = pgn
        .lines()
        .filter_map(|line| line.split_once("[FEN ")?.1.split_once("K")?.0.chars().last());
    assert_eq!(kings.step_by(2).collect::<String>(), "123412341256");
}

#[test]
fn a_slip_is_refused_before_any_file_is_made() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("p.txt"), "Blunders, 50, 0, 200\n").unwrap();
    for (flags, match_flags, complaint) in [
        (
            "p.txt",
            "",
            "p.txt:1: `Blunders` is to range from 0 to 200, but the engine takes 0 to 100",
        ),
        ("q.txt", "", "there is no file or option `q.txt`"),
        ("p.txt --html p.txt", "", "p.txt"),
        ("Blunders --resume p.txt", "", "it is not a tune saved by Plyforge"),
        ("Blunders --games 0", "", "--games"),
        ("Blunders", "-games 1", "a tune plays pairs"),
        ("Blunders", "-sprt elo0=-5 elo1=0", "can prove a gain"),
        ("", "", "needs PARAMETERS"),
    ] {
        tune(folder.path(), flags, match_flags).exits(2).complains(complaint);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_job_ends_as_the_plain_command_does() {
    let (folder, flags) = (tempdir().unwrap(), "Blunders --games 80 --threads 3");
    let plain = tune(folder.path(), &format!("{flags} --json"), "-rounds 10").exits(0).json();
    let new_job = |name: &str, flags: &str| {
        let arguments = arguments(&example("blunderer"), flags, "-rounds 10 -pgnout file=t.pgn");
        plyforge_in(
            &folder,
            [["job", "new", name, "tune"].map(String::from).into(), arguments].concat(),
        )
    };
    new_job("here", &format!("{flags} --units 3")).exits(2).complains("make more units");
    new_job("here", &format!("{flags} --units 12")).exits(0);
    plyforge_in(&folder, ["job", "task", "here", "0-2"]).exits(0);
    let status = plyforge_in(&folder, ["job", "run", "here", "--json"]).exits(0).json();
    assert_eq!(status["result"], plain);
    let pgn = fs::read_to_string(folder.path().join("t.pgn")).unwrap();
    assert_eq!(pgn.matches("[Event ").count(), 100);

    // This Slurm runs each task as it is submitted, so one that came too early would wait for ever.
    if cfg!(unix) {
        new_job("slurm", &format!("{flags} --units 12")).exits(0);
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/job/fake-slurm");
        let mut command = assert_cmd::Command::new(PLYFORGE);
        command.current_dir(&folder).env("PATH", path).env("LOST", "1_0");
        let flags = ["job", "run", "slurm", "--json", "--slurm", "--units-per-task", "1"];
        assert_eq!(run(command.args(flags)).exits(0).json()["result"], plain);
    }
}
