//! The checks against the test engine: each planted fault is found and named, and no other.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, thread};

use plyforge_check::{CheckResult, Checkup, Settings, Status, check, checks};
use plyforge_uci::Launch;

/// `cargo test` builds the examples beside the tests.
fn flawed() -> PathBuf {
    let test = env::current_exe().unwrap();
    test.ancestors().nth(2).unwrap().join(format!("examples/flawed{EXE_SUFFIX}"))
}

fn run(fault: Option<&str>, only: &[&str]) -> Checkup {
    let mut settings = Settings::default();
    settings.only = only.iter().map(|name| name.parse().unwrap()).collect();
    // The sound engine must not be blamed on any machine, so it gets the usual time-out.
    match fault {
        Some(_) => {
            (settings.time, settings.timeout) =
                (Duration::from_secs(600), Duration::from_millis(1500));
        }
        None => settings.time = Duration::from_secs(2),
    }
    let checkup = check(&Launch::new(flawed()).args(fault), &settings, |_| {}).unwrap();
    assert!(checkup.error.is_none(), "{checkup:#?}");
    checkup
}

fn only_check(fault: &str, id: &str) -> CheckResult {
    run(Some(fault), &[id]).checks.remove(0)
}

#[test]
fn the_sound_engine_is_blamed_for_nothing() {
    for check in run(None, &[]).checks {
        // A busy machine may leave a timing or perft undecided, and only Linux tells a program's memory.
        let may_skip = check.note.contains("too busy")
            || check.note.starts_with("no fault in")
            || check.id == "hash-memory" && !cfg!(target_os = "linux");
        assert!(
            check.status == Status::Pass || may_skip && check.status == Status::Skipped,
            "{check:#?}"
        );
    }
}

#[test]
fn each_planted_fault_is_found_and_named() {
    let list =
        String::from_utf8(Command::new(flawed()).arg("--list").output().unwrap().stdout).unwrap();
    let faults: Vec<[&str; 4]> =
        list.lines().map(|line| line.split('\t').collect::<Vec<_>>().try_into().unwrap()).collect();
    for (_, id, _) in checks() {
        assert!(faults.iter().any(|fault| fault[1] == id), "no fault is planted for {id}");
    }
    let faults =
        faults.into_iter().filter(|it| it[1] != "hash-memory" || cfg!(target_os = "linux"));
    let (left, missed) = (Mutex::new(faults), Mutex::new(Vec::new()));
    let next = || left.lock().unwrap().next();
    // Most of the time goes in waiting for engines that hang.
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                while let Some([fault, id, status, words]) = next() {
                    let check = only_check(fault, id);
                    let is_named = check.findings.iter().any(|it| it.explanation.contains(words));
                    if check.status.name() != status || !is_named {
                        missed.lock().unwrap().push(format!("{fault}: {check:?}"));
                    }
                }
            });
        }
    });
    let missed = missed.into_inner().unwrap();
    assert!(missed.is_empty(), "{}", missed.join("\n\n"));
}

#[test]
fn a_long_game_is_cut_to_the_length_that_matters() {
    let finding = only_check("short-history", "long-game").findings.remove(0);
    assert_eq!(finding.root.unwrap().moves().len(), 513);
}

#[test]
fn a_position_is_cut_to_the_pieces_that_matter() {
    let finding = only_check("promotion-unspelt", "best-move").findings.remove(0);
    assert!(
        finding.root.as_ref().unwrap().position().board().occupied().len() <= 5,
        "{finding:#?}"
    );
    assert_eq!(finding.commands.len(), 4, "{finding:#?}");
}

#[test]
fn a_fault_keeps_the_earlier_search_that_it_needs() {
    let finding = only_check("table-move-trusted", "warm-table").findings.remove(0);
    assert_eq!(
        finding.commands.iter().filter(|line| line.starts_with("go")).count(),
        2,
        "{finding:#?}"
    );
    assert!(finding.rate.is_some_and(|rate| rate.seen == rate.tries), "{finding:#?}");
}

#[test]
fn a_fault_is_reported_once_and_the_run_goes_on() {
    let statuses =
        |fault, only| run(Some(fault), only).checks.iter().map(|it| it.status).collect::<Vec<_>>();
    let only = ["search", "one-bestmove", "stop-twice", "depth"];
    assert_eq!(
        statuses("bestmove-twice", &only),
        [Status::Pass, Status::Fail, Status::Pass, Status::Pass]
    );
    let only = ["stop", "infinite", "stalemate"];
    assert_eq!(statuses("deaf-to-stop", &only), [Status::Fail, Status::Skipped, Status::Pass]);
}

#[test]
fn what_an_engine_does_not_show_is_skipped() {
    let checkup = run(Some("no-score"), &["fifty-moves", "mate-distance"]);
    assert_eq!(checkup.count(Status::Skipped), 2, "{checkup:#?}");
}
