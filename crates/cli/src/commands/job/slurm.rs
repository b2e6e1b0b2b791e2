//! The flags of `plyforge job run --slurm`.

use std::env;
use std::ffi::OsString;

use anyhow::Context;
use clap::builder::RangedU64ValueParser;
use plyforge_jobs::{Folder, MAX_UNITS, Resources, Slurm};

use crate::exit::{Blame, Failure};
use crate::options::{counting, duration};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Slurm")]
pub(super) struct SlurmArgs {
    /// Submit the units as job arrays, and wait for them
    #[arg(long)]
    slurm: bool,

    /// The partition to run in
    #[arg(long, value_name = "NAME", requires = "slurm")]
    partition: Option<String>,

    /// The time limit of each task, as 1:30:00 or as 90m
    #[arg(long, value_name = "TIME", requires = "slurm", value_parser = time_limit)]
    time: Option<String>,

    /// The CPUs of each task [default: --threads, or 1]
    #[arg(long, alias = "cpus", value_name = "N", requires = "slurm", value_parser = up_to(1024))]
    cpus_per_task: Option<usize>,

    /// The memory of each task, such as 2G; leave room for --hash
    #[arg(long, value_name = "SIZE", requires = "slurm")]
    mem: Option<String>,

    /// The account to charge
    #[arg(long, value_name = "NAME", requires = "slurm")]
    account: Option<String>,

    /// The units of each task [default: one a CPU, or more to stay within 10,000 tasks]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = up_to(MAX_UNITS))]
    units_per_task: Option<usize>,

    /// The most tasks in the queue at once [default: 2000]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = up_to(MAX_UNITS))]
    max_tasks: Option<usize>,

    /// How often to submit a unit again after a task that finished nothing [default: 3]
    #[arg(long, value_name = "N", requires = "slurm")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1000))]
    retries: Option<u32>,

    /// More options for sbatch
    #[arg(last = true, value_name = "SBATCH OPTION", requires = "slurm")]
    options: Vec<OsString>,
}

impl SlurmArgs {
    /// How to submit the job, if that was asked for. `defaults` are the flags of `job new`.
    pub(super) fn settings(
        &self,
        folder: &Folder,
        given: Resources,
        defaults: Resources,
    ) -> Result<Option<Slurm>, Failure> {
        if !self.slurm {
            return Ok(None);
        }
        let cpus = self.cpus_per_task.or(given.or(defaults).threads).unwrap_or(1);
        // A node need not confine a task to its CPUs, so the task is told how many it has.
        let usual_threads = defaults.threads.map_or(cpus, |threads| threads.min(cpus));
        let threads = given.threads.unwrap_or(usual_threads);

        let program = env::current_exe().context("cannot find this program").cannot_run()?;
        let mut command = vec![program.into(), "job".into(), "task".into(), folder.path().into()];
        command.push(format!("--threads={threads}").into());
        command.extend(counting::flags(given).into_iter().map(OsString::from));

        let mut slurm = Slurm::new(command);
        (slurm.cpus, slurm.units_per_task) = (cpus, self.units_per_task);
        slurm.max_tasks = self.max_tasks.unwrap_or(slurm.max_tasks);
        slurm.retries = self.retries.unwrap_or(slurm.retries);
        slurm.options = self.sbatch_options();
        Ok(Some(slurm))
    }

    fn sbatch_options(&self) -> Vec<OsString> {
        let Self { partition, time, mem, account, options, .. } = self;
        let named = [("partition", partition), ("time", time), ("mem", mem), ("account", account)];
        let given = named.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        given
            .map(|(name, value)| format!("--{name}={value}").into())
            .chain(options.clone())
            .collect()
    }
}

/// Slurm's own forms pass as they are. A duration of ours becomes whole minutes.
fn time_limit(text: &str) -> Result<String, String> {
    let is_slurms = text.starts_with(|mark: char| mark.is_ascii_digit())
        && text.chars().all(|mark| mark.is_ascii_digit() || ":-".contains(mark));
    if is_slurms || ["infinite", "unlimited"].contains(&text.to_ascii_lowercase().as_str()) {
        return Ok(text.to_owned());
    }
    Ok(duration::parse(text)?.as_millis().div_ceil(60_000).to_string())
}

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}
