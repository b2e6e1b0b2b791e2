//! Writing a suite, and adding cases to one.

use std::collections::BTreeMap;
use std::path::Path;

use plyforge_io::{display_name, read_text};
use plyforge_movegen::{Move, Position};
use plyforge_notation::FenReader;
use plyforge_uci::perft::Query;
use serde::Serialize;

use super::bounds::MAX_BYTES;
use crate::source::Source;
use crate::suite::{uci_line, whole_fen};
use crate::{Case, Count, Error, Suite};

/// The text of a suite's file, after cases were added to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The whole file.
    pub yaml: String,
    /// How many of the cases it did not have.
    pub added: usize,
}

impl Suite {
    /// The suite as a file, in the oldest version of the YAML format that can hold it.
    pub fn to_yaml(&self) -> String {
        to_string(&Document {
            version: if self.cases.iter().any(Case::is_replay) { 2 } else { 1 },
            name: &self.name,
            description: self.description.as_deref(),
            source: self.source.as_deref(),
            cases: self.cases.iter().map(CaseEntry::new).collect(),
        })
    }

    /// The YAML suite at `path`, with its comments and cases, and those of our cases that it
    /// lacks. The file need not exist, and is not written.
    pub fn merged_into(&self, path: &Path) -> Result<Merged, Error> {
        let is_there = path.as_os_str() != "-" && path.is_file();
        let text = if is_there { read_text(path, MAX_BYTES as u64)? } else { String::new() };
        if text.trim().is_empty() {
            return Ok(Merged { yaml: self.to_yaml(), added: self.cases.len() });
        }
        let read = |text: &str| {
            let mut source = Source::new(&display_name(path), FenReader::new(), true);
            super::read(&mut source, text);
            source.finish()
        };
        let mut whole = read(&text)?;
        let known = whole.cases.len();
        for case in &self.cases {
            if !whole.cases.iter().any(|known| covers(known, case)) {
                let source = self.source.clone().filter(|_| self.source != whole.source);
                whole.cases.push(Case { source: case.source.clone().or(source), ..case.clone() });
            }
        }
        let (old, new) = whole.cases.split_at(known);
        let is_whole =
            |again: Suite| again.cases.len() == whole.cases.len() && again.cases.starts_with(old);
        let yaml = match insert(&text, new) {
            _ if new.is_empty() => text,
            Some(yaml) if read(&yaml).is_ok_and(is_whole) => yaml,
            // Written afresh, it would lose the rights that were dropped in reading it.
            _ if !whole.warnings.is_empty() => return Err(Error::CannotMerge(display_name(path))),
            _ => {
                let comments = text.lines().filter(|line| line.trim_start().starts_with('#'));
                comments.flat_map(|line| [line, "\n"]).collect::<String>() + &whole.to_yaml()
            }
        };
        Ok(Merged { yaml, added: new.len() })
    }
}

fn covers(known: &Case, case: &Case) -> bool {
    let has = |count: &Count| {
        known.counts.iter().any(|it| (it.depth, it.nodes) == (count.depth, count.nodes))
    };
    (known.start, &known.moves, &known.before) == (case.start, &case.moves, &case.before)
        && case.counts.iter().all(has)
}

/// `text` with more cases at the end of its list, if that is written a dash an item.
fn insert(text: &str, cases: &[Case]) -> Option<String> {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let start = 1 + lines.iter().position(|line| line.starts_with("cases:"))?;
    let is_key = |line: &String| line.starts_with(char::is_alphabetic);
    let end = lines[start..].iter().position(is_key).map_or(lines.len(), |at| start + at);
    let first = lines[start..end].iter().find(|line| line.trim_start().starts_with('-'))?;
    let indent = " ".repeat(first.len() - first.trim_start().len());
    let entries = to_string(&cases.iter().map(CaseEntry::new).collect::<Vec<_>>());
    lines.splice(end..end, entries.lines().map(|line| format!("{indent}{line}")));
    if cases.iter().any(Case::is_replay) {
        let version = lines.iter_mut().find(|line| line.starts_with("version:"))?;
        let end = version.find('#').unwrap_or(version.len());
        *version = version[..end].replace('1', "2") + &version[end..];
    }
    Some(lines.join("\n") + "\n")
}

fn to_string(value: &impl Serialize) -> String {
    serde_yaml::to_string(value).expect("strings, numbers, lists and mappings are all YAML")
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
    #[serde(flatten)]
    root: RootEntry,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    before: Vec<QueryEntry>,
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

#[derive(Serialize)]
struct QueryEntry {
    #[serde(flatten)]
    root: RootEntry,
    depth: u32,
}

#[derive(Serialize)]
struct RootEntry {
    fen: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    chess960: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    moves: String,
}

impl RootEntry {
    fn new(start: &Position, moves: &[Move]) -> Self {
        let (fen, chess960) = (whole_fen(start).to_string(), start.is_chess960());
        Self { fen, chess960, moves: uci_line(start, moves) }
    }
}

impl<'a> CaseEntry<'a> {
    fn new(case: &'a Case) -> Self {
        let tallies = |count: &Count| {
            count.breakdown.iter().map(|&(tally, leaves)| (tally.name(), leaves)).collect()
        };
        let earlier = |query: &Query| QueryEntry {
            root: RootEntry::new(&query.start, &query.moves),
            depth: query.depth,
        };
        let broken_down = case.counts.iter().filter(|count| !count.breakdown.is_empty());
        Self {
            name: case.name.as_deref(),
            root: RootEntry::new(&case.start, &case.moves),
            before: case.before.iter().map(earlier).collect(),
            tags: &case.tags,
            source: case.source.as_deref(),
            note: case.note.as_deref(),
            depth: case.search_depth,
            counts: case.counts.iter().map(|count| (count.depth, count.nodes)).collect(),
            breakdown: broken_down.map(|count| (count.depth, tallies(count))).collect(),
        }
    }
}
