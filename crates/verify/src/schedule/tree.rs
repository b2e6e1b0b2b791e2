//! One position, ever deeper, and then whatever else its wrong counts lead to.

use plyforge_perft::{Counter, MAX_DEPTH};

use super::next_count;
use crate::Query;
use crate::coverage::Game;
use crate::error::Result;
use crate::fault::Fault;

#[derive(Debug)]
pub(crate) struct Tree {
    root: Query,
    game: Game,
    /// The root's counts so far, from depth 0.
    counts: Vec<u128>,
    /// The parts of the present depth that are still to be asked for.
    parts: Vec<Query>,
}

impl Tree {
    pub(crate) fn new(root: Query, game: Game) -> Self {
        Self { root, game, counts: vec![1], parts: Vec::new() }
    }

    /// The greatest depth that has been checked in full.
    pub(crate) fn depth_done(&self) -> u32 {
        self.counts.len() as u32 - 1 - u32::from(!self.parts.is_empty())
    }

    /// A new depth is begun only if it has at most about `affordable` nodes.
    pub(crate) fn next(&mut self, counter: &Counter, affordable: u128) -> Result<Option<Query>> {
        if self.parts.is_empty() {
            let depth = self.counts.len() as u32;
            if depth > self.root.depth.min(MAX_DEPTH) || next_count(&self.counts) > affordable {
                return Ok(None);
            }
            // Only the size matters, and a guess at that spares counting the deepest tree twice.
            let nodes = if depth < 5 {
                counter.count(&self.root.end(), depth)?
            } else {
                next_count(&self.counts)
            };
            self.counts.push(nodes);
            self.parts.push(self.root.at_depth(depth));
        }
        while let Some(mut query) = self.parts.pop() {
            if !self.game.makes_moves || !self.game.scope.admits(&query.at_depth(1)) {
                query = query.set_up();
            }
            if query.depth == 1 || self.game.makes_moves && self.game.scope.admits(&query) {
                return Ok(Some(query));
            }
            let children = query.end().legal_moves().into_iter().map(|mv| query.child(mv));
            self.parts.extend(children);
            if self.parts.is_empty() {
                return Ok(Some(query.at_depth(1)));
            }
        }
        Ok(None)
    }

    /// Other faults may lie below the other wrong moves.
    pub(crate) fn look_below(&mut self, fault: &Fault) {
        if fault.actual.is_ok() {
            self.parts.extend(
                fault.suspects().into_iter().rev().map(|mv| fault.query.child(mv).set_up()),
            );
        }
    }
}
