//! Keeping a thread and the programs that it talks to on one core.

#![expect(unsafe_code, reason = "rustix has no scheduling policies")]

use libc::{SCHED_BATCH, SCHED_OTHER, c_int};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::processes;

/// While it lives, this thread and the programs that it starts stay on one core, or a few.
#[derive(Debug)]
pub struct OneCore {
    before: CpuSet,
    only: CpuSet,
    guests: Vec<u32>,
    gives_way: bool,
}

const THIS_THREAD: libc::pid_t = 0;

impl OneCore {
    /// Takes the core that this thread is on, unless the system forbids choosing.
    pub fn current() -> Option<Self> {
        Self::among(&[sched_getcpu()])
    }

    /// Takes these cores together, unless the system forbids it.
    pub fn among(cores: &[usize]) -> Option<Self> {
        let mut only = CpuSet::new();
        cores.iter().filter(|&&core| core < CpuSet::MAX_CPU).for_each(|&core| only.set(core));
        let before = sched_getaffinity(None).ok()?;
        sched_setaffinity(None, &only).ok()?;
        Some(Self { before, only, guests: Vec::new(), gives_way: false })
    }

    /// The cores on which this thread may run.
    pub fn allowed() -> Vec<usize> {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect()
    }

    /// Brings running processes to the core. This thread then no longer interrupts them when it
    /// wakes, but runs when they wait.
    pub fn take_turns_with(mut self, processes: &[u32]) -> Self {
        self.guests.extend(processes);
        self.move_guests(&self.before, &self.only);
        // SAFETY: the call touches no memory.
        let is_ordinary = unsafe { libc::sched_getscheduler(THIS_THREAD) } == SCHED_OTHER;
        self.gives_way = is_ordinary && set_policy(SCHED_BATCH);
        self
    }

    /// A thread that has chosen its own cores is left alone.
    fn move_guests(&self, from: &CpuSet, to: &CpuSet) {
        let threads = |guest| processes::numbered(format!("/proc/{guest}/task"));
        for thread in self.guests.iter().flat_map(threads) {
            if sched_getaffinity(Some(thread)).is_ok_and(|cores| cores == *from) {
                let _ = sched_setaffinity(Some(thread), to);
            }
        }
    }
}

impl Drop for OneCore {
    fn drop(&mut self) {
        if self.gives_way {
            set_policy(SCHED_OTHER);
        }
        self.move_guests(&self.only, &self.before);
        let _ = sched_setaffinity(None, &self.before);
    }
}

fn set_policy(policy: c_int) -> bool {
    // SAFETY: the parameters are integers, which both policies want to be zero, and are only read.
    unsafe { libc::sched_setscheduler(THIS_THREAD, policy, &std::mem::zeroed()) == 0 }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_guest_is_on_one_core_only_while_it_is_held() {
        let mut guest = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let allowed = |task: &str| {
            let status = fs::read_to_string(format!("/proc/{task}/status")).unwrap();
            status.split("Cpus_allowed_list:").nth(1)?.split_whitespace().next().map(str::to_owned)
        };
        let both = || [allowed("thread-self").unwrap(), allowed(&guest.id().to_string()).unwrap()];
        let before = both();
        let core = OneCore::current().unwrap().take_turns_with(&[guest.id()]);
        let [ours, theirs] = both();
        assert!(ours == theirs && ours.parse::<u32>().is_ok(), "{ours} and {theirs}");
        drop(core);
        assert_eq!(both(), before);
        guest.wait().unwrap();
    }
}
