//! Time management: how long to think, counting nodes, and noticing when to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use crate::params::*;
use crate::{Clock, Control, Limits};

/// The time for one move.
#[derive(Clone, Copy, Debug)]
struct Budget {
    /// No iteration starts after this, which is stretched or shrunk as the search goes.
    soft: Option<Duration>,
    /// The search is broken off at this.
    hard: Option<Duration>,
}

impl Budget {
    fn new(limits: &Limits) -> Self {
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

/// The search was broken off. It unwinds with `?`, so no half-searched score is ever used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

/// What the threads of one search tell each other, apart from the table.
#[derive(Default)]
pub(crate) struct Team {
    nodes: AtomicU64,
    finished: AtomicBool,
}

impl Team {
    pub(crate) fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    /// The nodes of the managers that have been dropped, and most of the others'.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

/// One thread's eye on the limits.
pub(crate) struct TimeManager<'a> {
    control: &'a Control,
    team: &'a Team,
    budget: Budget,
    node_limit: u64,
    has_result: bool,
    started: Instant,
    /// How long the search ran before the clock did.
    pondered: Duration,
    /// The soft limit passed while pondering, so the move is due as soon as the clock starts.
    is_overdue: bool,
    nodes: u64,
    nodes_shared: u64,
    next_poll: u64,
}

impl<'a> TimeManager<'a> {
    pub(crate) fn new(limits: &Limits, control: &'a Control, team: &'a Team) -> Self {
        Self {
            control,
            team,
            budget: Budget::new(limits),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            has_result: false,
            started: Instant::now(),
            pondered: Duration::ZERO,
            is_overdue: false,
            nodes: 0,
            nodes_shared: 0,
            next_poll: NODES_BETWEEN_POLLS,
        }
    }

    /// Counts a move that is about to be made, unless it is time to stop.
    #[inline]
    pub(crate) fn count_node(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// This thread's nodes.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(crate) fn team_nodes(&self) -> u64 {
        self.team.nodes() + self.nodes - self.nodes_shared
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Whether to start another iteration, with the soft limit multiplied by `scale`.
    pub(crate) fn allows_iteration(&mut self, scale: f64) -> bool {
        self.has_result = true;
        let is_past = |soft: Duration| self.elapsed().as_secs_f64() >= soft.as_secs_f64() * scale;
        self.is_overdue = self.budget.soft.is_some_and(is_past);
        self.poll().is_ok()
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.share_nodes();
        let grace = if self.has_result { 0 } else { NODES_FOR_FIRST_ITERATION };
        let nodes_left = self.node_limit.max(grace).saturating_sub(self.team.nodes());
        self.next_poll = self.nodes + nodes_left.min(NODES_BETWEEN_POLLS);
        let is_told_to = self.control.is_stopped() || self.team.finished.load(Relaxed);
        if is_told_to || nodes_left == 0 || self.is_out_of_time() { Err(Stopped) } else { Ok(()) }
    }

    fn is_out_of_time(&mut self) -> bool {
        let Some(hard) = self.budget.hard else { return false };
        if self.control.is_pondering() {
            self.pondered = self.elapsed();
            return false;
        }
        self.is_overdue || self.elapsed().saturating_sub(self.pondered) >= hard
    }

    fn share_nodes(&mut self) {
        self.team.nodes.fetch_add(self.nodes - self.nodes_shared, Relaxed);
        self.nodes_shared = self.nodes;
    }
}

impl Drop for TimeManager<'_> {
    fn drop(&mut self) {
        self.share_nodes();
    }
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
