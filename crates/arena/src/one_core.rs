//! Keeping a thread and the programs that it talks to on one core. Only Linux has the means.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
pub(crate) use linux::OneCore;

/// Never made.
#[cfg(not(target_os = "linux"))]
pub(crate) enum OneCore {}

#[cfg(not(target_os = "linux"))]
impl OneCore {
    pub(crate) fn current() -> Option<Self> {
        None
    }

    pub(crate) fn take_turns_with(self, _processes: &[u32]) -> Self {
        self
    }
}
