//! Cores and processor time on Linux.

#![expect(unsafe_code, reason = "the standard library has no affinity and no processor clocks")]

use std::time::{Duration, Instant};
use std::{fs, hint, mem, thread};

use libc::{clockid_t, cpu_set_t, pid_t};

const SET_BYTES: usize = size_of::<cpu_set_t>();

/// Longer than the scheduler lets one thread keep a core that another wants.
const PROBE: Duration = Duration::from_millis(8);

/// While it lives, this thread and the programs that it starts stay on one core.
pub(in crate::speed) struct OneCore {
    before: cpu_set_t,
}

/// The processor time of a process group: an engine, and any wrapper around it.
#[derive(Debug)]
pub(in crate::speed) struct CpuClock(Vec<clockid_t>);

impl OneCore {
    /// Takes the core that the kernel finds idlest, unless the system forbids choosing.
    pub(in crate::speed) fn take() -> Option<Self> {
        // A thread that wakes is put on an idle core, if there is one.
        thread::sleep(Duration::from_millis(1));
        // SAFETY: a set of cores is an array of integers, and zeroes make the empty set.
        let [mut before, mut only]: [cpu_set_t; 2] = unsafe { mem::zeroed() };
        // SAFETY: the call has no arguments.
        let core = usize::try_from(unsafe { libc::sched_getcpu() }).ok()?;
        // SAFETY: the size is that of the set.
        let is_known = unsafe { libc::sched_getaffinity(0, SET_BYTES, &mut before) } == 0;
        if !is_known || core >= 8 * SET_BYTES {
            return None;
        }
        // SAFETY: the core's bit lies within the set.
        unsafe { libc::CPU_SET(core, &mut only) };
        confine(&only).then(|| Self { before })
    }

    /// Whether another program wants the core: we spin for a moment, and see how much of it we got.
    pub(in crate::speed) fn is_shared(&self) -> bool {
        let (start, used) = (Instant::now(), read(libc::CLOCK_THREAD_CPUTIME_ID));
        while start.elapsed() < PROBE {
            hint::spin_loop();
        }
        read(libc::CLOCK_THREAD_CPUTIME_ID).saturating_sub(used) < start.elapsed().mul_f64(0.85)
    }
}

impl Drop for OneCore {
    fn drop(&mut self) {
        confine(&self.before);
    }
}

impl CpuClock {
    /// The clock of the processes that are now in the group of `leader`.
    pub(in crate::speed) fn of_group(leader: u32) -> Self {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let clocks = processes.filter_map(|process: pid_t| {
            let mut clock = 0;
            // SAFETY: the only memory touched is `clock`.
            let is_member = unsafe {
                libc::getpgid(process) == leader as pid_t
                    && libc::clock_getcpuclockid(process, &mut clock) == 0
            };
            is_member.then_some(clock)
        });
        Self(clocks.collect())
    }

    pub(in crate::speed) fn now(&self) -> Duration {
        self.0.iter().copied().map(read).sum()
    }
}

fn confine(cores: &cpu_set_t) -> bool {
    // SAFETY: the size is that of the set.
    unsafe { libc::sched_setaffinity(0, SET_BYTES, cores) == 0 }
}

/// Zero, if the clock's process has gone.
fn read(clock: clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the only memory touched is `time`.
    unsafe { libc::clock_gettime(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
