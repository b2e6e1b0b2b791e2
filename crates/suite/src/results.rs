//! What a run of suites found.

use std::fmt;
use std::time::Duration;

use crate::{Case, Count, Suite, Tally};

/// What a run found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Results<'a> {
    /// One for each position and depth, in the order of the files.
    pub checks: Vec<Check<'a>>,
    /// How long the whole run took.
    pub time: Duration,
}

/// One position at one depth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check<'a> {
    /// The suite that it is from.
    pub suite: &'a Suite,
    /// The position.
    pub case: &'a Case,
    /// The depth, and what was expected.
    pub count: &'a Count,
    /// How it went.
    pub outcome: Outcome,
    /// How long it took, beside whatever else was running.
    pub time: Duration,
}

/// How a check went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every figure was right.
    Passed,
    /// These figures were wrong: at least one, with the total first if it is among them.
    Wrong(Vec<Mismatch>),
    /// The subject gave no count, for this reason.
    Fault(String),
    /// It was not made.
    Skipped(Skip),
}

/// A figure that differs from the known one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The part of the breakdown, or `None` for the total.
    pub tally: Option<Tally>,
    /// The known figure.
    pub expected: u128,
    /// The subject's figure.
    pub actual: u128,
}

/// Why a check was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skip {
    /// Its tags were not selected.
    Tag,
    /// It is deeper than the limit.
    Depth,
    /// Its count is above the limit.
    Nodes,
    /// The run was stopped first.
    Stopped,
}

/// What a run shows of its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// Every selected check was made, and passed.
    Passed,
    /// A check failed.
    Failed,
    /// No check failed, but the run was stopped before its end.
    Stopped,
}

/// Sums over some checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The checks that passed.
    pub passed: usize,
    /// The checks that gave a wrong figure, or none.
    pub failed: usize,
    /// The checks that were not made.
    pub skipped: usize,
    /// The leaves that were counted.
    pub nodes: u128,
}

impl<'a> Results<'a> {
    /// The sums over all suites.
    pub fn totals(&self) -> Totals {
        Totals::of(&self.checks)
    }

    /// Each suite, with its checks.
    pub fn by_suite(&self) -> impl Iterator<Item = (&'a Suite, &[Check<'a>])> {
        let groups = self.checks.chunk_by(|one, next| std::ptr::eq(one.suite, next.suite));
        groups.map(|checks| (checks[0].suite, checks))
    }

    /// The checks that failed.
    pub fn failures(&self) -> impl Iterator<Item = &Check<'a>> {
        self.checks.iter().filter(|check| check.outcome.is_failure())
    }

    /// What the run shows.
    pub fn ruling(&self) -> Ruling {
        match self.failures().next() {
            Some(_) => Ruling::Failed,
            None if self.is_complete() => Ruling::Passed,
            None => Ruling::Stopped,
        }
    }

    /// Whether every selected check was made.
    pub fn is_complete(&self) -> bool {
        !self.checks.iter().any(Check::is_due)
    }
}

impl Check<'_> {
    pub(crate) fn is_due(&self) -> bool {
        self.outcome == Outcome::Skipped(Skip::Stopped)
    }

    fn nodes_counted(&self) -> u128 {
        match &self.outcome {
            Outcome::Passed => self.count.nodes,
            Outcome::Wrong(mismatches) => {
                let total = mismatches.iter().find(|mismatch| mismatch.tally.is_none());
                total.map_or(self.count.nodes, |total| total.actual)
            }
            Outcome::Fault(_) | Outcome::Skipped(_) => 0,
        }
    }
}

impl Outcome {
    /// The figures that were wrong.
    pub fn mismatches(&self) -> &[Mismatch] {
        match self {
            Self::Wrong(mismatches) => mismatches,
            _ => &[],
        }
    }

    /// Whether the subject gave a wrong figure, or none.
    pub(crate) fn is_failure(&self) -> bool {
        matches!(self, Self::Wrong(_) | Self::Fault(_))
    }
}

impl Totals {
    /// The sums over these checks.
    pub fn of(checks: &[Check<'_>]) -> Self {
        let passed = checks.iter().filter(|check| check.outcome == Outcome::Passed).count();
        let failed = checks.iter().filter(|check| check.outcome.is_failure()).count();
        let nodes = checks.iter().map(Check::nodes_counted).fold(0, u128::saturating_add);
        Self { passed, failed, skipped: checks.len() - passed - failed, nodes }
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tag => "left out by its tags",
            Self::Depth => "deeper than the depth limit",
            Self::Nodes => "larger than the node limit",
            Self::Stopped => "the run was stopped first",
        })
    }
}
