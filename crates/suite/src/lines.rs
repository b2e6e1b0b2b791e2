//! The formats of plain lines: EPD, and shakmaty's blocks.

use plyforge_notation::{Epd, is_standard_opcode, split_operations, starts_with_depth};

use crate::Case;
use crate::source::{BadLine, Castling, Source, add_count, first_word, quoted, without_comment};

/// Reads lines of `FEN ;D1 20 ;D2 400 ;id "start"`.
pub(crate) fn read_epd(source: &mut Source, text: &str) {
    for (line, text) in Epd::lines(text) {
        let case = read_record(source, line, text);
        source.add(case);
    }
}

/// Whether a line has a count in EPD's way.
pub(crate) fn has_depth(line: &str) -> bool {
    line.split([';', ',', '|']).skip(1).any(starts_with_depth)
}

fn read_record(source: &mut Source, line: usize, text: &str) -> Result<Case, BadLine> {
    let (mut case, rest) = source.leading_case(line, text)?;
    for operation in split_operations(rest) {
        let (opcode, operand) = first_word(operation);
        if starts_with_depth(operation) {
            read_counts(&mut case, without_comment(operation))?;
        } else if has_depth(operation) && operation.matches('"').count() % 2 == 1 {
            return Err(BadLine::new(line, format!("{} has no closing quote", quoted(operation))));
        } else if opcode.eq_ignore_ascii_case("id") && !has_unquoted_count(operand) {
            case.name = Some(operand.trim_matches(['"', '“', '”']).to_owned());
        } else if source.needs_counts()
            && (!is_standard_opcode(opcode) || has_unquoted_count(operand))
        {
            // Only the standard's own opcodes are passed over, so that a misspelt count is not.
            let message = "is not a count or an EPD operation; write a count as `;D1 20`";
            return Err(BadLine::new(line, format!("{} {message}", quoted(operation))));
        }
    }
    Ok(case)
}

/// As in `id start D1 20`, where a semicolon was forgotten.
fn has_unquoted_count(operand: &str) -> bool {
    let mut words = operand.split_whitespace().skip(1);
    !operand.starts_with(['"', '“'])
        && words.any(|word| word.starts_with('D') && starts_with_depth(word))
}

/// Reads `D1 20`, `D1=20` or `D1: 20`, and any more counts that follow without a semicolon.
fn read_counts(case: &mut Case, text: &str) -> Result<(), BadLine> {
    // A comma ends a count only before a `D`: elsewhere it groups digits.
    let text = text.replace(['=', ':', '"', '|'], " ").replace(",D", " D").replace(",d", " d");
    let mut words = text.split_whitespace().peekable();
    while let Some(depth) = words.next() {
        let digits = std::iter::from_fn(|| words.next_if(|word| !starts_with_depth(word)));
        let nodes = digits.collect::<Vec<_>>().join(" ");
        add_count(case, case.line, &depth[1..], nodes.trim_matches([' ', ',']))?;
    }
    Ok(())
}

/// Reads blocks of `id NAME`, `epd FEN` and `perft DEPTH COUNT` lines.
pub(crate) fn read_blocks(source: &mut Source, text: &str) {
    let (mut name, mut block) = (None, None);
    for (line, text) in Epd::lines(text) {
        let (keyword, rest) = first_word(text);
        let read = match (keyword.to_ascii_lowercase().as_str(), &mut block) {
            (keyword @ ("id" | "epd"), _) => {
                block.take().into_iter().flatten().for_each(|case| source.add(Ok(case)));
                if keyword == "id" {
                    name = Some(rest.to_owned());
                    continue;
                }
                let case = source.case(line, without_comment(rest), Castling::XFen);
                let case = case.map(|case| Case { name: name.take(), ..case });
                block = Some(case.map_err(|bad| source.refuse(bad)).ok());
                Ok(())
            }
            ("perft", Some(Some(case))) => {
                let (depth, nodes) = first_word(without_comment(rest));
                add_count(case, line, depth, nodes)
            }
            // Its position is already refused.
            ("perft", Some(None)) => Ok(()),
            ("perft", None) => Err(BadLine::new(line, "an `epd` line must come before `perft`")),
            _ => Err(BadLine::new(
                line,
                format!("{} is not `id`, `epd` or `perft`", quoted(keyword)),
            )),
        };
        read.unwrap_or_else(|bad| source.refuse(bad));
    }
    block.into_iter().flatten().for_each(|case| source.add(Ok(case)));
}
