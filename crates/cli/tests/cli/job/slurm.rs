//! `job run --slurm`, with the scripts in fake-slurm/ as the only programs on the path.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use tempfile::{TempDir, tempdir};

use crate::support::{PLYFORGE, Ran, plyforge_in, run};

const JOB: &str = "it's a \"job\" $HOME; `x`";

fn job_of_seven_units() -> TempDir {
    let folder = tempdir().unwrap();
    plyforge_in(&folder, ["job", "new", JOB, "perft", "4", "--units", "7"]).exits(0);
    folder
}

/// `lost` matches the tasks that fail, as in `1_0`.
fn submit(folder: &TempDir, lost: &str, flags: &str) -> Ran {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/job/fake-slurm");
    let mut command = Command::new(PLYFORGE);
    command.current_dir(folder).env("PATH", path).env("LOST", lost);
    run(command.args(["job", "run", JOB, "--slurm"]).args(flags.split_whitespace()))
}

fn submissions(folder: &TempDir) -> Vec<String> {
    let calls = fs::read_to_string(folder.path().join("sbatch.calls")).unwrap();
    calls.lines().map(str::to_owned).collect()
}

#[test]
fn arrays_keep_within_the_limit_and_a_lost_task_is_submitted_again() {
    let folder = job_of_seven_units();
    let flags = "--partition long --time 90s --cpus-per-task 2 --units-per-task 1 -- --qos=low";
    let ran = submit(&folder, "2_1", flags).exits(0).prints("Nodes searched: 197281");
    ran.complains("task 2_1 ended without finishing unit 4");
    let calls = submissions(&folder);
    assert_eq!(calls.len(), 4);
    for (call, array) in calls.iter().zip(["0-2", "0-2", "0-0", "0-0"]) {
        assert!(
            call.starts_with("--cpus-per-task=2 --partition=long --time=2 --qos=low "),
            "{call}"
        );
        assert!(call.contains(&format!(" --array={array} ")), "{call}");
    }
}

#[test]
fn a_task_that_always_fails_is_given_up_with_its_log() {
    let folder = job_of_seven_units();
    let ran = submit(&folder, "*", "--retries 2 --units-per-task 7").exits(3);
    ran.complains("unit 0 failed on Slurm in every try (3)").complains("the node caught fire");
    assert_eq!(submissions(&folder).len(), 3);
}

#[test]
fn a_refusal_by_sbatch_is_passed_on() {
    let ran = submit(&job_of_seven_units(), "", "--partition nowhere");
    ran.exits(3).complains("sbatch failed: invalid partition");
}

#[test]
fn each_limit_on_the_queue_shrinks_the_array() {
    let limits =
        ["QOSMaxSubmitJobPerUserLimit", "AssocGrpSubmitJobsLimit", "QOSGrpSubmitJobsLimit"];
    for limit in limits {
        let folder = job_of_seven_units();
        submit(&folder, "", &format!("-- --qos={limit}")).exits(0).prints("Nodes searched: 197281");
        assert!(submissions(&folder)[1].contains(" --array=0-1 "), "{limit}");
    }
}

#[test]
fn the_queue_is_watched_on_the_cluster_that_has_the_tasks() {
    for option in ["--clusters=other", "--clus other", "-Mother", "-M other"] {
        let folder = job_of_seven_units();
        submit(&folder, "", &format!("--units-per-task 7 -- {option}")).exits(0);
        assert_eq!(fs::read_to_string(folder.path().join("squeue.cluster")).unwrap(), "other\n");
    }
}

#[test]
fn an_option_that_cannot_be_honoured_is_refused() {
    let folder = job_of_seven_units();
    for option in ["--array=0-9%2", "-a0-9", "--clusters=one,two", "--job-name=mine", "--wait"] {
        submit(&folder, "", &format!("-- {option}")).exits(2).complains(option);
    }
    assert!(!folder.path().join("sbatch.calls").exists());
}

#[test]
fn without_sbatch_it_says_so() {
    let folder = job_of_seven_units();
    let mut command = Command::new(PLYFORGE);
    command.current_dir(&folder).env("PATH", folder.path()).args(["job", "run", JOB, "--slurm"]);
    run(&mut command).exits(3).complains("sbatch was not found");
}
