//! How long to think.

use std::time::Duration;

use crate::params::*;
use crate::{Clock, Limits};

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// No iteration starts after this, which is stretched or shrunk as the search goes.
    pub(crate) soft: Option<Duration>,
    /// The search is broken off at this.
    pub(crate) hard: Option<Duration>,
}

impl Budget {
    pub(crate) fn new(limits: &Limits) -> Self {
        let fixed = limits.time.map(|time| time - limits.overhead.min(time / 20));
        let (soft, hard) = limits.clock.map(|clock| share_out(clock, limits.overhead)).unzip();
        Self { soft, hard: fixed.into_iter().chain(hard).min() }
    }
}

/// The soft and the hard limit.
fn share_out(clock: Clock, overhead: Duration) -> (Duration, Duration) {
    // Seconds in floating point cannot overflow, whatever the clock claims.
    let remaining = clock.remaining.saturating_sub(overhead).as_secs_f64();
    let reserve = overhead.as_secs_f64() * f64::from(RESERVE_IN_OVERHEADS);
    let spendable = (remaining - reserve).max(remaining / 8.0);
    // While the clock is low, more of each increment is saved to build the reserve again.
    let comfort = if remaining >= 2.0 * reserve { 1.0 } else { remaining / (2.0 * reserve) };

    let moves_to_go = clock.moves_to_go.filter(|&moves| moves > 0);
    let moves =
        moves_to_go.map_or(MOVES_AHEAD, |moves| moves.saturating_add(1).min(2 * MOVES_AHEAD));
    let increment = clock.increment.as_secs_f64() * INCREMENT_SHARE * comfort;
    let soft = spendable / f64::from(moves) + increment;

    let most = if moves_to_go == Some(1) { MOST_OF_CLOCK_ON_LAST_MOVE } else { MOST_OF_CLOCK };
    let hard = (soft * HARD_LIMIT_IN_SOFT_LIMITS).min(remaining * most);
    (Duration::from_secs_f64(soft.min(hard)), Duration::from_secs_f64(hard))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(20);

    fn clock(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> Clock {
        let [remaining, increment] = [remaining, increment].map(Duration::from_millis);
        Clock { remaining, increment, moves_to_go }
    }

    #[test]
    fn no_clock_is_overdrawn() {
        for remaining in [0, 1, 19, 21, 100, 2000, 3_600_000, u64::MAX] {
            for increment in [0, 20, 30_000, u64::MAX] {
                for moves_to_go in [None, Some(0), Some(1), Some(2), Some(40), Some(u32::MAX)] {
                    let clock = clock(remaining, increment, moves_to_go);
                    let (soft, hard) = share_out(clock, OVERHEAD);
                    assert!(soft <= hard && hard <= clock.remaining.saturating_sub(OVERHEAD));
                }
            }
        }
    }

    #[test]
    fn a_long_fast_game_keeps_a_reserve_even_if_every_move_runs_to_the_hard_limit() {
        let mut clock = clock(2000, 20, None);
        for _ in 0..300 {
            clock.remaining -= share_out(clock, OVERHEAD).1;
            assert!(clock.remaining > 5 * OVERHEAD, "{clock:?}");
            clock.remaining += clock.increment;
        }
    }
}
