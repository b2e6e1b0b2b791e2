//! The distinct positions at one ply, with the number of ways to reach each.

use std::collections::HashMap;

use plyforge_movegen::{Move, Position};
use plyforge_perft::Error::Overflow;
use plyforge_perft::Forecast;

use super::Tree;
use crate::Error;

/// About 600 MB while the ply is made. Ply 5 from the start has 822,518 positions.
const MAX_POSITIONS: usize = 2_000_000;

pub(super) struct Frontier {
    root: Position,
    divide: bool,
    ply: u32,
    /// In the order of first appearance: neighbours share subtrees, which a table then still holds.
    nodes: Vec<Node>,
}

struct Node {
    position: Position,
    paths: u128,
    /// For a divide, how many of the paths begin with each move.
    via: Vec<(Move, u128)>,
}

impl Frontier {
    pub(super) fn new(root: Position, divide: bool) -> Self {
        let nodes = vec![Node { position: root, paths: 1, via: Vec::new() }];
        Self { root, divide, ply: 0, nodes }
    }

    pub(super) fn ply(&self) -> u32 {
        self.ply
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The next ply, unless it has too many positions.
    pub(super) fn next(&self) -> Result<Option<Self>, Error> {
        let (mut nodes, mut places) = (Vec::<Node>::new(), HashMap::new());
        for parent in &self.nodes {
            for &mv in &parent.position.legal_moves() {
                let position = parent.position.after(mv);
                let place = places.entry(position.key()).or_insert(nodes.len());
                // Should two positions share a key, the second gets a node of its own.
                if !nodes.get(*place).is_some_and(|twin| twin.position.repeats(&position)) {
                    *place = nodes.len();
                    nodes.push(Node { position, paths: 0, via: Vec::new() });
                }
                let via = if self.divide && self.ply == 0 { &[(mv, 1)] } else { &parent.via[..] };
                nodes[*place].reach(parent.paths, via)?;
            }
            if nodes.len() > MAX_POSITIONS {
                return Ok(None);
            }
        }
        Ok(Some(Self { nodes, ply: self.ply + 1, ..*self }))
    }

    /// Goes on to `ply`, which must not have too many positions, nor any before it.
    pub(super) fn advance_to(mut self, ply: u32) -> Result<Self, Error> {
        let too_large = |ply| {
            let limit = format!("the limit of {MAX_POSITIONS} positions");
            Error::Split(format!("ply {ply} has more than {limit}; cut at an earlier ply"))
        };
        let mut forecast = Forecast::new(MAX_POSITIONS);
        while self.ply < ply {
            let (known, plies) = (self.nodes.iter(), ply - self.ply);
            if let Some(ahead) = forecast.first_ply_over(known, |node| node.position, plies) {
                return Err(too_large(self.ply + ahead));
            }
            self = self.next()?.ok_or_else(|| too_large(self.ply + 1))?;
        }
        Ok(self)
    }

    pub(super) fn into_trees(self) -> Vec<Tree> {
        let name = |(mv, paths)| (self.root.uci(mv).to_string(), paths);
        let tree = |Node { position, paths, via }| Tree {
            fen: position.fen().counters(false).to_string(),
            paths,
            via: via.into_iter().map(name).collect(),
        };
        self.nodes.into_iter().map(tree).collect()
    }
}

impl Node {
    fn reach(&mut self, paths: u128, via: &[(Move, u128)]) -> Result<(), Error> {
        self.paths = self.paths.checked_add(paths).ok_or(Overflow)?;
        for &(mv, paths) in via {
            match self.via.iter_mut().find(|(known, _)| *known == mv) {
                Some((_, sum)) => *sum += paths,
                None => self.via.push((mv, paths)),
            }
        }
        Ok(())
    }
}
