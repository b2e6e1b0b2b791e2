//! The units that wait to be submitted, and the tries that each has used.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub(super) struct Backlog {
    waiting: BTreeSet<usize>,
    /// For each unit that has come back: how many tasks had it and finished nothing.
    failures: BTreeMap<usize, u32>,
    retries: u32,
}

impl Backlog {
    pub(super) fn new(units: Vec<usize>, retries: u32) -> Self {
        Self { waiting: units.into_iter().collect(), failures: BTreeMap::new(), retries }
    }

    pub(super) fn retain(&mut self, mut is_wanted: impl FnMut(usize) -> bool) {
        self.waiting.retain(|&unit| is_wanted(unit));
    }

    /// The lowest waiting units, as at most `count` unbroken runs of at most `length`.
    pub(super) fn next_tasks(&self, count: usize, length: usize) -> Vec<Range<usize>> {
        let mut tasks = Vec::<Range<usize>>::new();
        for &unit in &self.waiting {
            let is_full = tasks.len() == count;
            match tasks.last_mut() {
                Some(last) if last.end == unit && last.len() < length => last.end += 1,
                _ if is_full => break,
                _ => tasks.push(unit..unit + 1),
            }
        }
        tasks
    }

    pub(super) fn hand_out(&mut self, tasks: &[Range<usize>]) {
        for unit in tasks.iter().cloned().flatten() {
            self.waiting.remove(&unit);
        }
    }

    /// Takes back a task's unfinished units. If it finished others it was probably only cut short,
    /// and uses up no try. Returns the first unit that has no try left, and the tries that it had.
    pub(super) fn take_back(
        &mut self,
        units: Vec<usize>,
        was_in_vain: bool,
    ) -> Option<(usize, u32)> {
        let mut given_up = None;
        for unit in units {
            let failures = self.failures.entry(unit).or_default();
            *failures += u32::from(was_in_vain);
            if *failures <= self.retries {
                self.waiting.insert(unit);
            } else {
                given_up = given_up.or(Some((unit, *failures)));
            }
        }
        if given_up.is_some() {
            // The same fault would likely meet the units that were never tried.
            self.waiting.retain(|unit| self.failures.contains_key(unit));
        }
        given_up
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_are_unbroken_runs_from_the_lowest_unit() {
        let mut backlog = Backlog::new(vec![0, 1, 2, 5, 6, 9], 0);
        let tasks = backlog.next_tasks(3, 2);
        assert_eq!(tasks, [0..2, 2..3, 5..7]);
        backlog.hand_out(&tasks[..2]);
        assert_eq!(backlog.next_tasks(9, 9), [5..7, 9..10]);
        assert_eq!(backlog.next_tasks(0, 9), []);
    }

    #[test]
    fn only_a_task_that_finished_nothing_uses_up_a_try() {
        let mut backlog = Backlog::new((0..9).collect(), 1);
        let mut fail = |was_in_vain| {
            backlog.hand_out(&backlog.next_tasks(1, 2));
            backlog.take_back(vec![0, 1], was_in_vain)
        };
        assert_eq!([false, true, false, true].map(&mut fail), [None, None, None, Some((0, 2))]);
        assert_eq!(backlog.next_tasks(9, 9), []);
    }
}
