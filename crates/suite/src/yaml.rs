//! Our own format. Only this module knows `serde_yaml`, which is archived upstream and whose
//! drop-in successor is `yaml_serde`.

mod bounds;
mod document;
mod write;

use serde::Deserialize;

use self::document::{CaseEntry, Document, Scalar};
pub(crate) use self::write::write;
use crate::error::quoted;
use crate::read::{LineIndex, Rules, Source, number};
use crate::{Case, Error, Suite, Tally};

const VERSION: u32 = 1;

pub(crate) fn read(source: &mut Source<'_>, text: &str) -> Result<Suite, Error> {
    bounds::check(text).map_err(|(line, message)| source.error(line, message))?;
    let index = LineIndex::new(text);
    let document: Document<'_> = match bounds::limit_expansion(text, || serde_yaml::from_str(text))
    {
        Ok(document) => document,
        Err(error) => {
            // Keys that we do not know are no surprise in a version that we do not know.
            if let Ok(Versioned { version }) = serde_yaml::from_str(text) {
                check_version(source, &index, &version)?;
            }
            return Err(explain(source, text, &error));
        }
    };
    check_version(source, &index, &document.version)?;
    let depth = search_depth(source, &index, document.depth.as_deref())?;
    let cases = document.cases.into_iter().map(|entry| read_case(source, &index, entry, depth));
    let cases = cases.collect::<Result<_, _>>()?;
    let name = document.name.map_or_else(|| source.file_name(), String::from);
    Ok(Suite {
        description: document.description.map(String::from),
        source: document.source.map(String::from),
        ..Suite::new(name, cases)
    })
}

#[derive(Deserialize)]
struct Versioned<'a> {
    #[serde(borrow)]
    version: Scalar<'a>,
}

fn check_version(source: &Source<'_>, index: &LineIndex<'_>, version: &str) -> Result<(), Error> {
    let message = match number::count(version) {
        Ok(version) if version == VERSION.into() => return Ok(()),
        Ok(newer @ 1..) => format!(
            "this suite is in version {newer} of the format, and this Plyforge reads only up to \
             version {VERSION}; use a newer Plyforge"
        ),
        _ => format!("{} is not a version of the format; write {VERSION}", quoted(version)),
    };
    Err(source.error(index.line_of(version).unwrap_or(1), message))
}

fn read_case(
    source: &mut Source<'_>,
    index: &LineIndex<'_>,
    entry: CaseEntry<'_>,
    suite_depth: Option<u32>,
) -> Result<Case, Error> {
    // A scalar with escapes is no slice of the text, so a neighbour stands in for it.
    let depths = entry.counts.0.iter().map(|(depth, _)| depth);
    let mut landmarks = std::iter::once(&entry.fen).chain(&entry.name).chain(depths);
    let case_line = landmarks.find_map(|scalar| index.line_of(scalar)).unwrap_or(1);
    let line_of = |scalar: &str| index.line_of(scalar).unwrap_or(case_line);

    let rules = if entry.chess960 { Rules::Chess960 } else { Rules::Unstated };
    let mut case = source.case(case_line, &entry.fen, rules)?;
    for (depth, nodes) in &entry.counts.0 {
        source.add_count(&mut case, line_of(depth), depth, nodes)?;
    }
    for (depth, tallies) in &entry.breakdown.0 {
        let error = |scalar: &str, message| source.error(line_of(scalar), message);
        let wanted = number::depth(depth).map_err(|message| error(depth, message))?;
        let Some(count) = case.counts.iter_mut().find(|count| count.depth == wanted) else {
            return Err(error(depth, format!("depth {wanted} has a breakdown, but no count")));
        };
        for (name, leaves) in &tallies.0 {
            let tally = Tally::named(name).ok_or_else(|| error(name, unknown_tally(name)))?;
            if count.breakdown.iter().any(|&(earlier, _)| earlier == tally) {
                return Err(error(name, format!("depth {wanted} has `{}` twice", tally.name())));
            }
            count.breakdown.push((tally, number::count(leaves).map_err(|why| error(name, why))?));
        }
    }
    Ok(Case {
        name: entry.name.map(String::from),
        search_depth: search_depth(source, index, entry.depth.as_deref())?.or(suite_depth),
        tags: entry.tags.into_iter().map(String::from).collect(),
        source: entry.source.map(String::from),
        note: entry.note.map(String::from),
        ..case
    })
}

fn search_depth(
    source: &Source<'_>,
    index: &LineIndex<'_>,
    text: Option<&str>,
) -> Result<Option<u32>, Error> {
    let Some(text) = text else { return Ok(None) };
    let error = |message: &str| source.error(index.line_of(text).unwrap_or(1), message);
    match number::depth(text).map_err(|message| error(&message))? {
        0 => Err(error("the depth of a search is 1 or more")),
        depth => Ok(Some(depth)),
    }
}

fn unknown_tally(name: &str) -> String {
    let names: Vec<_> = Tally::ALL.iter().map(|tally| tally.name()).collect();
    format!("{} is not part of a breakdown, which has {}", quoted(name), names.join(", "))
}

fn explain(source: &Source<'_>, text: &str, error: &serde_yaml::Error) -> Error {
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
    source.error(line, message + advice)
}
