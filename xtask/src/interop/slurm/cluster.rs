//! A Slurm cluster of one node, which shares no port, socket, key or file with any other.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::network::Network;
use crate::process::{Run, program};

/// Small, so that a small job needs several arrays.
pub(super) const MAX_ARRAY_SIZE: usize = 2;

/// Only a broken cluster takes this long, however busy the machine is.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) struct Cluster {
    daemons: Vec<Child>,
    network: Network,
    folder: TempDir,
}

impl Cluster {
    pub(super) fn start() -> Result<Self> {
        let (munged, mungekey) = (program("munged", "munge")?, program("mungekey", "munge")?);
        let (slurmctld, slurmd) =
            (program("slurmctld", "slurmctld")?, program("slurmd", "slurmd")?);
        program("sbatch", "slurm-client")?;
        let (network, folder) = (Network::new()?, tempfile::tempdir()?);
        let mut cluster = Self { daemons: Vec::new(), network, folder };
        fs::write(cluster.file("slurm.conf"), cluster.configuration())?;

        let key = cluster.file("munge.key");
        cluster.command(mungekey).arg("--create").arg("--keyfile").arg(key).run()?;
        let files = ["key-file=munge.key", "socket=munge.socket", "pid-file=munge.pid"];
        let files = files.into_iter().chain(["seed-file=munge.seed"]);
        let top = format!("={}/", cluster.folder.path().display());
        let flags = files.map(|file| format!("--{}", file.replace('=', &top)));
        cluster.spawn(munged, flags.chain(["--foreground".into(), "--force".into()]))?;
        cluster.wait_until("munged listens", || Ok(cluster.file("munge.socket").exists()))?;

        cluster.spawn(slurmctld, ["-D"])?;
        cluster.spawn(slurmd, ["-D", "-N", "node"])?;
        cluster.wait_until("the node is idle", || {
            let state = cluster.command("sinfo").args(["--noheader", "--format=%t"]).text();
            Ok(state.is_ok_and(|state| state.trim() == "idle"))
        })?;
        Ok(cluster)
    }

    /// A command that reaches this cluster, and no other.
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.network.command(program);
        for (name, _) in env::vars_os() {
            if ["SLURM", "SBATCH"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        command.env("SLURM_CONF", self.file("slurm.conf")).current_dir(&self.folder);
        command
    }

    /// A path in the cluster's own temporary folder.
    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(super) fn wait_until(
        &self,
        what: &str,
        mut is_so: impl FnMut() -> Result<bool>,
    ) -> Result<()> {
        let start = Instant::now();
        while !is_so()? {
            let log = || fs::read_to_string(self.file("daemons.log")).unwrap_or_default();
            ensure!(start.elapsed() < PATIENCE, "gave up waiting until {what}\n{}", log());
            thread::sleep(Duration::from_millis(20));
        }
        Ok(())
    }

    pub(super) fn wait_for_empty_queue(&self) -> Result<()> {
        let queue = || self.command("squeue").arg("--noheader").text();
        self.wait_until("the queue is empty", || Ok(queue()?.is_empty()))
    }

    /// Stops the daemons, and checks that nothing is left of them or of their tasks.
    pub(super) fn stop(mut self) -> Result<()> {
        self.end_daemons();
        let is_empty = || Ok(self.network.residents()?.is_empty());
        self.wait_until("all have ended", is_empty)
            .with_context(|| format!("still running: {:?}", self.network.residents()))
    }

    fn end_daemons(&mut self) {
        // Tasks outlive slurmd, so they go first.
        if self.daemons.len() == 3 && self.command("scancel").arg("--me").text().is_ok() {
            let _ = self.wait_for_empty_queue();
        }
        while let Some(mut daemon) = self.daemons.pop() {
            let ask = ["-c", r#"kill -s TERM "$0""#, &daemon.id().to_string()];
            let _ = Command::new("sh").args(ask).run();
            let _ = self.wait_until("a daemon ends", || Ok(daemon.try_wait()?.is_some()));
            let _ = daemon.kill().and_then(|()| daemon.wait());
        }
    }

    fn spawn(
        &mut self,
        daemon: PathBuf,
        flags: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<()> {
        let log = File::options().create(true).append(true).open(self.file("daemons.log"))?;
        let child =
            self.command(daemon).args(flags).stdout(log.try_clone()?).stderr(log).spawn()?;
        self.daemons.push(child);
        Ok(())
    }

    fn configuration(&self) -> String {
        let top = self.folder.path().display();
        format!(
            "ClusterName=plyforge
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={top}/munge.socket
StateSaveLocation={top}/state
SlurmdSpoolDir={top}/spool
SlurmctldPidFile={top}/slurmctld.pid
SlurmdPidFile={top}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
MaxArraySize={MAX_ARRAY_SIZE}
NodeName=node NodeAddr=127.0.0.1 CPUs=2
PartitionName=work Nodes=node State=UP
"
        )
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.end_daemons();
    }
}
