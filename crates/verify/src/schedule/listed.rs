//! The positions of suites: all at depth 1, then always the smallest count that is left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plyforge_movegen::Position;
use plyforge_perft::Counter;

use super::next_count;
use crate::Query;
use crate::error::Result;

/// A blocked position stays cheap at any depth, but an engine's stack of moves does not.
const DEEPEST: u32 = 12;

#[derive(Debug)]
pub(super) struct Listed {
    /// Each position, with its counts so far from depth 0.
    cases: Vec<(Position, Vec<u128>)>,
    asked: usize,
    /// The likely size of each case's next count.
    queue: BinaryHeap<Reverse<(u128, usize)>>,
}

impl Listed {
    pub(super) fn new(positions: Vec<Position>) -> Self {
        let cases = positions.into_iter().map(|position| (position, vec![1])).collect();
        Self { cases, asked: 0, queue: BinaryHeap::new() }
    }

    pub(super) fn unasked(&self) -> usize {
        self.cases.len() - self.asked
    }

    pub(super) fn next(
        &mut self,
        counter: &Counter,
        max_depth: u32,
        affordable: u128,
    ) -> Result<Option<Query>> {
        let index = match self.queue.peek() {
            _ if self.unasked() > 0 => self.asked,
            Some(&Reverse((nodes, index))) if nodes <= affordable => index,
            _ => return Ok(None),
        };
        if index == self.asked {
            self.asked += 1;
        } else {
            self.queue.pop();
        }
        let (position, counts) = &mut self.cases[index];
        let depth = counts.len() as u32;
        counts.push(counter.count(position, depth)?);
        if depth < max_depth.min(DEEPEST) && counts.last() != Some(&0) {
            self.queue.push(Reverse((next_count(counts), index)));
        }
        Ok(Some(Query::new(*position, depth)))
    }
}
