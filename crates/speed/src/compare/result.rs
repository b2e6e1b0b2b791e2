//! What a comparison found.

use plyforge_stats::Ratio;
use serde::Serialize;

use super::calibrate::Calibration;
use super::signature::Signatures;
use super::turns::Turns;
use crate::Task;
use crate::bench::signature;

/// Something of each of the two engines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pair<T> {
    /// Of the engine before the change.
    pub base: T,
    /// Of the engine after it.
    pub new: T,
}

/// The findings of [`compare`](super::compare).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The names that the engines gave.
    pub names: Pair<String>,
    /// Whether each engine always repeated its own searches.
    pub deterministic: Pair<bool>,
    /// Whether the search changed. That cannot be told if the base is not deterministic.
    pub functional_change: Option<bool>,
    /// The nodes of all the positions.
    pub signature: Pair<u64>,
    /// How many plies short of the tasks' depths the signature was taken, at most.
    pub plies_short: u32,
    /// The new engine's nodes a second over the base's.
    pub speed: Ratio,
    /// Typical nodes a second. They are rougher than `speed`, which is taken in pairs.
    pub nps: Pair<u64>,
    /// The number of rounds of turns.
    pub rounds: usize,
    /// How many of them shared their core with another program, and went by processor time.
    pub shared_rounds: usize,
    /// The findings by position.
    pub positions: Vec<Compared>,
}

/// The findings on one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compared {
    /// The task's name.
    pub name: String,
    /// Its position.
    pub fen: String,
    /// The depth of the signature.
    pub depth: u32,
    /// The nodes at that depth.
    pub nodes: Pair<u64>,
    /// Whether the nodes or the best moves differ, there or in the timed turns.
    pub changed: bool,
    /// The new engine's speed over the base's, if the position was among those timed.
    pub speed: Option<Ratio>,
}

impl<T> Pair<T> {
    /// Borrows both.
    pub fn as_ref(&self) -> Pair<&T> {
        Pair { base: &self.base, new: &self.new }
    }

    /// Applies `change` to the base and then to the new.
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Pair<U> {
        Pair { base: change(self.base), new: change(self.new) }
    }

    /// As [`Self::map`], up to the first error.
    pub fn try_map<U, E>(self, mut change: impl FnMut(T) -> Result<U, E>) -> Result<Pair<U>, E> {
        Ok(Pair { base: change(self.base)?, new: change(self.new)? })
    }

    /// Joins each to its like in `other`.
    pub fn zip<U>(self, other: Pair<U>) -> Pair<(T, U)> {
        Pair { base: (self.base, other.base), new: (self.new, other.new) }
    }

    pub(super) fn as_mut(&mut self) -> Pair<&mut T> {
        Pair { base: &mut self.base, new: &mut self.new }
    }

    pub(super) fn swapped(self) -> Self {
        Self { base: self.new, new: self.base }
    }
}

impl Comparison {
    pub(super) fn new(
        calibration: &Calibration,
        signatures: &Signatures,
        turns: &Turns<'_>,
        tasks: &[Task],
    ) -> Self {
        let positions = by_position(calibration, signatures, turns);
        let passes = signatures.passes.as_ref().zip(turns.passes.as_ref());
        let deterministic = passes.map(|(deep, timed)| !deep.have_varied && !timed.have_varied);
        let changed = !deterministic.new || positions.iter().any(|position| position.changed);
        let shortfalls = tasks.iter().zip(&positions).map(|(task, done)| task.depth - done.depth);
        Self {
            names: calibration.names.clone(),
            deterministic,
            functional_change: deterministic.base.then_some(changed),
            signature: passes.map(|(deep, _)| signature(deep.first.iter().map(|turn| turn.nodes))),
            plies_short: shortfalls.max().unwrap_or(0),
            speed: turns.ratios.overall(),
            nps: turns.nps(),
            rounds: turns.ratios.rounds(),
            shared_rounds: turns.shared_rounds,
            positions,
        }
    }
}

fn by_position(
    calibration: &Calibration,
    signatures: &Signatures,
    turns: &Turns<'_>,
) -> Vec<Compared> {
    let compared = signatures.tasks.iter().enumerate().map(|(index, task)| {
        let searches = signatures.passes.as_ref().map(|passes| &passes.first[index]);
        Compared {
            name: task.name.clone(),
            fen: task.fen(),
            depth: task.depth,
            nodes: searches.map(|turn| turn.nodes),
            changed: !searches.base.repeats(searches.new),
            speed: None,
        }
    });
    let mut positions: Vec<_> = compared.collect();
    for (nth, (rung, speed)) in calibration.rungs.iter().zip(turns.ratios.by_workload()).enumerate()
    {
        let timed = turns.passes.as_ref().map(|passes| &passes.first[nth]);
        positions[rung.index].changed |= !timed.base.repeats(timed.new);
        positions[rung.index].speed = Some(speed);
    }
    positions
}
