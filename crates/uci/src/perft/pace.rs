//! How long a generator may be expected to take.

use std::time::Duration;

/// A program may take so many time-outs to start: it may load a network, or compile itself.
pub(super) const TIMEOUTS_TO_START: u32 = 6;
/// So many times its usual time is not yet a hang.
const MARGIN: f64 = 10.0;
/// No engine is blamed for counting fewer than a million nodes a second.
const SLOW_NODE: f64 = 1e-6;
/// A count below this measures the pipes, and not the counting.
const SMALL_COUNT: u128 = 500;

/// How long a generator has taken so far.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    timeout: Duration,
    /// The seconds that a small count takes, as a moving average.
    latency: f64,
    largest_count: u128,
    /// Seconds a node in the largest counts, which include the least latency.
    per_node: f64,
}

impl Pace {
    pub(super) fn new(timeout: Duration) -> Self {
        Self { timeout, latency: 0.0, largest_count: 0, per_node: 0.0 }
    }

    /// The wait for a small count.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    pub(super) fn record(&mut self, nodes: u128, time: Duration) {
        let seconds = time.as_secs_f64();
        if nodes < SMALL_COUNT {
            self.latency =
                if self.latency == 0.0 { seconds } else { 0.9 * self.latency + 0.1 * seconds };
        }
        if nodes > self.largest_count / 2 {
            self.largest_count = self.largest_count.max(nodes);
            self.per_node = seconds / nodes as f64;
        }
    }

    /// The largest count that should fit into `time`.
    pub fn nodes_within(&self, time: Duration) -> u128 {
        let by_speed = (time.as_secs_f64() / self.per_node) as u128;
        // The speed of a small count says little about a large one.
        by_speed.min(self.largest_count.saturating_mul(100)).max(SMALL_COUNT)
    }

    /// The wait after which the generator is said to hang.
    pub fn full_patience(&self, nodes: u128) -> Duration {
        let counting = nodes as f64 * (MARGIN * self.per_node).max(SLOW_NODE);
        self.timeout + seconds(MARGIN * self.latency + counting)
    }

    /// A shorter wait, after which it is only suspected to.
    pub fn patience(&self, nodes: u128, at_least: Duration) -> Duration {
        let usual = self.latency + nodes as f64 * self.per_node;
        (at_least + seconds(MARGIN * usual)).min(self.full_patience(nodes))
    }
}

fn seconds(seconds: f64) -> Duration {
    const A_YEAR: f64 = 365.0 * 86_400.0;
    Duration::from_secs_f64(seconds.min(A_YEAR))
}
