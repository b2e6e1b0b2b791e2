use std::collections::BTreeMap;

use serde::Serialize;

use super::VERSION;
use crate::{Case, Count, Suite};

pub(crate) fn write(suite: &Suite) -> String {
    let document = Document {
        version: VERSION,
        name: &suite.name,
        description: suite.description.as_deref(),
        source: suite.source.as_deref(),
        cases: suite.cases.iter().map(CaseEntry::new).collect(),
    };
    serde_yaml::to_string(&document).expect("strings, numbers, lists and mappings are all YAML")
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    cases: Vec<CaseEntry<'a>>,
}

#[derive(Serialize)]
struct CaseEntry<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    fen: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    chess960: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tags: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<u32>,
    counts: BTreeMap<u32, u128>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    breakdown: BTreeMap<u32, BTreeMap<&'static str, u128>>,
}

impl<'a> CaseEntry<'a> {
    fn new(case: &'a Case) -> Self {
        let tallies = |count: &Count| {
            count.breakdown.iter().map(|&(tally, leaves)| (tally.name(), leaves)).collect()
        };
        let broken_down = case.counts.iter().filter(|count| !count.breakdown.is_empty());
        Self {
            name: case.name.as_deref(),
            fen: case.fen().to_string(),
            chess960: case.position.is_chess960(),
            tags: &case.tags,
            source: case.source.as_deref(),
            note: case.note.as_deref(),
            depth: case.search_depth,
            counts: case.counts.iter().map(|count| (count.depth, count.nodes)).collect(),
            breakdown: broken_down.map(|count| (count.depth, tallies(count))).collect(),
        }
    }
}
