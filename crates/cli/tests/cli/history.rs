#![cfg(unix)]

use std::fs;

use serde_json::json;

use crate::speed::{MOCK, Repository, SUITE, assert_steady};
use crate::support::{PLYFORGE, Ran, run};

const STORE: &str = include_str!("speed/store-v1.json");

/// Counts itself, and makes a stand-in with the commit's settings, unless they say `broken`.
const BUILD: &str = r#"echo >> "$BUILDS"; ! grep broken settings || exit 1
printf '#!/bin/sh\nexec /bin/sh mock.sh %s "$@"\n' "$(cat settings)" > engine; chmod +x engine
"#;

/// A commit for each of these settings. A stand-in is as fast as it has nodes.
fn project(settings: &[&str]) -> Repository {
    let project = Repository::new();
    project.write("mock.sh", &fs::read_to_string(MOCK).unwrap());
    project.write("build.sh", BUILD);
    project.write(".git/builds", "");
    settings.iter().for_each(|settings| commit(&project, settings));
    project
}

fn commit(project: &Repository, settings: &str) {
    project.write("settings", settings);
    project.commit(&format!("Set <{settings}>"));
}

fn history(project: &Repository, range: &str, more: &[&str]) -> Ran {
    let mut command = assert_cmd::Command::new(PLYFORGE);
    command.args(["history", range, "--build", "sh build.sh", "--binary", "engine"]);
    // So large a step that no load can make one.
    command.args(["--suite", SUITE, "--min-step", "90"]).args(more).current_dir(project.path());
    let own = |name| project.path().join(".git").join(name);
    run(command.env("BUILDS", own("builds")).env("PLYFORGE_CACHE", own("cache")))
}

fn builds(project: &Repository) -> usize {
    fs::read(project.path().join(".git/builds")).unwrap().len()
}

#[test]
fn a_step_is_found_behind_commits_that_do_not_work_and_a_store_adds_only_what_is_new() {
    let fast = "nodes=1000000";
    let project = project(&["", fast, fast, "broken", "best=a1a1", "nodes=1", "nodes=1"]);
    let store = ["--store", ".git/store.json", "--build-cache", "0"];
    let found = history(&project, "HEAD~5..", &[&store[..], &["--json"]].concat()).exits(0).json();
    let step = project.git(&["rev-parse", "HEAD~1"]);
    assert_eq!(found["steps"].as_array().unwrap().len(), 1, "{found}");
    assert_eq!(found["steps"][0]["commit"], step.trim());
    assert!(found["steps"][0]["high"].as_f64() < Some(0.1), "{found}");
    let column = |key| json!((0..6).map(|at| &found["commits"][at][key]).collect::<Vec<_>>());
    assert_eq!(column("built"), json!([true, true, false, true, true, true]));
    assert_eq!(column("signature"), json!([2_000_000, 2_000_000, null, null, 2, 2]));

    let page = ["--html", ".git/page.html", "--markdown", ".git/notes.md", "--max-slowdown", "5"];
    let again = history(&project, "HEAD~5..", &[&store[..], &page].concat()).exits(1);
    assert_eq!(builds(&project), 6);
    let written = |name| fs::read_to_string(project.path().join(".git").join(name)).unwrap();
    assert_steady("history", &again.stdout);
    assert_steady("history_markdown", &written("notes.md"));
    let page = written("page.html");
    assert!(page.contains(&format!("{step:.7} -")) && page.contains("Set &lt;broken&gt;"));

    commit(&project, "nodes=1");
    history(&project, "HEAD~6..", &store).exits(0).prints("1 step;");
    // The new commit, its parent, and the first for the drift.
    assert_eq!(builds(&project), 9);
}

#[test]
fn version_1_of_the_store_is_read_and_no_other_run_may_add_to_it() {
    let project = project(&["broken", "broken"]);
    let [base, new] = ["HEAD~1", "HEAD"].map(|name| project.git(&["rev-parse", name]));
    let text = STORE.replace("BASE", base.trim()).replace("NEW", new.trim());
    let (path, store) = (project.write(".git/store.json", &text), ["--store", ".git/store.json"]);
    history(&project, "main", &store).exits(0).prints("-95.00% (-96.00% to -94.00%)");
    let read = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(read(&fs::read_to_string(&path).unwrap()), read(&text));
    history(&project, "main", &[store[0], store[1], "--depth", "2"]).exits(2).complains("depths");
    fs::write(path, text.replace("\"version\": 1", "\"version\": 2")).unwrap();
    history(&project, "main", &store).exits(2).complains("version 2");
    history(&project, "main", &["--store", "build.sh"]).exits(2).complains("not a store");
}

#[test]
fn a_range_that_cannot_be_measured_says_why() {
    let project = project(&["", "", "broken"]);
    history(&project, "HEAD..HEAD~1", &[]).exits(2).complains("OLDER..NEWER");
    history(&project, "nonesuch..", &[]).exits(2).complains("not a revision");
    history(&project, "HEAD~1..", &[])
        .exits(3)
        .complains("needs two commits")
        .complains("| broken");
    history(&project, "main", &["--time", "1ms"]).exits(3).prints("1 undecided");
}
