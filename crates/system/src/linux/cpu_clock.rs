//! The processor: its name, its time, and its refusals.

#![expect(unsafe_code, reason = "rustix has no clock of another process")]

use std::hint;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use libc::clockid_t;

use super::processes;

/// Longer than the scheduler lets one thread keep a core that another wants.
const PROBE: Duration = Duration::from_millis(8);

/// The processor time of a process group: an engine, and any wrapper around it.
#[derive(Debug)]
pub struct CpuClock(Vec<clockid_t>);

/// The processor's model, if the system tells.
pub fn cpu_name() -> Option<String> {
    cpu_info(&["model name"])
}

/// The names of its instruction sets, which a virtual machine's model does not give away.
pub fn cpu_features() -> Option<String> {
    cpu_info(&["flags", "Features"])
}

fn cpu_info(names: &[&str]) -> Option<String> {
    let text = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(name, _)| names.contains(&name.trim())).map(|(_, value)| value.trim().to_owned())
}

/// Whether a program ended at an instruction that the processor does not have.
pub fn is_illegal_instruction(status: ExitStatus) -> bool {
    status.signal() == Some(libc::SIGILL)
}

/// Whether another program wants this core: we spin for a moment, and see how much of it we got.
pub fn core_is_shared() -> bool {
    let (start, used) = (Instant::now(), read(libc::CLOCK_THREAD_CPUTIME_ID));
    while start.elapsed() < PROBE {
        hint::spin_loop();
    }
    read(libc::CLOCK_THREAD_CPUTIME_ID).saturating_sub(used) < start.elapsed().mul_f64(0.85)
}

impl CpuClock {
    /// The clock of the processes that are now in the group of `leader`.
    pub fn of_group(leader: u32) -> Self {
        let clocks = processes::group(leader).filter_map(|process| {
            let mut clock = 0;
            // SAFETY: the only memory touched is `clock`.
            let error = unsafe { libc::clock_getcpuclockid(process.as_raw_pid(), &mut clock) };
            (error == 0).then_some(clock)
        });
        Self(clocks.collect())
    }

    /// What they have used so far.
    pub fn now(&self) -> Duration {
        self.0.iter().copied().map(read).sum()
    }
}

/// Zero, if the clock's process has gone.
fn read(clock: clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the only memory touched is `time`.
    unsafe { libc::clock_gettime(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
