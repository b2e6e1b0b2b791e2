//! Our own format. Only this module knows `serde_yaml`, which is archived upstream and whose
//! drop-in successor is `yaml_serde`.

mod bounds;
mod write;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use plyforge_notation::{Language, read_moves};
use plyforge_uci::perft::Query;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub use self::write::Merged;
use crate::source::{BadLine, Castling, LineIndex, Source, add_count, count, depth, quoted};
use crate::{Case, Tally};

/// Version 2 adds `moves` and `before`.
const NEWEST_VERSION: u128 = 2;

pub(crate) fn starts_so(line: &str) -> bool {
    let keys = ["version:", "name:", "description:", "source:", "depth:", "cases:", "- fen:"];
    keys.iter().any(|key| line.starts_with(key))
}

pub(crate) fn read(source: &mut Source, text: &str) {
    read_document(source, text).unwrap_or_else(|bad| source.refuse(bad));
}

fn read_document(source: &mut Source, text: &str) -> Result<(), BadLine> {
    if text.lines().all(plyforge_notation::is_comment) {
        return Ok(());
    }
    bounds::check(text)?;
    let index = LineIndex::new(text);
    let document: Document<'_> = match bounds::limit_expansion(text, || serde_yaml::from_str(text))
    {
        Ok(document) => document,
        Err(error) => {
            // Keys that we do not know are no surprise in a version that we do not know.
            if let Ok(Versioned { version }) = serde_yaml::from_str(text) {
                read_version(&index, &version)?;
            }
            return Err(explain(text, &error));
        }
    };
    let version = read_version(&index, &document.version)?;
    let depth = search_depth(&index, document.depth.as_deref())?;
    source.suite.description = document.description.map(String::from);
    source.suite.source = document.source.map(String::from);
    if let Some(name) = document.name {
        source.suite.name = name.into();
    }
    let is_for_search = |case: &CaseEntry<'_>| {
        case.counts.0.is_empty() && (depth.is_some() || case.depth.is_some())
    };
    if source.needs_counts()
        && !document.cases.is_empty()
        && document.cases.iter().all(is_for_search)
    {
        source.pass_over_benchmark();
        return Ok(());
    }
    for entry in document.cases {
        let case = read_case(source, &index, entry).and_then(|case| match case.is_replay() {
            true if version < 2 => {
                Err(BadLine::new(case.line, "`moves` and `before` need `version: 2`"))
            }
            _ => Ok(Case { search_depth: case.search_depth.or(depth), ..case }),
        });
        source.add(case);
    }
    Ok(())
}

fn read_version(index: &LineIndex<'_>, version: &str) -> Result<u128, BadLine> {
    let message = match count(version) {
        Ok(version @ 1..=NEWEST_VERSION) => return Ok(version),
        Ok(newer @ 1..) => format!(
            "this suite is in version {newer} of the format, and this Plyforge reads only up to \
             version {NEWEST_VERSION}; use a newer Plyforge"
        ),
        _ => format!("{} is not a version of the format; write 1", quoted(version)),
    };
    Err(BadLine::new(index.line_of(version).unwrap_or(1), message))
}

fn read_case(
    source: &mut Source,
    index: &LineIndex<'_>,
    entry: CaseEntry<'_>,
) -> Result<Case, BadLine> {
    // A scalar with escapes is no slice of the text, so a neighbour stands in for it.
    let depths = entry.counts.0.iter().map(|(depth, _)| depth);
    let mut landmarks = std::iter::once(&entry.fen).chain(&entry.name).chain(depths);
    let line = landmarks.find_map(|scalar| index.line_of(scalar)).unwrap_or(1);
    let line_of = |scalar: &str| index.line_of(scalar).unwrap_or(line);
    let bad = |scalar: &str, message: String| BadLine::new(line_of(scalar), message);
    let mut replay = |fen: &str, chess960, moves: Option<&str>| {
        let castling = if chess960 { Castling::Chess960 } else { Castling::Unstated };
        let (start, text) = (source.case(line_of(fen), fen, castling)?.start, moves.unwrap_or(fen));
        let moves = read_moves(&start, moves.unwrap_or_default(), Language::English);
        Ok(Case::after(start, moves.map_err(|error| bad(text, format!("moves: {error}")))?))
    };

    let mut case = replay(&entry.fen, entry.chess960, entry.moves.as_deref())?;
    for query in &entry.before {
        let Case { start, moves, .. } = replay(&query.fen, query.chess960, query.moves.as_deref())?;
        let depth = depth(&query.depth).map_err(|message| bad(&query.depth, message))?;
        case.before.push(Query { start, moves, depth });
    }
    for (depth, nodes) in &entry.counts.0 {
        add_count(&mut case, line_of(depth), depth, nodes)?;
    }
    for (plies, tallies) in &entry.breakdown.0 {
        let wanted = depth(plies).map_err(|message| bad(plies, message))?;
        let Some(known) = case.counts.iter_mut().find(|count| count.depth == wanted) else {
            return Err(bad(plies, format!("depth {wanted} has a breakdown, but no count")));
        };
        for (name, leaves) in &tallies.0 {
            let tally = Tally::named(name).ok_or_else(|| bad(name, unknown_tally(name)))?;
            if known.breakdown.iter().any(|&(earlier, _)| earlier == tally) {
                return Err(bad(name, format!("depth {wanted} has `{}` twice", tally.name())));
            }
            known.breakdown.push((tally, count(leaves).map_err(|message| bad(name, message))?));
        }
    }
    Ok(Case {
        name: entry.name.map(String::from),
        search_depth: search_depth(index, entry.depth.as_deref())?,
        tags: entry.tags.into_iter().map(String::from).collect(),
        source: entry.source.map(String::from),
        note: entry.note.map(String::from),
        line,
        ..case
    })
}

fn search_depth(index: &LineIndex<'_>, text: Option<&str>) -> Result<Option<u32>, BadLine> {
    let Some(text) = text else { return Ok(None) };
    let bad = |message: &str| BadLine::new(index.line_of(text).unwrap_or(1), message);
    match depth(text).map_err(|message| bad(&message))? {
        0 => Err(bad("the depth of a search is 1 or more")),
        depth => Ok(Some(depth)),
    }
}

fn unknown_tally(name: &str) -> String {
    let names: Vec<_> = Tally::ALL.iter().map(|tally| tally.name()).collect();
    format!("{} is not part of a breakdown, which has {}", quoted(name), names.join(", "))
}

fn explain(text: &str, error: &serde_yaml::Error) -> BadLine {
    let line = error.location().map_or(1, |location| location.line());
    let message = error.to_string();
    let is_tabbed = |line: &str| line.trim_start_matches(' ').starts_with('\t');
    let advice = if text.lines().nth(line.saturating_sub(1)).is_some_and(is_tabbed) {
        "; YAML is indented with spaces, not tabs"
    } else if message.starts_with("missing field `version`") {
        "; a suite starts with `version: 1`"
    } else {
        ""
    };
    BadLine::new(line, message + advice)
}

#[derive(Deserialize)]
struct Versioned<'a> {
    #[serde(borrow)]
    version: Scalar<'a>,
}

/// The shape of a file, with every value still as text.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a suite, with `version` and `cases`")]
struct Document<'a> {
    #[serde(borrow)]
    version: Scalar<'a>,
    name: Option<Scalar<'a>>,
    description: Option<Scalar<'a>>,
    source: Option<Scalar<'a>>,
    depth: Option<Scalar<'a>>,
    cases: Vec<CaseEntry<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a case, with `fen` and `counts`")]
struct CaseEntry<'a> {
    name: Option<Scalar<'a>>,
    #[serde(borrow)]
    fen: Scalar<'a>,
    #[serde(default)]
    chess960: bool,
    moves: Option<Scalar<'a>>,
    #[serde(default)]
    before: Vec<QueryEntry<'a>>,
    #[serde(default)]
    tags: Vec<Scalar<'a>>,
    source: Option<Scalar<'a>>,
    note: Option<Scalar<'a>>,
    depth: Option<Scalar<'a>>,
    #[serde(default)]
    counts: Pairs<'a, Scalar<'a>>,
    #[serde(default)]
    breakdown: Pairs<'a, Pairs<'a, Scalar<'a>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an earlier count, with `fen` and `depth`")]
struct QueryEntry<'a> {
    #[serde(borrow)]
    fen: Scalar<'a>,
    #[serde(default)]
    chess960: bool,
    moves: Option<Scalar<'a>>,
    depth: Scalar<'a>,
}

/// Any single value. Wherever it can be, it is a slice of the file, which tells its line.
struct Scalar<'a>(Cow<'a, str>);

/// A mapping that keeps a repeated key, so that it can be refused and is not lost.
struct Pairs<'a, Value>(Vec<(Scalar<'a>, Value)>);

impl Deref for Scalar<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<Scalar<'_>> for String {
    fn from(scalar: Scalar<'_>) -> Self {
        scalar.0.into_owned()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Scalar<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = deserializer.deserialize_str(ScalarVisitor)?;
        bounds::spend(&text).map_err(de::Error::custom)?;
        Ok(Self(text))
    }
}

struct ScalarVisitor;

impl<'de> Visitor<'de> for ScalarVisitor {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a single value")
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(text.to_owned().into())
    }
}

impl<Value> Default for Pairs<'_, Value> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de: 'a, 'a, Value: Deserialize<'de>> Deserialize<'de> for Pairs<'a, Value> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PairsVisitor(PhantomData)).map(Self)
    }
}

struct PairsVisitor<Value>(PhantomData<Value>);

impl<'de, Value: Deserialize<'de>> Visitor<'de> for PairsVisitor<Value> {
    type Value = Vec<(Scalar<'de>, Value)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping such as {1: 20, 2: 400}")
    }

    fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
