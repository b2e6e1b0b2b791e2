//! Which clock to believe.

use super::Pair;
use crate::speed::Runner;
use crate::speed::runner::Turn;
use crate::speed::system::OneCore;

/// A process with less than one part in this many of its turn has had another do the work.
const LEAST_SHARE_OF_TURN: u32 = 20;

/// Keeps both engines on one core, unless one of them has threads that need more.
pub(super) fn one_core(runners: &Pair<Runner>) -> Option<OneCore> {
    let has_threads = runners.base.has_many_threads() || runners.new.has_many_threads();
    if has_threads { None } else { OneCore::take() }
}

impl Pair<Turn> {
    /// The wall clock sees all that slows an engine, its waits too. But on a shared core it also
    /// sees the other programs, and processor time is then the better measure.
    pub(super) fn use_cpu_time(&mut self) {
        let is_credible = |turn: &Turn| turn.cpu_time * LEAST_SHARE_OF_TURN >= turn.time;
        if is_credible(&self.base) && is_credible(&self.new) {
            (self.base.time, self.new.time) = (self.base.cpu_time, self.new.cpu_time);
        }
    }
}
