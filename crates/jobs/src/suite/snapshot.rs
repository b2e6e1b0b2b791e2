//! Suites as a manifest stores them: all that a report needs, and no more.

use std::collections::BTreeMap;

use plyforge_movegen::Position;
use plyforge_suite::{Case, Count, Selection, Suite, Tally};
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
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedCount {
    nodes: u128,
    line: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    breakdown: Vec<(String, u128)>,
}

/// The FEN by which a suite knows a position, which loses nothing of it.
pub(super) fn fen(position: &Position) -> String {
    Case::new(*position).fen().to_string()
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
            fen: fen(&case.position),
            chess960: case.position.is_chess960(),
            tags: case.tags.clone(),
            counts: case.counts.iter().map(saved).collect(),
        }
    }
}

impl SavedCase {
    fn restore(&self) -> Result<Case, Error> {
        let position = Position::from_fen(&self.fen, self.chess960).map_err(Error::work)?;
        let mut case = (self.counts.iter())
            .fold(Case::new(position), |case, (&depth, saved)| case.with_count(depth, saved.nodes));
        (case.name, case.tags) = (self.name.clone(), self.tags.clone());
        for (count, saved) in case.counts.iter_mut().zip(self.counts.values()) {
            let known = |(name, leaves): &(String, u128)| Some((Tally::named(name)?, *leaves));
            count.breakdown = saved.breakdown.iter().filter_map(known).collect();
            count.line = saved.line;
        }
        Ok(case)
    }
}
