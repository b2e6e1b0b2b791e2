//! Where the system chooses the cores, and only the wall clock can be read.

use std::time::Duration;

pub(in crate::speed) enum OneCore {}

#[derive(Debug)]
pub(in crate::speed) struct CpuClock;

impl OneCore {
    pub(in crate::speed) fn take() -> Option<Self> {
        None
    }

    pub(in crate::speed) fn is_shared(&self) -> bool {
        match *self {}
    }
}

impl CpuClock {
    pub(in crate::speed) fn of_group(_leader: u32) -> Self {
        Self
    }

    pub(in crate::speed) fn now(&self) -> Duration {
        Duration::ZERO
    }
}
