//! The formats of plain lines: EPD, and shakmaty's blocks.

use plyforge_notation::{Epd, is_standard_opcode, split_operations, starts_with_depth};

use crate::Case;
use crate::source::{
    BadLine, Castling, Source, add_count, count, first_word, quoted, without_comment,
};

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
        let bad = |message| Err(BadLine::new(line, format!("{} {message}", quoted(operation))));
        if starts_with_depth(operation) {
            read_counts(&mut case, without_comment(operation))?;
        } else if hides_count(operand) && source.needs_counts() {
            return bad("takes in a count; a semicolon or a closing quote is missing");
        } else if opcode.eq_ignore_ascii_case("id") {
            case.name = Some(operand.trim_matches(['"', '“', '”']).to_owned());
        } else if !is_standard_opcode(opcode) && source.needs_counts() {
            // Only the standard's own opcodes are passed over, so that a misspelt count is not.
            return bad("is not a count or an EPD operation; write a count as `;D1 20`");
        }
    }
    Ok(case)
}

/// Whether a count stands in an operand that is not one whole string, as in `id start D1 20`.
fn hides_count(operand: &str) -> bool {
    let is_string = operand.starts_with(['"', '“']) && operand.ends_with(['"', '”']);
    let words: Vec<_> = operand.split([' ', '\t', ';']).filter(|word| !word.is_empty()).collect();
    let is_count = |pair: &[&str]| starts_with_depth(pair[0]) && count(pair[1]).is_ok();
    (!is_string || operand.matches('"').count() % 2 == 1) && words.windows(2).any(is_count)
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
    let statement = |(line, text)| (line, first_word(text).0.to_lowercase(), first_word(text).1);
    let mut statements = Epd::lines(text).map(statement).peekable();
    let mut name = None;
    while let Some((line, keyword, rest)) = statements.next() {
        let precedes_epd = statements.peek().is_some_and(|(_, next, _)| next == "epd");
        if keyword == "id" && precedes_epd {
            name = Some(rest.to_owned());
        } else if keyword == "epd" {
            let (name, case) =
                (name.take(), source.case(line, without_comment(rest), Castling::XFen));
            let mut case = case.map(|case| Case { name, ..case });
            while let Some((line, _, rest)) = statements.next_if(|(_, next, _)| next == "perft") {
                let (depth, nodes) = first_word(without_comment(rest));
                if let Ok(Err(bad)) = case.as_mut().map(|case| add_count(case, line, depth, nodes))
                {
                    source.refuse(bad);
                }
            }
            source.add(case);
        } else {
            let order = "a block is an optional `id` line, an `epd` line, and `perft` lines";
            source.refuse(BadLine::new(
                line,
                format!("{} is out of place; {order}", quoted(&keyword)),
            ));
        }
    }
}
