//! Whether two engines search alike.

use super::{Pair, Settings};
use crate::runner::Turn;
use crate::{Error, Runner, Task};

/// One pass of each engine over the same tasks.
#[derive(Debug)]
pub(super) struct Signatures {
    pub(super) tasks: Vec<Task>,
    pub(super) passes: Pair<Passes>,
}

/// An engine's first pass over some tasks, and whether its later passes have repeated it.
#[derive(Debug, Default)]
pub(super) struct Passes {
    pub(super) first: Vec<Turn>,
    pub(super) have_varied: bool,
}

impl Signatures {
    pub(super) fn take(
        runners: &Pair<Runner>,
        tasks: Vec<Task>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let pass = |runner: &Runner| -> Result<_, Error> {
            let mut session = runner.start(settings.work)?;
            tasks.iter().map(|task| session.turn(task)).collect()
        };
        let mut passes = Pair::<Passes>::default();
        passes.add(runners.as_ref().try_map(pass)?);
        // A difference means a change only if each engine agrees with itself.
        if passes.differ() {
            passes.add(runners.as_ref().try_map(pass)?);
        }
        Ok(Self { tasks, passes })
    }
}

impl Pair<Passes> {
    pub(super) fn add(&mut self, pass: Pair<Vec<Turn>>) {
        for (passes, pass) in [(&mut self.base, pass.base), (&mut self.new, pass.new)] {
            if passes.first.is_empty() {
                passes.first = pass;
            } else {
                passes.have_varied |= differ(&passes.first, &pass);
            }
        }
    }

    pub(super) fn differ(&self) -> bool {
        differ(&self.base.first, &self.new.first)
    }
}

fn differ(one: &[Turn], other: &[Turn]) -> bool {
    one.iter().zip(other).any(|(one, other)| !one.repeats(other))
}
