//! Extended Position Description: a position, and operations on it.

use std::fmt;
use std::str::FromStr;

use plyforge_movegen::{Move, Position};

use crate::Language::English;
use crate::san::move_words;
use crate::text::{excerpt, push_quoted, unescape};
use crate::{FenReader, FenWarning, MoveError, ReadFenError, San, read_move, read_moves};

/// One line of an EPD file. A plain FEN is one too.
///
/// `hmvc` and `fmvn` become the position's counters, and are written back when they differ from 0
/// and 1.
///
/// ```
/// use plyforge_notation::{Epd, FenReader};
///
/// let line = r#"4k3/8/8/8/8/8/7P/R3K3 w - - bm h4 Ra1-a7; id "ladder; 1";"#;
/// let epd = Epd::read(line, FenReader::new())?;
/// assert_eq!((epd.best_moves().len(), epd.id()), (2, Some("ladder; 1")));
/// assert_eq!(epd.to_string(), r#"4k3/8/8/8/8/8/7P/R3K3 w - - bm Ra7 h4; id "ladder; 1";"#);
/// # Ok::<(), plyforge_notation::EpdError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Epd {
    /// The position.
    pub position: Position,
    /// The operations, in the order read.
    pub operations: Vec<Operation>,
    /// The repairs made to the position.
    pub warnings: Vec<FenWarning>,
}

/// An opcode and its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operation {
    /// Its name, such as `bm`.
    pub opcode: String,
    /// What follows the name.
    pub operands: Operands,
}

/// What an operation holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operands {
    /// Alternatives, each legal in the position: `bm`, `am`, `pm` and `sm`.
    Moves(Vec<Move>),
    /// Moves played in turn: `pv` and `sv`.
    Line(Vec<Move>),
    /// `bm #3`: the side to move mates in so many moves or, if it is negative, is mated.
    Mate(i32),
    /// One string, written in quotes: `id`, `c0` and the like.
    Text(String),
    /// Anything else, such as numbers.
    Words(Vec<String>),
}

/// Why a line is not EPD.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EpdError {
    /// The position is wrong.
    #[error(transparent)]
    Position(#[from] ReadFenError),
    /// This word stands where an opcode should.
    #[error("'{0}' is not an opcode; an operation is written as in: bm Nf3;")]
    Opcode(String),
    /// A string of this operation has no closing quote.
    #[error("operation {0}: a string has no closing quote")]
    UnclosedString(String),
    /// A move of this operation is wrong.
    #[error("operation {0}: {1}")]
    Move(String, MoveError),
    /// This operation needs a move, and has none.
    #[error("operation {0}: it needs a move")]
    NoMove(String),
    /// This operation needs a number, and has this.
    #[error("operation {0}: '{1}' is not a whole number")]
    Number(String, String),
}

impl Epd {
    /// A position with no operations.
    pub fn new(position: Position) -> Self {
        Self { position, operations: Vec::new(), warnings: Vec::new() }
    }

    /// Reads one line.
    pub fn read(line: &str, fen_reader: FenReader) -> Result<Self, EpdError> {
        read_line(line, fen_reader)
    }

    /// Reads each of the [`lines`](Self::lines).
    pub fn read_all(
        text: &str,
        fen_reader: FenReader,
    ) -> impl Iterator<Item = (usize, Result<Self, EpdError>)> {
        Self::lines(text).map(move |(number, line)| (number, Self::read(line, fen_reader)))
    }

    /// Each line, trimmed, with its number from one. Blank lines and comments (`#`, `//`, `;` or
    /// `%` at the start) are passed over.
    pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
        let lines = (1..).zip(text.lines().map(str::trim));
        lines
            .filter(|(_, line)| !line.is_empty())
            .filter(|(_, line)| !["#", "//", ";", "%"].iter().any(|mark| line.starts_with(mark)))
    }

    /// The operands of the first operation with this opcode.
    pub fn get(&self, opcode: &str) -> Option<&Operands> {
        self.all(opcode).next()
    }

    /// Adds an operation, in place of any with the same opcode.
    pub fn set(&mut self, opcode: &str, operands: Operands) {
        self.operations.retain(|operation| operation.opcode != opcode);
        self.operations.push(Operation { opcode: opcode.to_owned(), operands });
    }

    /// The moves of `bm`.
    pub fn best_moves(&self) -> &[Move] {
        self.moves("bm")
    }

    /// The moves of `am`.
    pub fn avoid_moves(&self) -> &[Move] {
        self.moves("am")
    }

    /// The line of `pv`.
    pub fn pv(&self) -> &[Move] {
        self.moves("pv")
    }

    /// The moves to mate, from `dm 3` or `bm #3`; negative if the side to move is mated.
    pub fn mate_in(&self) -> Option<i32> {
        let marked = self.all("bm").find_map(|operands| match operands {
            Operands::Mate(moves) => Some(*moves),
            _ => None,
        });
        marked.or_else(|| self.text("dm")?.parse().ok())
    }

    /// The position's name, from `id`.
    pub fn id(&self) -> Option<&str> {
        self.text("id")
    }

    /// The operand of an operation that has one string or word.
    pub fn text(&self, opcode: &str) -> Option<&str> {
        match self.get(opcode)? {
            Operands::Text(text) => Some(text),
            Operands::Words(words) if words.len() == 1 => Some(&words[0]),
            _ => None,
        }
    }

    fn moves(&self, opcode: &str) -> &[Move] {
        let moves = self.all(opcode).find_map(|operands| match operands {
            Operands::Moves(moves) | Operands::Line(moves) => Some(&moves[..]),
            _ => None,
        });
        moves.unwrap_or_default()
    }

    fn all(&self, opcode: &str) -> impl Iterator<Item = &Operands> {
        let named = self.operations.iter().filter(move |operation| operation.opcode == opcode);
        named.map(|operation| &operation.operands)
    }
}

const KNOWN_OPCODES: [&str; 10] = ["am", "bm", "dm", "fmvn", "hmvc", "id", "pm", "pv", "sm", "sv"];

fn read_line(line: &str, fen_reader: FenReader) -> Result<Epd, EpdError> {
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
