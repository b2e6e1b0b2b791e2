//! JSON: objects with `fen`, `depth` and `nodes`, in a list or one after another.

use std::collections::BTreeMap;

use plyforge_notation::is_comment;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::Case;
use crate::source::{BadLine, Castling, LineIndex, Source, add_count};

/// A title may stand in square brackets.
pub(crate) fn starts_so(line: &str) -> bool {
    let starts_list = |rest: &str| rest.is_empty() || rest.trim_start().starts_with(['{', ']']);
    line.starts_with('{') || line.strip_prefix('[').is_some_and(starts_list)
}

/// YAML may be written as JSON.
pub(crate) fn is_our_own(text: &str) -> bool {
    let fields = serde_json::from_str(text).ok().and_then(fields).unwrap_or_default();
    fields.contains_key("version") && fields.contains_key("cases")
}

pub(crate) fn read(source: &mut Source, text: &str) {
    // No JSON string spans lines, so a line that looks like a comment is one.
    let is_kept = |line: &&str| !is_comment(line) || line.trim() == ",";
    let lines = text.lines().map(|line| Some(line).filter(is_kept).unwrap_or_default());
    let text = lines.collect::<Vec<_>>().join("\n");
    let index = LineIndex::new(&text);
    // Raw values keep their place in the text, and every digit of a count.
    for value in Deserializer::from_str(&text).into_iter::<&RawValue>() {
        match value {
            Err(error) => source.refuse(BadLine::new(error.line(), format!("bad JSON: {error}"))),
            Ok(value) if is_baseline(value) => source.pass_over_benchmark(),
            Ok(value) => {
                for entry in entries(value) {
                    let case = read_case(source, &index, entry);
                    source.add(case);
                }
            }
        }
    }
}

fn is_baseline(value: &RawValue) -> bool {
    let positions = fields(value).and_then(|fields| list(fields.get("positions")?));
    positions.and_then(|list| fields(list.first()?)).is_some_and(|it| it.contains_key("best_move"))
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
    source: &mut Source,
    index: &LineIndex<'_>,
    entry: &RawValue,
) -> Result<Case, BadLine> {
    let line_of = |value: &RawValue| index.line_of(value.get()).unwrap_or(1);
    let fields = fields(entry).unwrap_or_default();
    let field = |name: &str| {
        let advice = r#"a case is {"fen": "…", "depth": 1, "nodes": 20}"#;
        let missing = || BadLine::new(line_of(entry), format!("`{name}` is missing; {advice}"));
        fields.get(name).copied().ok_or_else(missing)
    };
    let is_chess960 = fields.get("chess960").is_some_and(|flag| flag.get() == "true");
    let castling = if is_chess960 { Castling::Chess960 } else { Castling::Unstated };
    let fen = field("fen")?;
    let mut case = source.case(line_of(fen), &text(fen), castling)?;
    case.name = fields.get("name").or(fields.get("id")).map(|name| text(name));
    if !source.needs_counts() {
        return Ok(case);
    }
    let nodes = field("nodes")?;
    if let Some(counts) = list(nodes).filter(|_| !fields.contains_key("depth")) {
        for (depth, nodes) in (1..).zip(counts) {
            add_count(&mut case, line_of(nodes), &format!("{depth}"), &text(nodes))?;
        }
    } else {
        add_count(&mut case, line_of(nodes), &text(field("depth")?), &text(nodes))?;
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
