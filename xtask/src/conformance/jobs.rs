//! A job against a published count while it is killed again and again, and what a job costs.

use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Context;
use crate::process::Run;
use crate::product::Product;
use crate::timing::{interleave, timed};

const KILLS: usize = 20;
const UNITS: usize = 400;

pub(super) fn run(context: &Context) -> Result<()> {
    let (product, folder) = (&context.product, tempfile::tempdir()?);
    let (depth, nodes) =
        if context.full { ("9", 2_439_530_234_167) } else { ("8", 84_998_978_956) };
    count_under_kills(product, &folder.path().join("killed"), depth, nodes)?;
    if context.full {
        compare_costs(product)?;
        time_a_large_status(product, &folder.path().join("large"))?;
    }
    Ok(())
}

fn count_under_kills(product: &Product, dir: &Path, depth: &str, nodes: u64) -> Result<()> {
    job(product, "new", dir).args(["perft", depth, "--units", &UNITS.to_string()]).text()?;
    let files = || dir.join("results/000").read_dir().map_or(0, Iterator::count);
    let mut kills = 0;
    for _ in 0..KILLS {
        // Going by results, and not by the clock, keeps the job unfinished on a machine of any speed.
        let moment = files() + fastrand::usize(..UNITS / KILLS);
        let mut run = job(product, "run", dir).stdout(Stdio::null()).spawn()?;
        while files() < moment && run.try_wait()?.is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        thread::sleep(Duration::from_micros(fastrand::u64(..5000)));
        run.kill()?;
        kills += usize::from(run.wait()?.code().is_none());
    }
    let status: Value = job(product, "run", dir).arg("--json").json()?;
    ensure!(status["result"]["nodes"] == nodes, "a wrong count: {status}");
    ensure!(kills > 0, "every run ended before it could be killed");
    println!("start depth {depth} is {nodes} after {kills} kills");
    Ok(())
}

fn compare_costs(product: &Product) -> Result<()> {
    let engine = product.engine().display().to_string();
    let games = ["match", &engine, &engine, "--nodes", "2000", "-rounds", "40", "-srand", "1"];
    for work in [&["perft", "8"][..], &["suite", "--max-nodes", "5G"], &games] {
        let times = interleave(5, &[false, true], |&is_job| {
            let folder = tempfile::tempdir()?;
            let run = || match is_job {
                false => product.command(work).current_dir(&folder).text(),
                true => {
                    job(product, "new", folder.path()).args(work).text()?;
                    job(product, "run", folder.path()).text()
                }
            };
            Ok(timed(run)?.1)
        })?;
        let (plain, cost) = (times[0].median(), times[0].speed_over(&times[1]));
        println!("a {} job costs {cost:.2} times the plain command's {plain:.2} s", work[0]);
    }
    Ok(())
}

fn time_a_large_status(product: &Product, dir: &Path) -> Result<()> {
    job(product, "new", dir).args(["perft", "6", "--units", "100000"]).text()?;
    job(product, "run", dir).text()?;
    let (status, seconds) = timed(|| job(product, "status", dir).arg("--json").json::<Value>())?;
    ensure!(status["result"]["nodes"] == 119_060_324, "a wrong count: {status}");
    println!("the status of {} units takes {seconds:.2} s", status["done"]);
    Ok(())
}

fn job(product: &Product, action: &str, dir: &Path) -> Command {
    let mut command = product.command(["job", action]);
    command.arg(dir);
    command
}
