//! Telling a file's format from its first lines.

use std::cell::LazyCell;

use plyforge_notation::looks_like_fen;

use super::{blocks, content_lines, is_title};

#[derive(Clone, Copy, Debug)]
pub(super) enum Format {
    Yaml,
    Json,
    Blocks,
    OneCaseALine,
}

/// The format, and the line where it starts. Any text above that line is titles.
pub(super) fn recognise(text: &str) -> (Format, usize) {
    let is_ours = |key: &str| ["version", "cases"].iter().any(|it| it.eq_ignore_ascii_case(key));
    // It may read the whole text, which most files give no reason to do.
    let has_our_keys =
        LazyCell::new(|| content_lines(text).any(|(_, line)| key(line).is_some_and(is_ours)));
    for (number, line) in content_lines(text) {
        if starts_json(line) {
            // Our own format may be written with brackets too.
            let is_yaml =
                line.starts_with('{') && text.contains("version") && text.contains("cases");
            return (if is_yaml { Format::Yaml } else { Format::Json }, number);
        } else if starts_yaml(line, || *has_our_keys) {
            return (Format::Yaml, number);
        } else if blocks::starts_block(line) {
            return (Format::Blocks, number);
        } else if !is_title(line) {
            break;
        }
    }
    (Format::OneCaseALine, 1)
}

/// A title may stand in square brackets.
fn starts_json(line: &str) -> bool {
    let starts_list = |rest: &str| !rest.trim_start().starts_with(char::is_alphabetic);
    line.starts_with('{') || line.strip_prefix('[').is_some_and(starts_list)
}

/// A title may hold a colon, or be underlined with dashes.
fn starts_yaml(line: &str, has_our_keys: impl FnOnce() -> bool) -> bool {
    line.strip_prefix("- ").and_then(key).is_some()
        || (line == "---" || key(line).is_some() && !looks_like_fen(line)) && has_our_keys()
}

fn key(line: &str) -> Option<&str> {
    let key = line[..line.floor_char_boundary(32)].split_once(':')?.0.trim_matches(['"', ' ']);
    key.chars().all(|letter| letter.is_alphabetic() || letter == '_').then_some(key)
}
