//! A private network namespace, with nothing in it but loopback.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::process::{Run, program};

/// Without a second address, the C library finds no network and refuses every name look-up.
const SET_UP: &str =
    r#""$0" link set lo up && "$0" address add 127.0.0.2/8 dev lo && echo ready && exec cat"#;

pub(super) struct Network {
    /// Keeps the namespace alive until its input is closed.
    holder: Child,
    nsenter: PathBuf,
}

impl Network {
    pub(super) fn new() -> Result<Self> {
        let (ip, nsenter) = (program("ip", "iproute2")?, program("nsenter", "util-linux")?);
        let mut unshare = Command::new(program("unshare", "util-linux")?);
        unshare.args(["--net", "sh", "-c", SET_UP]).arg(&ip);
        let holder = unshare.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut network = Self { holder, nsenter };

        let mut line = String::new();
        BufReader::new(network.holder.stdout.take().context("no pipe")?).read_line(&mut line)?;
        ensure!(line.trim() == "ready", "cannot make a network namespace: that takes root");
        let links = network.command(ip).args(["-oneline", "link", "show", "up"]).text()?;
        ensure!(links.lines().all(|link| link.contains(" lo: ")), "not only loopback:\n{links}");
        Ok(network)
    }

    /// A command that runs in the namespace.
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(&self.nsenter);
        command.arg(format!("--net=/proc/{}/ns/net", self.holder.id())).arg(program);
        command
    }

    /// The names of the processes in the namespace, but for the holder.
    pub(super) fn residents(&self) -> Result<Vec<String>> {
        let holder = PathBuf::from(format!("/proc/{}", self.holder.id()));
        let ours = holder.join("ns/net").read_link()?;
        let processes = std::fs::read_dir("/proc")?.flatten().map(|entry| entry.path());
        let inside =
            |process: &PathBuf| process.join("ns/net").read_link().is_ok_and(|n| n == ours);
        let others = processes.filter(inside).filter(|process| *process != holder);
        Ok(others.flat_map(|process| std::fs::read_to_string(process.join("comm"))).collect())
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.holder.wait();
    }
}
