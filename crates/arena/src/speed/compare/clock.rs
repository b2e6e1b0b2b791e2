//! Which clock to believe.

use std::time::Duration;

use super::Pair;
use crate::speed::Runner;
use crate::speed::runner::Turn;
use crate::speed::system::OneCore;

/// A process with less than one part in this many of its turns has had another do the work.
const LEAST_SHARE_OF_TURNS: u32 = 20;

/// Keeps both engines on one core, unless one of them has threads that need more.
pub(super) fn one_core(runners: &Pair<Runner>) -> Option<OneCore> {
    let has_threads = runners.base.has_many_threads() || runners.new.has_many_threads();
    if has_threads { None } else { OneCore::take() }
}

/// The wall clock sees all that slows an engine, its waits too. But on a shared core it also sees
/// the other programs, and processor time is then the better measure.
pub(super) fn use_cpu_time(turns: &mut [Pair<Turn>]) {
    let is_credible = |side: fn(&Pair<Turn>) -> &Turn| {
        let total =
            |clock: fn(&Turn) -> Duration| turns.iter().map(side).map(clock).sum::<Duration>();
        total(|turn| turn.cpu_time) * LEAST_SHARE_OF_TURNS >= total(|turn| turn.time)
    };
    if is_credible(|pair| &pair.base) && is_credible(|pair| &pair.new) {
        for Pair { base, new } in turns {
            (base.time, new.time) = (base.cpu_time, new.cpu_time);
        }
    }
}
