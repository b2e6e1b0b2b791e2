//! Cutting a tree near its root into tasks for threads that share a table.

use std::collections::HashMap;

use plyforge_movegen::Position;

use crate::Error;
use crate::kernel::MAX_KERNEL_DEPTH;
use crate::packed::Packed;

/// Enough tasks to even out the threads and to move a progress bar smoothly.
const WANTED_TASKS: usize = 1_000;

/// No ply with more positions than this is held in memory.
const MAX_TASKS: usize = 20_000;

/// The positions of one ply, whose trees together make up the root's.
pub(crate) struct Split {
    pub(crate) tasks: Vec<Task>,
    /// The depth that remains below each.
    pub(crate) depth: u32,
}

pub(crate) struct Task {
    pub(crate) position: Position,
    /// The number of move sequences that lead to this position, or to an image of it.
    pub(crate) paths: u128,
}

impl Split {
    /// Transpositions become one task, so that two threads do not race to count it.
    pub(crate) fn new(root: &Position, depth: u32) -> Result<Self, Error> {
        let mut split = Self { tasks: vec![Task { position: *root, paths: 1 }], depth };
        while split.is_worth_deepening() {
            let children = split.tasks.iter().flat_map(|&Task { position, paths }| {
                let child = move |mv| Task { position: position.after(mv), paths };
                position.legal_moves().into_iter().map(child)
            });
            split = Self { tasks: merged(children)?, depth: split.depth - 1 };
        }
        Ok(split)
    }

    /// Whether a tree this deep is large enough to share out.
    pub(crate) fn divides(depth: u32) -> bool {
        depth > MAX_KERNEL_DEPTH
    }

    fn is_worth_deepening(&self) -> bool {
        let children = self.tasks.iter().map(|task| task.position.count_legal_moves());
        Self::divides(self.depth)
            && self.tasks.len() < WANTED_TASKS
            && children.sum::<usize>() <= MAX_TASKS
    }
}

/// Keeps the order of first appearance: neighbours share subtrees, which the table then still holds.
fn merged(tasks: impl Iterator<Item = Task>) -> Result<Vec<Task>, Error> {
    let (mut distinct, mut places) = (Vec::<Task>::new(), HashMap::new());
    for task in tasks {
        let place =
            *places.entry(Packed::new(&task.position).up_to_symmetry()).or_insert(distinct.len());
        match distinct.get_mut(place) {
            Some(twin) => twin.paths = twin.paths.checked_add(task.paths).ok_or(Error::Overflow)?,
            None => distinct.push(task),
        }
    }
    Ok(distinct)
}
