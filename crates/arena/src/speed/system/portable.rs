//! Where only the wall clock can be read.

use std::time::Duration;

#[derive(Debug)]
pub(in crate::speed) struct CpuClock;

pub(in crate::speed) fn core_is_shared() -> bool {
    false
}

impl CpuClock {
    pub(in crate::speed) fn of_group(_leader: u32) -> Self {
        Self
    }

    pub(in crate::speed) fn now(&self) -> Duration {
        Duration::ZERO
    }
}
