//! Driving one job on the cluster.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Context;
use super::cluster::Cluster;
use crate::process::Run;

/// A job in the cluster's folder.
pub(super) struct Job<'a> {
    context: &'a Context,
    pub(super) cluster: &'a Cluster,
    name: &'a str,
}

impl<'a> Job<'a> {
    pub(super) fn new(context: &'a Context, cluster: &'a Cluster, name: &'a str) -> Self {
        Self { context, cluster, name }
    }

    pub(super) fn plyforge(&self) -> Command {
        self.cluster.command(self.context.product.command(["job"]).get_program())
    }

    pub(super) fn command(&self, action: &str) -> Command {
        let mut command = self.plyforge();
        command.args(["job", action, self.name]);
        command
    }

    /// Starts a run. The cluster has no default partition, so a task runs only if ours is passed on.
    pub(super) fn submit(&self, flags: &[&str]) -> Result<Child> {
        let mut run = self.command("run");
        run.args(["--slurm", "--partition=work", "--time=5m", "--cpus-per-task=1"]).args(flags);
        Ok(run.stdout(Stdio::null()).stderr(File::create(self.cluster.file("run.log"))?).spawn()?)
    }

    /// The job's status, once the run has ended well and left nothing in the queue.
    pub(super) fn await_run(&self, mut run: Child) -> Result<Value> {
        let ended = self.cluster.wait_until("the run ends", || Ok(run.try_wait()?.is_some()));
        run.kill()?;
        let exit = run.wait()?;
        ensure!(ended.is_ok() && exit.success(), "the run ended with {exit}:\n{}", self.remarks()?);
        self.cluster.wait_for_empty_queue()?;
        self.command("status").arg("--json").json()
    }

    /// What the last run has printed on standard error.
    pub(super) fn remarks(&self) -> Result<String> {
        Ok(fs::read_to_string(self.cluster.file("run.log"))?)
    }

    /// Cancels the first task of `run`, once the result of unit 0 shows that it is under way.
    pub(super) fn cancel_first_task(&self, run: &mut Child) -> Result<()> {
        let is_under_way = || Ok(self.has_result(0) || run.try_wait()?.is_some());
        self.cluster.wait_until("the first task is under way", is_under_way)?;
        ensure!(self.has_result(0), "the run has failed:\n{}", self.remarks()?);
        self.cluster.command("scancel").arg(format!("{}_0", self.first_array()?)).run()
    }

    pub(super) fn expect_remark(&self, remark: &str) -> Result<()> {
        let remarks = self.remarks()?;
        ensure!(remarks.contains(remark), "the run did not say {remark:?}:\n{remarks}");
        Ok(())
    }

    fn first_array(&self) -> Result<u64> {
        let remarks = self.remarks()?;
        let number =
            remarks.split("submitted array ").nth(1).and_then(|rest| rest.split(':').next());
        Ok(number.unwrap_or_default().parse()?)
    }

    fn has_result(&self, unit: usize) -> bool {
        let shelf = self.cluster.file(self.name).join("results/000").read_dir();
        let mut names = shelf.into_iter().flatten().flatten().map(|entry| entry.file_name());
        names.any(|name| name.to_string_lossy().starts_with(&format!("{unit:06}-")))
    }
}
