//! Comparisons of git revisions.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use crate::speed::{MOCK, Repository, SUITE};
use crate::support::{PLYFORGE, Ran, run};

/// The engine's nodes are the sum of three files: one committed, one in a submodule, one ignored.
const BUILD: &str = r#"set -e
nodes=$(cat nodes library/nodes nets/big.nnue)
printf '#!/bin/sh\nexec /bin/sh mock.sh nodes=%s\n' $(($(echo $nodes | tr ' ' +))) > engine
chmod +x engine
"#;

/// Two commits, which differ in their own nodes and in their submodule's.
fn project() -> Repository {
    let (library, project) = (Repository::new(), Repository::new());
    for nodes in ["10\n", "20\n"] {
        library.write("nodes", nodes);
        library.commit("Set the nodes");
    }
    project.git(&["submodule", "add", library.path().to_str().unwrap(), "library"]);
    project.write("mock.sh", &fs::read_to_string(MOCK).unwrap());
    project.write("build.sh", BUILD);
    project.write(".gitignore", "/engine\n/nets\n/book\n");
    project.write("nets/big.nnue", "100\n");
    for (nodes, library) in [("1\n", "main~1"), ("2\n", "main")] {
        project.write("nodes", nodes);
        project.git(&["-C", "library", "checkout", library]);
        project.commit("Set the nodes");
    }
    project
}

fn command(project: &Repository, revisions: [&str; 2], build: &str) -> Command {
    let mut command = Command::new(PLYFORGE);
    command.arg("compare").args(revisions).args(["--build", build, "--binary", "engine"]);
    command.args(["--suite", SUITE, "--json"]).args(super::LAX).current_dir(project.path());
    let scratch = project.path().join(".git/scratch");
    fs::create_dir_all(&scratch).unwrap();
    command.env("TMPDIR", scratch).env("PLYFORGE_CACHE", project.path().join(".git/cache"));
    command
}

/// All that a comparison must leave as it was.
fn state(project: &Repository) -> [String; 4] {
    let scratch = project.path().join(".git/scratch").read_dir().into_iter().flatten();
    [
        project.git(&["status", "--porcelain", "--ignored"]),
        project.git(&["worktree", "list"]),
        project.git(&["config", "--local", "--list"]),
        format!("{:?}", scratch.collect::<Vec<_>>()),
    ]
}

fn compare(project: &Repository, revisions: [&str; 2], build: &str, more: &[&str]) -> Ran {
    let before = state(project);
    let ran = run(assert_cmd::Command::from_std(command(project, revisions, build)).args(more));
    assert_eq!(state(project), before);
    ran
}

#[test]
fn two_commits_are_built_with_their_submodules_and_the_ignored_network() {
    let found = compare(&project(), ["HEAD~1", "HEAD"], "sh build.sh", &[]).exits(0).json();
    assert_eq!(found["signature"], json!({"base": 2 * 111, "new": 2 * 122}));
    assert_eq!(found["functional_change"], true);
}

#[test]
fn revisions_can_play_games() {
    let games = ["--play", "--", "-each", "depth=1", "-rounds", "1"];
    let project = project();
    let mut command =
        assert_cmd::Command::from_std(command(&project, ["HEAD~1", "."], "sh build.sh"));
    assert_eq!(run(command.args(games)).exits(0).json()["match"]["games"], 2);
}

#[test]
fn the_working_tree_is_built_as_it_stands() {
    let project = project();
    project.write("nodes", "3\n");
    project.write("library/nodes", "30\n");
    let found = compare(&project, ["main", "."], "sh build.sh", &[]).exits(0).json();
    assert_eq!(found["signature"], json!({"base": 2 * 122, "new": 2 * 133}));
}

#[test]
fn a_build_that_fails_shows_its_last_output_and_what_may_be_missing() {
    let (project, build) = (project(), "sh -c 'echo begun && cat book/lines && sh build.sh'");
    project.write("book/lines", "e4\n");
    let ran = compare(&project, ["HEAD", "."], build, &["--markdown", ".git/r.md"]).exits(3);
    ran.complains("| begun\n  | cat: book/lines").complains("--copy");
    let report = fs::read_to_string(project.path().join(".git/r.md")).unwrap();
    assert!(report.starts_with("### ❌ No verdict") && report.contains("| cat: book/lines"));
    compare(&project, ["HEAD", "."], build, &["--copy", "book"]).exits(0).complains("identical");
    compare(&project, ["HEAD", "."], "true", &[]).exits(3).complains("made no file engine");
    compare(&project, ["HEAD", "."], "make && true", &[]).exits(2).complains("sh -c");
}

#[test]
fn a_shallow_clone_without_its_submodules_is_told_what_to_fetch() {
    let (project, clone) = (project(), Repository::new());
    compare(&project, ["nonesuch", "."], "true", &[])
        .exits(2)
        .complains("`nonesuch` is not a revision");
    clone.git(&["pull", "--depth=1", &format!("file://{}", project.path().display())]);
    compare(&clone, ["HEAD~1", "."], "true", &[]).exits(2).complains("git fetch --unshallow");
    let ran = compare(&clone, ["HEAD", "."], "sh build.sh", &[]).exits(3);
    ran.complains("git submodule update --init");
}

#[test]
fn a_submodule_that_is_not_checked_out_is_fetched() {
    let (project, library) = (project(), Repository::new());
    library.git(&["pull", project.path().join("library").to_str().unwrap(), "main"]);
    project.git(&["submodule", "set-url", "library", library.path().to_str().unwrap()]);
    project.commit("Move the library");
    project.git(&["submodule", "deinit", "library"]);
    let before = state(&project);
    let mut command =
        assert_cmd::Command::from_std(command(&project, ["HEAD", "."], "sh build.sh"));
    let found = run(command.env("GIT_ALLOW_PROTOCOL", "file")).exits(0).json();
    assert_eq!(found["signature"], json!({"base": 2 * 122, "new": 2 * 122}));
    assert_eq!(state(&project), before);
}

#[test]
fn an_interruption_removes_the_worktrees() {
    let project = project();
    let (before, mark) = (state(&project), project.path().join(".git/building"));
    let build = format!("sh -c 'touch {}; sleep 600'", mark.display());
    let mut command = command(&project, ["HEAD~1", "HEAD"], &build);
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    while !mark.exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert_eq!(state(&project), before);
    assert_eq!(project.path().join(".git/cache").read_dir().unwrap().count(), 0);
}

#[test]
fn a_commit_is_built_again_only_if_something_that_goes_into_it_has_changed() {
    let project = project();
    let log = project.write(".git/builds", "");
    let script =
        |more| project.write(".git/outside.sh", &format!("echo >> $1; {more} sh build.sh"));
    let build = format!("sh '{}' '{}'", script("").display(), log.display());
    let count = || fs::read(&log).unwrap().len();
    let builds = |revisions, flags, more: &[&str]| {
        let before = count();
        let mut command = assert_cmd::Command::from_std(command(&project, revisions, &build));
        let found = run(command.env("CFLAGS", flags).args(more).arg("--no-perft")).exits(0).json();
        let builds = count() - before;
        (builds, found["signature"]["base"].as_u64().unwrap() / 2)
    };
    let twice = ["HEAD", "HEAD"];
    assert_eq!(builds(twice, "-O2", &[]), (1, 122));
    assert_eq!(builds(["HEAD", "."], "-O2", &[]), (1, 122));
    assert_eq!(builds(twice, "-O2", &["--build-cache", "0"]), (2, 122));
    assert_eq!(builds(twice, "-O3", &[]), (1, 122));
    project.write("nets/big.nnue", "200\n");
    assert_eq!(builds(twice, "-O2", &[]), (1, 222));
    script("echo 7 > nodes;");
    assert_eq!(builds(twice, "-O2", &[]), (1, 227));
}

#[test]
fn a_build_may_run_in_a_subfolder() {
    let project = project();
    project.write("src/make.sh", "cd .. && sh build.sh && mv engine src");
    project.commit("Build in src");
    let build = |revisions| compare(&project, revisions, "sh make.sh", &["--build-dir", "src"]);
    assert_eq!(build(["HEAD", "."]).exits(0).json()["signature"]["new"], 2 * 122);
    build(["HEAD~1", "."]).exits(3).complains("no folder src");
}
