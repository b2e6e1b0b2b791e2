//! Limits that keep a small file from costing much time or memory.

use std::cell::Cell;

use crate::source::BadLine;

pub(super) const MAX_BYTES: usize = 16 << 20;
const MAX_NESTING: usize = 64;

/// Aliases may add this much to a file's values.
const MAX_EXPANSION: usize = 16 << 20;

thread_local! {
    /// serde's derived readers have no argument that could carry this.
    static ALLOWANCE: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Refuses what the parser would be slow to refuse.
pub(super) fn check(text: &str) -> Result<(), BadLine> {
    if text.len() > MAX_BYTES {
        return Err(BadLine::new(
            1,
            format!("a YAML suite may hold up to {} MiB; split it", MAX_BYTES >> 20),
        ));
    }
    match line_nested_too_deep(text) {
        Some(line) => {
            Err(BadLine::new(line, format!("brackets nest deeper than the limit of {MAX_NESTING}")))
        }
        None => Ok(()),
    }
}

/// Runs `parse`, during which [`spend`] fails once aliases have expanded `text` too far.
pub(super) fn limit_expansion<T>(text: &str, parse: impl FnOnce() -> T) -> T {
    ALLOWANCE.set(text.len() + MAX_EXPANSION);
    let parsed = parse();
    ALLOWANCE.set(usize::MAX);
    parsed
}

pub(super) fn spend(value: &str) -> Result<(), String> {
    let left = ALLOWANCE.get().checked_sub(value.len() + 1).ok_or_else(|| {
        format!("aliases expand the file by more than the limit of {} MiB", MAX_EXPANSION >> 20)
    })?;
    ALLOWANCE.set(left);
    Ok(())
}

/// The parser's time grows with the square of the depth of brackets.
fn line_nested_too_deep(text: &str) -> Option<usize> {
    let (mut line, mut depth, mut previous) = (1, 0, '\n');
    // What ends the comment or string that we are in.
    let mut closer = None;
    for (at, mark) in text.char_indices() {
        let starts_token = previous.is_whitespace() || "[{,:".contains(previous);
        match (closer, mark) {
            (Some('"'), '"') if previous == '\\' => {}
            // Outside brackets a quote may be mere text, so it hides no more than its line.
            (Some(_), '\n') if depth == 0 => closer = None,
            (Some(_), _) => closer = closer.filter(|&closer| closer != mark),
            (None, '#') if previous.is_whitespace() => closer = Some('\n'),
            (None, '\'') if previous == mark => closer = Some(mark),
            (None, '[' | '{' | '"' | '\'') if depth == 0 && !may_start_value(&text[..at]) => {}
            (None, '"' | '\'') if starts_token => closer = Some(mark),
            (None, '[' | '{') if depth == MAX_NESTING => return Some(line),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        line += usize::from(mark == '\n');
        previous = if (previous, mark) == ('\\', '\\') { '_' } else { mark };
    }
    None
}

/// Whether a value can begin after `before`, outside brackets. Anywhere else, a bracket is text.
fn may_start_value(before: &str) -> bool {
    let words = before.trim_end_matches([' ', '\t']);
    let follows_label = || {
        let last = words.rsplit(char::is_whitespace).next().unwrap_or_default();
        last.ends_with([':', '-', '?']) || last.starts_with(['&', '!'])
    };
    words.is_empty() || words.ends_with('\n') || words.len() < before.len() && follows_label()
}
