//! Telling a watcher how far a count has come, and hearing when it wants to stop.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::Error;

pub(crate) type Watcher<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

pub(crate) struct Progress<'a> {
    watcher: Watcher<'a>,
    /// In units of one part in [`WHOLE`].
    done: AtomicU64,
    stopped: AtomicBool,
}

const WHOLE: f64 = (1_u64 << 62) as f64;

impl<'a> Progress<'a> {
    pub(crate) fn new(watcher: Watcher<'a>) -> Self {
        Self { watcher, done: AtomicU64::new(0), stopped: AtomicBool::new(false) }
    }

    /// Notes that `share` more of the whole is done, which may be none.
    pub(crate) fn advance(&self, share: f64) -> Result<(), Error> {
        let units = (share * WHOLE) as u64;
        let done = self.done.fetch_add(units, Relaxed) + units;
        if self.stopped.load(Relaxed) || (self.watcher)((done as f64 / WHOLE).min(1.0)).is_break() {
            self.stopped.store(true, Relaxed);
            return Err(Error::Stopped);
        }
        Ok(())
    }
}
