//! Ends our programs' process groups if we die without the chance to.
//!
//! No handler sees `SIGKILL`, so another process must do it: a shell that reads the list of live
//! groups from a pipe, and kills the latest list when the pipe closes. Unlike Linux's parent-death
//! signal, this reaches grandchildren, works on every Unix, and is not tied to a thread.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

const SCRIPT: &str = r#"trap '' HUP INT TERM; groups=
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done"#;

static GUARDIAN: Mutex<Guardian> = Mutex::new(Guardian { shell: None, groups: Vec::new() });

struct Guardian {
    /// Runs only while there are groups, so that a normal exit leaves nothing behind.
    shell: Option<Child>,
    groups: Vec<u32>,
}

/// Starts `command` as the leader of a new, guarded process group.
pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
    let mut guardian = lock();
    if guardian.shell.is_none() {
        // On a system without a shell, engines still run, and end on every exit but a kill.
        guardian.shell = start_shell().ok();
    }
    let child = command.process_group(0).spawn();
    guardian.groups.extend(child.as_ref().map(Child::id));
    guardian.update();
    child
}

/// Forgets a group, before its number can go to someone else.
pub(super) fn release(group: u32) {
    let mut guardian = lock();
    guardian.groups.retain(|&other| other != group);
    guardian.update();
}

impl Guardian {
    fn update(&mut self) {
        let Some(shell) = &mut self.shell else { return };
        let groups: Vec<_> = self.groups.iter().map(u32::to_string).collect();
        let line = groups.join(" ") + "\n";
        let told = shell.stdin.as_mut().is_some_and(|pipe| pipe.write_all(line.as_bytes()).is_ok());
        if !told || groups.is_empty() {
            let _ = shell.kill();
            let _ = shell.wait();
            self.shell = None;
        }
    }
}

fn lock() -> MutexGuard<'static, Guardian> {
    GUARDIAN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn start_shell() -> io::Result<Child> {
    Command::new("/bin/sh")
        .args(["-c", SCRIPT])
        .env_clear()
        .current_dir("/")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
}
