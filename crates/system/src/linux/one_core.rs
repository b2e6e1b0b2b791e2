//! Keeping a thread and the programs that it talks to on one core.

#![expect(unsafe_code, reason = "the standard library has no affinity and no scheduling policies")]

use std::{fs, mem};

use libc::{SCHED_BATCH, SCHED_OTHER, c_int, cpu_set_t, pid_t};

/// While it lives, this thread and the programs that it starts stay on one core.
#[derive(Debug)]
pub struct OneCore {
    before: cpu_set_t,
    only: cpu_set_t,
    guests: Vec<u32>,
    gives_way: bool,
}

const SET_BYTES: usize = size_of::<cpu_set_t>();
const THIS_THREAD: pid_t = 0;

impl OneCore {
    /// Takes the core that this thread is on, unless the system forbids choosing.
    pub fn current() -> Option<Self> {
        // SAFETY: the call has no arguments.
        let core = usize::try_from(unsafe { libc::sched_getcpu() }).ok();
        let (core, mut only) = (core.filter(|&core| core < 8 * SET_BYTES)?, no_cores());
        // SAFETY: the core's bit lies within the set.
        unsafe { libc::CPU_SET(core, &mut only) };
        let before = cores_of(THIS_THREAD)?;
        confine(THIS_THREAD, &only).then(|| Self {
            before,
            only,
            guests: Vec::new(),
            gives_way: false,
        })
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
    fn move_guests(&self, from: &cpu_set_t, to: &cpu_set_t) {
        let folders = self.guests.iter().flat_map(|id| fs::read_dir(format!("/proc/{id}/task")));
        let entries = folders.flatten().flatten();
        for thread in entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()) {
            // SAFETY: the call only reads the two sets.
            if cores_of(thread).is_some_and(|cores| unsafe { libc::CPU_EQUAL(&cores, from) }) {
                confine(thread, to);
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
        confine(THIS_THREAD, &self.before);
    }
}

fn no_cores() -> cpu_set_t {
    // SAFETY: a set of cores is an array of integers, and zeroes make the empty set.
    unsafe { mem::zeroed() }
}

fn cores_of(thread: pid_t) -> Option<cpu_set_t> {
    let mut cores = no_cores();
    // SAFETY: the size is that of the set.
    (unsafe { libc::sched_getaffinity(thread, SET_BYTES, &mut cores) } == 0).then_some(cores)
}

fn confine(thread: pid_t, cores: &cpu_set_t) -> bool {
    // SAFETY: the size is that of the set.
    unsafe { libc::sched_setaffinity(thread, SET_BYTES, cores) == 0 }
}

fn set_policy(policy: c_int) -> bool {
    // SAFETY: the parameters are integers, which both policies want to be zero, and are only read.
    unsafe { libc::sched_setscheduler(THIS_THREAD, policy, &mem::zeroed()) == 0 }
}

#[cfg(test)]
mod tests {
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
