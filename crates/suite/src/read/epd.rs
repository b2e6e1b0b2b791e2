//! EPD operations: `;D1 20 ;D2 400 ;id "start"`.

use super::number::is_digits;
use super::{Source, rows, without_comment};
use crate::error::quoted;
use crate::{Case, Error};

/// Reads what follows the FEN.
pub(super) fn read_operations(
    source: &Source<'_>,
    mut case: Case,
    text: &str,
) -> Result<Case, Error> {
    for operation in rows::split_unquoted(text, ';') {
        let operation = operation.trim_start_matches(is_padding);
        let (opcode, operand) =
            operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
        let opcode = opcode.to_ascii_lowercase();
        if starts_with_depth(operation) {
            read_counts(source, &mut case, without_comment(operation))?;
        } else if opcode == "id" {
            case.name = Some(operand.trim().trim_matches('"').to_owned());
        } else if !without_comment(operation).is_empty() && !is_standard(&opcode) {
            let message = "is not a count or an EPD operation; write a count as `;D1 20`";
            return Err(source.error(case.line, format!("{} {message}", quoted(operation.trim()))));
        }
        if !operation.contains('"') && without_comment(operation) != operation && opcode != "bm" {
            break;
        }
    }
    Ok(case)
}

pub(super) fn starts_with_depth(text: &str) -> bool {
    words(text).next().and_then(depth_of).is_some()
}

/// Reads `D1 20`, and any more counts that follow without a semicolon.
fn read_counts(source: &Source<'_>, case: &mut Case, text: &str) -> Result<(), Error> {
    let mut words = words(text).peekable();
    while let Some(depth) = words.next().and_then(depth_of) {
        let digits = std::iter::from_fn(|| words.next_if(|word| depth_of(word).is_none()));
        let nodes = digits.collect::<Vec<_>>().join(" ");
        let nodes = nodes.trim_matches(|mark| is_padding(mark) || mark == '"');
        source.add_count(case, case.line, depth, nodes)?;
    }
    Ok(())
}

/// A comma ends a word only before a `D`: elsewhere it groups digits.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|mark: char| mark.is_whitespace() || matches!(mark, '=' | ':'));
    let parted = words.flat_map(|word| {
        let at = word.find(",D").or_else(|| word.find(",d"));
        at.map_or([word, ""], |at| [&word[..at], &word[at + 1..]])
    });
    parted.filter(|word| !word.is_empty())
}

fn depth_of(word: &str) -> Option<&str> {
    word.strip_prefix(['D', 'd']).filter(|depth| is_digits(depth))
}

fn is_padding(mark: char) -> bool {
    mark.is_whitespace() || matches!(mark, ',' | '|')
}

/// Only the standard's own opcodes are passed over, so that a misspelt count is not.
fn is_standard(opcode: &str) -> bool {
    const OPCODES: &str = "acd acn acs am bm ce dm draw_accept draw_claim draw_offer draw_reject \
        eco fmvn hmvc nic noop pm pv rc resign sm sv tcgs tcri tcsi";
    matches!(opcode.as_bytes(), [b'c' | b'v', b'0'..=b'9'])
        || OPCODES.split(' ').any(|standard| standard == opcode)
}
