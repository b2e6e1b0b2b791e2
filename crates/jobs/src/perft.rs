//! A perft count as a job. Each unit is some of the distinct positions at one ply.

mod frontier;
mod sums;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use plyforge_movegen::Position;
use plyforge_perft::{Counter, Watched, estimate_leaves};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::frontier::Frontier;
pub use self::sums::Sums;
use crate::{Error, Finished, Maker, Resources, Split, Stop, Work, Worker};

/// With this many positions in a job, threads are kept busy without cutting any tree further.
const PLENTY: usize = 1000;

/// A tree this shallow is counted sooner than its position is read.
const QUICK_DEPTH: u32 = 3;

/// What to count.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Perft {
    fen: String,
    chess960: bool,
    /// The number of plies.
    pub depth: u32,
    /// Whether to give the count below each move.
    pub divide: bool,
    /// Whether to give the breakdown.
    pub stats: bool,
    /// If the distinct leaves are to be counted too, the memory for that in MiB.
    pub unique_mib: Option<usize>,
}

/// A part of a count.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    /// The depth that remains below each tree's root.
    depth: u32,
    /// Whether each tree is left to one thread.
    whole: bool,
    trees: Vec<Tree>,
    /// Whether this unit also counts the distinct leaves, which is no sum and cannot be shared out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unique: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Tree {
    fen: String,
    /// The number of move sequences that lead here.
    paths: u128,
    /// For a divide, how many of them begin with each move.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    via: BTreeMap<String, u128>,
}

impl Perft {
    /// A plain count.
    pub fn new(root: &Position, depth: u32) -> Self {
        let (fen, chess960) = (root.to_string(), root.is_chess960());
        Self { fen, chess960, depth, divide: false, stats: false, unique_mib: None }
    }

    /// The position that is counted from.
    pub fn root(&self) -> Result<Position, Error> {
        self.position(&self.fen)
    }

    /// The count below each first move, if that was asked for.
    pub fn divide(&self, total: &Sums) -> Result<Option<BTreeMap<String, u128>>, Error> {
        let root = self.root()?;
        // A move whose games all end above the cut is in no unit, and has no leaves.
        let moves = root.legal_moves().into_iter().filter(|_| self.depth > 0);
        let none = moves.map(|mv| (root.uci(mv).to_string(), 0));
        Ok(self.divide.then(|| none.chain(total.divide.clone()).collect()))
    }

    /// Cuts the count into `units`, or into fewer if there are too few positions. Without a `ply`,
    /// it takes the first that has several positions for each unit.
    pub fn split(self, ply: Option<u32>, units: Option<usize>) -> Result<Split<Self>, Error> {
        let units = units.unwrap_or(suggested_units(estimate_leaves(&self.root()?, self.depth)));
        let (frontier, depth) = (self.frontier(ply, units)?, self.depth);
        let (depth, whole) = (depth - frontier.ply(), frontier.len() >= PLENTY);
        let runs = even_runs(frontier.into_trees(), units).into_iter();
        let mut units: Vec<_> =
            runs.map(|trees| Unit { depth, whole, trees, unique: false }).collect();
        units[0].unique = self.unique_mib.is_some();
        Ok(Split { work: self, units })
    }

    fn frontier(&self, ply: Option<u32>, units: usize) -> Result<Frontier, Error> {
        // The breakdown is of the last move, so that one must be left to the units.
        let deepest = self.depth.saturating_sub(1);
        if let Some(ply) = ply.filter(|&ply| ply > deepest) {
            let depth = self.depth;
            let advice = format!("choose a ply from 0 to {deepest}");
            return Err(Error::Split(format!(
                "depth {depth} cannot be cut at ply {ply}; {advice}"
            )));
        }
        let mut frontier = Frontier::new(self.root()?, self.divide);
        if let Some(ply) = ply {
            return frontier.advance_to(ply);
        }
        while frontier.ply() < deepest {
            let is_quick = self.depth - frontier.ply() <= QUICK_DEPTH;
            let wanted = if is_quick { units } else { PLENTY.max(units.saturating_mul(4)) };
            if frontier.len() >= wanted {
                break;
            }
            let Some(next) = frontier.next()? else { break };
            frontier = next;
        }
        Ok(frontier)
    }

    fn tree(&self, counter: Watched<'_>, tree: &Tree, depth: u32) -> Result<Sums, Error> {
        let position = self.position(&tree.fen)?;
        let once = if self.stats {
            Sums::from(counter.stats(&position, depth)?)
        } else {
            Sums::from(counter.count(&position, depth)?)
        };
        let mut sums = Sums::default();
        sums.add(&once, tree.paths)?;
        // Each is a part of the product above, and so cannot overflow.
        sums.divide = tree.via.iter().map(|(mv, paths)| (mv.clone(), once.nodes * paths)).collect();
        if self.divide && depth == self.depth {
            let moves = counter.divide(&position, depth)?.into_iter();
            sums.divide = moves.map(|(mv, nodes)| (position.uci(mv).to_string(), nodes)).collect();
        }
        Ok(sums)
    }

    fn unit(&self, unit: &Unit, counter: Watched<'_>) -> Result<Sums, Error> {
        let unique_mib = self.unique_mib.filter(|_| unit.unique);
        let unique = match unique_mib {
            Some(mib) => Some(counter.unique(&self.root()?, self.depth, mib)?),
            None => None,
        };
        let counter = if unit.whole { counter.whole() } else { counter.overlapping() };
        let trees = unit.trees.par_iter().with_max_len(1);
        let counted = trees.map(|tree| self.tree(counter, tree, unit.depth));
        let add = |mut sum: Sums, term: Sums| sum.add(&term, 1).map(|()| sum);
        Ok(Sums { unique, ..counted.try_reduce(Sums::default, add)? })
    }

    fn position(&self, fen: &str) -> Result<Position, Error> {
        Position::from_fen(fen, self.chess960).map_err(Error::work)
    }
}

impl Unit {
    /// The depth that remains below each of its positions.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// How many positions it has.
    pub fn positions(&self) -> usize {
        self.trees.len()
    }
}

impl Work for Perft {
    const KIND: &'static str = "perft";
    type Unit = Unit;
    type Answer = Sums;
    type Total = Sums;

    /// All of a worker's units share one table.
    fn worker(
        &self,
        resources: Resources,
        share: f64,
        stop: Stop,
    ) -> Result<Worker<'_, Self>, Error> {
        let leaves = estimate_leaves(&self.root()?, self.depth) as f64 * share;
        let settings = resources.settings(leaves as u128);
        let counter = Counter::new(&settings)?;
        Ok(Worker::new(Maker::from(&settings), move |unit| {
            self.unit(unit, counter.watched(&watcher(&stop))).map(Finished::from)
        }))
    }

    fn start(&self) -> Result<Sums, Error> {
        Ok(Sums::default())
    }

    fn add(&self, total: &mut Sums, answer: &Sums) -> Result<(), Error> {
        total.add(answer, 1)
    }
}

/// A number of units that suits about this many leaves: both their number and their size grow.
pub(crate) fn suggested_units(leaves: u128) -> usize {
    (leaves.isqrt() / 4000).clamp(16, 100_000) as usize
}

/// A counter's watcher that only listens for a stop.
pub(crate) fn watcher(stop: &Stop) -> impl Fn(f64) -> ControlFlow<()> + Sync {
    |_share| if stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Cuts `items` into `count` runs of nearly one length; into fewer if there are too few items.
fn even_runs<T>(items: Vec<T>, count: usize) -> Vec<Vec<T>> {
    let count = count.min(items.len()).max(1);
    let (length, longer) = (items.len() / count, items.len() % count);
    let mut items = items.into_iter();
    (0..count)
        .map(|run| items.by_ref().take(length + usize::from(run < longer)).collect())
        .collect()
}
