//! Counting nodes, and noticing when to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use crate::params::{NODES_BETWEEN_POLLS, NODES_FOR_FIRST_ITERATION};
use crate::timer::Budget;
use crate::{Control, Limits};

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

    /// The nodes of the watches that have been dropped, and most of the others'.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

/// One thread's eye on the limits.
pub(crate) struct Watch<'a> {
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

impl<'a> Watch<'a> {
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

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.share_nodes();
    }
}
