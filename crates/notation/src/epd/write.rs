use std::fmt;

use plyforge_movegen::Position;

use super::{Epd, Operands};
use crate::San;
use crate::text::push_quoted;

impl fmt::Display for Epd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = &self.position;
        write!(f, "{}", position.fen().counters(false))?;
        for operation in &self.operations {
            f.write_str(" ")?;
            let is_allowed = |letter: char| letter.is_ascii_alphanumeric();
            f.write_str(&operation.opcode.replace(|letter| !is_allowed(letter), "_"))?;
            for word in words(&operation.operands, position) {
                write!(f, " {word}")?;
            }
            f.write_str(";")?;
        }
        match (position.halfmove_clock(), position.fullmove_number()) {
            (0, 1) => Ok(()),
            (clock, number) => write!(f, " hmvc {clock}; fmvn {number};"),
        }
    }
}

fn words(operands: &Operands, position: &Position) -> Vec<String> {
    match operands {
        Operands::Moves(moves) => {
            let mut words: Vec<_> =
                moves.iter().map(|&mv| San::new(position, mv).to_string()).collect();
            // The standard asks for ASCII order.
            words.sort_unstable();
            words
        }
        Operands::Line(moves) => {
            let mut position = *position;
            let play = |&mv| {
                let word = San::new(&position, mv).to_string();
                position.play(mv).ok().map(|()| word)
            };
            moves.iter().map_while(play).collect()
        }
        Operands::Mate(moves) => vec![format!("#{moves}")],
        Operands::Text(text) => vec![quoted(text)],
        Operands::Words(words) => words.iter().map(|word| quoted_if_needed(word)).collect(),
    }
}

fn quoted_if_needed(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b";\"".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) { word.to_owned() } else { quoted(word) }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    push_quoted(&mut quoted, text);
    quoted
}
