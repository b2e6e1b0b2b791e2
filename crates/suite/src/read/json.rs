//! JSON: objects with `fen`, `depth` and `nodes`, in a list or one after another.

use std::collections::BTreeMap;

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::{LineIndex, Rules, Source, is_comment};
use crate::{Case, Error};

pub(super) fn read(source: &mut Source<'_>, text: &str) -> Result<Vec<Case>, Error> {
    // No JSON string spans lines, so a line that looks like a comment is one.
    let lines = text.lines().map(|line| if is_comment(line.trim()) { "" } else { line });
    let text = lines.collect::<Vec<_>>().join("\n");
    let index = LineIndex::new(&text);
    let mut cases = Vec::new();
    // Raw values keep their place in the text, and every digit of a count.
    for value in Deserializer::from_str(&text).into_iter::<&RawValue>() {
        let value =
            value.map_err(|error| source.error(error.line(), format!("bad JSON: {error}")))?;
        for entry in entries(value) {
            cases.push(read_case(source, &index, entry)?);
        }
    }
    Ok(cases)
}

/// The items of a list, which may be wrapped in an object; or the value itself.
fn entries(value: &RawValue) -> Vec<&RawValue> {
    let wrapped = || {
        let fields = fields(value).filter(|fields| !fields.contains_key("fen"))?;
        let mut lists = fields.into_values().filter_map(list);
        lists.next().filter(|_| lists.next().is_none())
    };
    list(value).or_else(wrapped).unwrap_or_else(|| vec![value])
}

fn read_case(
    source: &mut Source<'_>,
    index: &LineIndex<'_>,
    entry: &RawValue,
) -> Result<Case, Error> {
    let line_of = |value: &RawValue| index.line_of(value.get()).unwrap_or(1);
    let fields = fields(entry).unwrap_or_default();
    let field = |source: &Source<'_>, name: &str| {
        let advice = r#"a case is {"fen": "…", "depth": 1, "nodes": 20}"#;
        let missing = || source.error(line_of(entry), format!("`{name}` is missing; {advice}"));
        fields.get(name).copied().ok_or_else(missing)
    };
    let is_chess960 = fields.get("chess960").is_some_and(|flag| flag.get() == "true");
    let rules = if is_chess960 { Rules::Chess960 } else { Rules::Unstated };
    let fen = field(source, "fen")?;
    let mut case = source.case(line_of(fen), &text(fen), rules)?;
    case.name = fields.get("name").or(fields.get("id")).map(|name| text(name));
    let nodes = field(source, "nodes")?;
    if let Some(counts) = list(nodes).filter(|_| !fields.contains_key("depth")) {
        for (depth, nodes) in (1..).zip(counts) {
            source.add_count(&mut case, line_of(nodes), &format!("{depth}"), &text(nodes))?;
        }
    } else {
        source.add_count(
            &mut case,
            line_of(nodes),
            &text(field(source, "depth")?),
            &text(nodes),
        )?;
    }
    Ok(case)
}

fn list(value: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(value.get()).ok()
}

fn fields(value: &RawValue) -> Option<BTreeMap<String, &RawValue>> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(value.get()).ok()?;
    Some(fields.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value)).collect())
}

/// A string's content, or any other value as it is written.
fn text(value: &RawValue) -> String {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned())
}
