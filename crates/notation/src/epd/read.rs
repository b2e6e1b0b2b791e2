use std::str::FromStr;

use super::{Epd, EpdError, Operands, Operation};
use crate::Language::English;
use crate::san::move_words;
use crate::text::{excerpt, unescape};
use crate::{FenReader, read_move, read_moves};

const KNOWN_OPCODES: [&str; 10] = ["am", "bm", "dm", "fmvn", "hmvc", "id", "pm", "pv", "sm", "sv"];

pub(super) fn line(line: &str, fen_reader: FenReader) -> Result<Epd, EpdError> {
    let (fen, mut rest) = fen_reader.read_prefix(line)?;
    let mut epd = Epd { warnings: fen.warnings, ..Epd::new(fen.position) };
    loop {
        rest = rest.trim_start_matches(|letter: char| letter == ';' || letter.is_whitespace());
        if rest.is_empty() || rest.starts_with('#') || rest.starts_with("//") {
            return Ok(epd);
        }
        let (opcode, after_opcode) = opcode(rest)?;
        let (operands, after_operands) = operands(&opcode, after_opcode)?;
        add(&mut epd, opcode, operands)?;
        rest = after_operands;
    }
}

struct Operand {
    text: String,
    is_quoted: bool,
}

fn opcode(text: &str) -> Result<(String, &str), EpdError> {
    let (word, rest) = split_word(text);
    let is_opcode = word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_opcode {
        return Err(EpdError::Opcode(excerpt(if word.is_empty() { text } else { word })));
    }
    let known = KNOWN_OPCODES.into_iter().find(|known| known.eq_ignore_ascii_case(word));
    Ok((known.unwrap_or(word).to_owned(), rest))
}

/// The operands up to the next semicolon, and the text from there on.
fn operands<'a>(opcode: &str, mut rest: &'a str) -> Result<(Vec<Operand>, &'a str), EpdError> {
    let mut operands = Vec::new();
    loop {
        rest = rest.trim_start();
        if rest.is_empty() || rest.starts_with(';') {
            return Ok((operands, rest));
        }
        let (text, is_quoted);
        if let Some(inside) = rest.strip_prefix(['"', '“']) {
            let closing = if rest.starts_with('"') { '"' } else { '”' };
            let end = string_end(inside, closing)
                .ok_or_else(|| EpdError::UnclosedString(excerpt(opcode)))?;
            (text, is_quoted) = (unescape(&inside[..end]), true);
            rest = &inside[end + closing.len_utf8()..];
        } else {
            let word;
            (word, rest) = split_word(rest);
            (text, is_quoted) = (word.to_owned(), false);
        }
        operands.push(Operand { text, is_quoted });
    }
}

/// The first quote that is not escaped or, after a path such as `"C:\"`, the last one.
fn string_end(text: &str, closing: char) -> Option<usize> {
    let mut is_escaped = false;
    let unescaped = text.find(|letter| {
        let ends = letter == closing && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        ends
    });
    unescaped.or_else(|| text.rfind(closing))
}

fn split_word(text: &str) -> (&str, &str) {
    let ends_word = |letter: char| letter.is_whitespace() || matches!(letter, ';' | '"' | '“');
    text.split_at(text.find(ends_word).unwrap_or(text.len()))
}

fn add(epd: &mut Epd, opcode: String, operands: Vec<Operand>) -> Result<(), EpdError> {
    let is_one_string = matches!(operands[..], [Operand { is_quoted: true, .. }]);
    let words: Vec<_> = operands.into_iter().map(|operand| operand.text).collect();
    let text = words.join(" ");
    let bad_move = |error| EpdError::Move(opcode.clone(), error);

    let operands = match opcode.as_str() {
        "hmvc" | "fmvn" => return set_counter(epd, &opcode, &text),
        "bm" if text.starts_with('#') => Operands::Mate(number(&opcode, &text[1..])?),
        "dm" => Operands::Words(vec![number::<i32>(&opcode, &text)?.to_string()]),
        "bm" | "am" | "pm" | "sm" => {
            let read = |word| read_move(&epd.position, word, English).map_err(bad_move);
            let moves: Vec<_> = move_words(&text).map(read).collect::<Result<_, _>>()?;
            if moves.is_empty() {
                return Err(EpdError::NoMove(opcode));
            }
            Operands::Moves(moves)
        }
        "pv" | "sv" => Operands::Line(read_moves(&epd.position, &text, English).map_err(bad_move)?),
        _ if is_one_string || takes_text(&opcode) => Operands::Text(text),
        _ => Operands::Words(words),
    };
    epd.operations.push(Operation { opcode, operands });
    Ok(())
}

fn takes_text(opcode: &str) -> bool {
    matches!(opcode.as_bytes(), b"id" | b"eco" | b"nic" | [b'c' | b'v', b'0'..=b'9'])
}

fn set_counter(epd: &mut Epd, opcode: &str, text: &str) -> Result<(), EpdError> {
    let mut setup = epd.position.to_setup();
    let counter =
        if opcode == "hmvc" { &mut setup.halfmove_clock } else { &mut setup.fullmove_number };
    *counter = number(opcode, text)?;
    epd.position = setup.to_position().unwrap_or(epd.position);
    Ok(())
}

fn number<T: FromStr>(opcode: &str, text: &str) -> Result<T, EpdError> {
    text.trim().parse().map_err(|_| EpdError::Number(opcode.to_owned(), excerpt(text)))
}
