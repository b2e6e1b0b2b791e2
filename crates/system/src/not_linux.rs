//! Where only the wall clock can be read, and neither cores nor pages can be chosen.

#![expect(missing_docs, reason = "`linux` has them")]

use std::path::PathBuf;
use std::time::Duration;

use memmap2::MmapMut;

#[derive(Debug)]
pub struct CpuClock;

impl CpuClock {
    pub fn of_group(_leader: u32) -> Self {
        Self
    }

    pub fn now(&self) -> Duration {
        Duration::ZERO
    }
}

/// Never made.
#[derive(Debug)]
pub struct OneCore(());

impl OneCore {
    pub fn current() -> Option<Self> {
        None
    }

    pub fn among(_cores: &[usize]) -> Option<Self> {
        None
    }

    pub fn allowed() -> Vec<usize> {
        Vec::new()
    }

    pub fn take_turns_with(self, _processes: &[u32]) -> Self {
        self
    }
}

pub fn cpu_name() -> Option<String> {
    None
}

pub fn cpu_features() -> Option<String> {
    None
}

pub fn is_illegal_instruction(_status: std::process::ExitStatus) -> bool {
    false
}

/// As its twin does, so that callers may drop it by name.
impl Drop for OneCore {
    fn drop(&mut self) {}
}

pub fn core_is_shared() -> bool {
    false
}

pub fn files_in_use(_leader: u32) -> Vec<crate::FileInUse> {
    Vec::new()
}

pub fn resident_memory(_leader: u32) -> Option<u64> {
    None
}

pub fn shuffle_code(_programs: &[PathBuf], _seed: u64) {}

pub(crate) fn ask_for_huge_pages(_memory: &MmapMut) {}
