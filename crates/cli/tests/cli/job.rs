//! `plyforge job`.

mod engines;
#[cfg(unix)]
mod kills;
#[cfg(unix)]
mod slurm;
#[cfg(unix)]
mod version_1;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{PLYFORGE, Ran, plyforge_in};

/// Runs a command line that has no quotes.
fn typed(folder: impl AsRef<Path>, line: &str) -> Ran {
    plyforge_in(folder, line.split_whitespace())
}

fn results(job: &Path) -> Vec<PathBuf> {
    let shelf = job.join("results/000").read_dir().into_iter().flatten();
    let mut files: Vec<_> = shelf.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.sort();
    files
}

/// A result without what depends on how it was made.
fn findings(mut result: Value) -> Value {
    for field in ["seconds", "threads", "hash_mib"] {
        result.as_object_mut().unwrap().remove(field);
    }
    result
}

#[test]
fn a_count_gives_what_the_plain_command_gives() {
    let counts = [
        "perft 0 --divide",
        "perft 1 --divide --stats",
        "perft 4 --divide --stats --unique --backend portable",
        "perft 4 --divide --moves f3 e5 g4",
        "perft 3 --divide --chess960 --moves Nf3 Nf6 g3 g6 Bg2 Bg7",
    ];
    for count in counts {
        let folder = tempdir().unwrap();
        let new = typed(&folder, &format!("job new j {count} --json")).exits(0).json();
        assert_eq!((&new["done"], &new["result"]), (&json!(0), &Value::Null));
        typed(&folder, "job run j").exits(0).prints(&typed(&folder, count).stdout);
        let status = typed(&folder, "job status j --json").exits(0).json();
        let plain = typed(&folder, &format!("{count} --json")).json();
        assert_eq!(findings(status["result"].clone()), findings(plain), "{count}");
        assert_eq!(status["done"], new["units"]);
    }
}

#[test]
fn a_suite_gives_what_the_plain_command_gives_even_when_its_file_is_gone() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("mine.epd");
    fs::write(&file, "startpos ;D1 20 ;D2 401 ;D9 1\nk7/8/8/8/8/8/8/7K w - - ;D1 3\n").unwrap();
    let suites = [("a", "suite --max-nodes 3000", 0), ("b", "suite mine.epd --max-depth 2", 1)];
    for (job, suite, code) in suites {
        let plain = typed(&folder, &format!("{suite} --json")).exits(code).json();
        typed(&folder, &format!("job new {job} {suite}")).exits(0);
        if code == 1 {
            fs::remove_file(&file).unwrap();
        }
        let ran = typed(&folder, &format!("job run {job} --json --junit out.xml")).exits(code);
        assert_eq!(findings(ran.json()["result"].clone()), findings(plain));
    }
    let junit = fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(junit.contains("expected 401 nodes, got 400"), "{junit}");
}

#[test]
fn a_count_that_is_killed_again_and_again_is_still_exact() {
    let folder = tempdir().unwrap();
    typed(&folder, "job new j perft 5 --units 200").exits(0);
    for done in [1, 30, 70, 120] {
        let mut run = Command::new(PLYFORGE);
        run.args(["job", "run", "j"]).current_dir(&folder).stdout(Stdio::null());
        let mut run = run.spawn().unwrap();
        while results(&folder.path().join("j")).len() < done && run.try_wait().unwrap().is_none() {}
        run.kill().unwrap();
        run.wait().unwrap();
    }
    let ran = typed(&folder, "job run j --json").exits(0).json();
    assert_eq!((&ran["result"]["nodes"], &ran["rejected"]), (&json!(4_865_609), &json!([])));
}

#[test]
fn a_bad_result_is_named_and_redone() {
    let folder = tempdir().unwrap();
    typed(&folder, "job new j perft 3 --units 4").exits(0);
    typed(&folder, "job task j 0-2").exits(0);
    let file = &results(&folder.path().join("j"))[1];
    fs::write(file, "{\"vers").unwrap();
    let complaint = format!("{} is truncated", file.file_name().unwrap().display());
    typed(&folder, "job status j").exits(0).prints("2 of 4 units done").complains(&complaint);
    typed(&folder, "job run j").exits(0).prints("Nodes searched: 8902").complains(&complaint);
}

#[test]
fn an_audit_uses_another_back_end_or_says_that_there_is_none() {
    let folder = tempdir().unwrap();
    typed(&folder, "job new j perft 4 --backend portable").exits(0);
    let audit = typed(&folder, "job run j --audit 3 --seed 5");
    if typed(&folder, "perft 1 --json").json()["backend"] == "portable" {
        audit.exits(3).complains("this CPU runs no other");
        return;
    }
    audit.exits(0).prints("3 units counted again on another back end, all alike (seed 5)");
    let texts = results(&folder.path().join("j")).into_iter().flat_map(fs::read_to_string);
    assert_eq!(texts.filter(|text| !text.contains("portable")).count(), 3);
}

#[test]
fn the_status_reads_as_it_should() {
    let folder = tempdir().unwrap();
    let new = typed(&folder, "job new j perft 3 --units 4").exits(0).stdout;
    typed(&folder, "job task j 0").exits(0);
    let [partial, whole] =
        ["status", "run"].map(|verb| typed(&folder, &format!("job {verb} j")).stdout);
    let filters = vec![("job [0-9a-f]{12}", "job ID"), (r"[\d.]+ .?s\b", "TIME")];
    insta::with_settings!({ filters => filters }, {
        insta::assert_snapshot!([new, partial, whole].join("\n"));
    });
}

#[test]
fn mistakes_are_explained() {
    let folder = tempdir().unwrap();
    typed(&folder, "job new j perft 3").exits(0);
    for (line, complaint) in [
        ("job new j perft 4", "a job is never overwritten"),
        ("job new k perft 4 --ply 4", "choose a ply from 0 to 3"),
        ("job run k", "holds no job"),
        ("job run j --partition long", "--slurm"),
        ("job task j 16", "there is no unit 16"),
        ("job status j --junit out.xml", "--junit is for a suite"),
    ] {
        typed(&folder, line).exits(2).complains(complaint);
    }
    typed(&folder, "job run j").exits(0).prints("Nodes searched: 8902");
}
