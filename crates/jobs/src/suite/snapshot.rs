//! Suites as a manifest stores them: all that a report needs, and no more.

use std::collections::BTreeMap;

use plyforge_movegen::Position;
use plyforge_notation::{Language, read_moves};
use plyforge_suite::{Case, Count, Selection, Suite, Tally};
use plyforge_uci::perft::Query;
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedSelection {
    max_depth: Option<u32>,
    max_nodes: Option<u128>,
    tags: Vec<String>,
    skip_tags: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedSuite {
    name: String,
    file: String,
    cases: Vec<SavedCase>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedCase {
    name: Option<String>,
    fen: String,
    chess960: bool,
    tags: Vec<String>,
    counts: BTreeMap<u32, SavedCount>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    replay: Option<Replay>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedCount {
    nodes: u128,
    line: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    breakdown: Vec<(String, u128)>,
}

/// What an engine is told of a case beyond the FEN of its root.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Replay {
    root: SavedRoot,
    /// Each with its depth.
    before: Vec<(SavedRoot, u32)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct SavedRoot {
    fen: String,
    chess960: bool,
    moves: String,
}

/// A case with no counts.
pub(super) fn case(fen: &str, chess960: bool, replay: Option<&Replay>) -> Result<Case, Error> {
    let Some(Replay { root, before }) = replay else {
        return Ok(Case::new(Position::from_fen(fen, chess960).map_err(Error::work)?));
    };
    let mut case = root.restore()?;
    for &(ref root, depth) in before {
        let Case { start, moves, .. } = root.restore()?;
        case.before.push(Query { start, moves, depth });
    }
    Ok(case)
}

impl Replay {
    pub(super) fn of(case: &Case) -> Option<Self> {
        let earlier = |query: &Query| {
            (SavedRoot::of(&Case::after(query.start, query.moves.clone())), query.depth)
        };
        let replay = || Self {
            root: SavedRoot::of(case),
            before: case.before.iter().map(earlier).collect(),
        };
        case.is_replay().then(replay)
    }
}

impl SavedRoot {
    fn of(case: &Case) -> Self {
        let (fen, chess960) = (case.start_fen().to_string(), case.start.is_chess960());
        Self { fen, chess960, moves: case.uci_moves() }
    }

    fn restore(&self) -> Result<Case, Error> {
        let start = Position::from_fen(&self.fen, self.chess960).map_err(Error::work)?;
        let moves = read_moves(&start, &self.moves, Language::English).map_err(Error::work)?;
        Ok(Case::after(start, moves))
    }
}

impl From<&Selection> for SavedSelection {
    fn from(selection: &Selection) -> Self {
        let Selection { max_depth, max_nodes, tags, skip_tags, .. } = selection.clone();
        Self { max_depth, max_nodes, tags, skip_tags }
    }
}

impl SavedSelection {
    pub(super) fn restore(&self) -> Selection {
        let mut selection = Selection::default();
        (selection.max_depth, selection.max_nodes) = (self.max_depth, self.max_nodes);
        (selection.tags, selection.skip_tags) = (self.tags.clone(), self.skip_tags.clone());
        selection
    }
}

impl From<&Suite> for SavedSuite {
    fn from(suite: &Suite) -> Self {
        let cases = suite.cases.iter().map(SavedCase::from).collect();
        Self { name: suite.name.clone(), file: suite.file.clone(), cases }
    }
}

impl SavedSuite {
    pub(super) fn restore(&self) -> Result<Suite, Error> {
        let cases = self.cases.iter().map(SavedCase::restore).collect::<Result<_, _>>()?;
        let mut suite = Suite::new(&self.name, cases);
        suite.file.clone_from(&self.file);
        Ok(suite)
    }
}

impl From<&Case> for SavedCase {
    fn from(case: &Case) -> Self {
        let saved = |&Count { depth, nodes, line, ref breakdown, .. }| {
            let named = breakdown.iter().map(|&(tally, leaves)| (tally.name().to_owned(), leaves));
            (depth, SavedCount { nodes, line, breakdown: named.collect() })
        };
        Self {
            name: case.name.clone(),
            fen: case.fen().to_string(),
            chess960: case.position.is_chess960(),
            tags: case.tags.clone(),
            counts: case.counts.iter().map(saved).collect(),
            replay: Replay::of(case),
        }
    }
}

impl SavedCase {
    fn restore(&self) -> Result<Case, Error> {
        let bare = case(&self.fen, self.chess960, self.replay.as_ref())?;
        let mut case = (self.counts.iter())
            .fold(bare, |case, (&depth, saved)| case.with_count(depth, saved.nodes));
        (case.name, case.tags) = (self.name.clone(), self.tags.clone());
        for (count, saved) in case.counts.iter_mut().zip(self.counts.values()) {
            let known = |(name, leaves): &(String, u128)| Some((Tally::named(name)?, *leaves));
            count.breakdown = saved.breakdown.iter().filter_map(known).collect();
            count.line = saved.line;
        }
        Ok(case)
    }
}
