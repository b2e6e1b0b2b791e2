//! Jobs on a real Slurm, which is started for the purpose and stopped again.

mod cluster;
mod job;
mod network;

use std::fs;

use anyhow::{Result, ensure};
use serde_json::Value;

use self::cluster::{Cluster, MAX_ARRAY_SIZE};
use self::job::Job;
use super::Context;
use crate::process::Run;

pub(super) fn run(context: &Context) -> Result<()> {
    let cluster = Cluster::start()?;
    let job = |name| Job::new(context, &cluster, name);
    count_with_a_cancelled_task(&job(r#"it's a "count", 100%a $HOME\n"#))?;
    match_with_a_killed_run(context, &job("a match"))?;
    sprt_that_ends_early(context, &job("an SPRT"))?;
    cluster.stop()?;
    println!("the daemons have stopped, and left no process behind");
    Ok(())
}

fn count_with_a_cancelled_task(job: &Job<'_>) -> Result<()> {
    const START_DEPTH_8: u64 = 84_998_978_956;
    job.command("new").args(["perft", "8", "--units", "24"]).text()?;
    let mut run = job.submit(&["--units-per-task=8", "--hash=64"])?;
    job.cancel_first_task(&mut run)?;

    let status = job.await_run(run)?;
    ensure!(status["result"]["nodes"] == START_DEPTH_8, "a wrong count: {status}");
    job.expect_remark("_0 ended without finishing")?;
    let arrays = job.remarks()?.matches("submitted array").count();
    println!(
        "perft 8 is exact after a cancelled task, in {arrays} arrays of up to {MAX_ARRAY_SIZE}"
    );
    Ok(())
}

/// A cancelled task's engines are killed in mid game, which under `-recover` must cost no point.
fn match_with_a_killed_run(context: &Context, job: &Job<'_>) -> Result<()> {
    let flags = "-rounds 12 -recover";
    let plain = new_match(context, job, flags, "-wait 100 --batch 1")?;
    let mut killed = job.submit(&["--units-per-task=6"])?;
    job.cancel_first_task(&mut killed)?;
    killed.kill()?;
    killed.wait()?;

    let status = job.await_run(job.submit(&["--units-per-task=6"])?)?;
    ensure!(status["result"] == plain, "the job gave {status}\nand the plain match {plain}");
    println!("a match gives the plain result after a cancelled task and a killed run");
    Ok(())
}

fn sprt_that_ends_early(context: &Context, job: &Job<'_>) -> Result<()> {
    let plain = new_match(context, job, "-rounds 2000 -sprt elo0=0 elo1=150", "--batch 10")?;
    let status = job.await_run(job.submit(&["--max-tasks=20"])?)?;
    ensure!(status["result"] == plain, "the job gave {status}\nand the plain match {plain}");
    let (done, units) = (&status["done"], &status["units"]);
    ensure!(done.as_u64() < Some(20), "the rest was not cancelled: {status}");
    println!("an SPRT stops at the plain match's game, with {done} of {units} units done");
    Ok(())
}

/// Makes the job, and returns the result of the same match played plainly.
fn new_match(context: &Context, job: &Job<'_>, flags: &str, job_flags: &str) -> Result<Value> {
    // The engine starts only if its path and its argument arrive as they were typed.
    let (script, argument) = (job.cluster.file("the engine's script"), r#"it's "a b" $HOME"#);
    fs::write(&script, r#"test "$1" = 'it'\''s "a b" $HOME' && exec "$2""#)?;
    let arguments = [
        script.display().to_string(),
        argument.into(),
        context.product.engine().display().to_string(),
    ];
    let mut words = vec!["-each".to_owned(), "cmd=/bin/sh".to_owned()];
    words.extend(arguments.map(|argument| format!("arg={argument}")));
    let engines = "-engine name=deep depth=4 -engine name=shallow depth=1";
    let rest = format!("{engines} -openings format=generated -srand 1 -maxmoves 60 {flags}");
    words.extend(rest.split(' ').map(str::to_owned));

    job.command("new").arg("match").args(&words).args(job_flags.split(' ')).text()?;
    job.plyforge().args(["match", "--json"]).args(&words).json()
}
