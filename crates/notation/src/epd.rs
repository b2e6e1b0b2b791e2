//! Extended Position Description: a position, and operations on it.

use std::fmt;
use std::str::FromStr;

use plyforge_movegen::{Move, Position};

use crate::Language::English;
use crate::fen::{DASHES, is_number};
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

    /// Reads one line. After the first operation, a note with no opcode, such as `00:00;`, is
    /// passed over. For a whole file, see [`PositionList`](crate::PositionList).
    pub fn read(line: &str, fen_reader: FenReader) -> Result<Self, EpdError> {
        let (fen, rest) = fen_reader.read_prefix(line)?;
        let mut epd = Self { warnings: fen.warnings, ..Self::new(fen.position) };
        for (index, operation) in split_operations(rest).enumerate() {
            match split_word(operation) {
                (opcode, operands) if is_opcode(opcode) => add(&mut epd, opcode, operands)?,
                _ if index > 0 => {}
                ("", _) => return Err(EpdError::Opcode(excerpt(operation))),
                (word, _) => return Err(EpdError::Opcode(excerpt(word))),
            }
        }
        Ok(epd)
    }

    /// Reads only the position of a line, with its counters. Operations, right or wrong, a comment
    /// or further columns may follow the FEN; any other word is a slip in it.
    pub fn read_position(line: &str, fen_reader: FenReader) -> Result<Self, EpdError> {
        let (fen, rest) = fen_reader.read_prefix(line)?;
        let (word, _) = split_word(rest.trim_start());
        let is_extra = !word.starts_with(char::is_alphanumeric)
            || rest.contains([';', '\t'])
            || ["1-0", "0-1", "1/2-1/2"].contains(&word)
            || is_standard_opcode(word)
            || starts_with_depth(word);
        let fen = if is_extra { fen } else { fen_reader.read(line)? };
        let mut epd = Self { warnings: fen.warnings, ..Self::new(fen.position) };
        for (opcode, operands) in split_operations(rest).map(split_word) {
            if ["hmvc", "fmvn"].iter().any(|counter| counter.eq_ignore_ascii_case(opcode)) {
                add(&mut epd, opcode, operands)?;
            }
        }
        Ok(epd)
    }

    /// Reads each of the [`lines`](Self::lines).
    pub fn read_all(
        text: &str,
        fen_reader: FenReader,
    ) -> impl Iterator<Item = (usize, Result<Self, EpdError>)> {
        Self::lines(text).map(move |(number, line)| (number, Self::read(line, fen_reader)))
    }

    /// Each line that is not [blank or a comment](is_comment), trimmed, with its number from one.
    pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !is_comment(line))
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

/// The text of each operation that follows a FEN, up to any comment.
///
/// An operation ends at a semicolon or, where that was forgotten, at the next standard opcode.
///
/// ```
/// let text = r#"bm Ra8# id "a; b"; - D1 20 # a comment"#;
/// let operations: Vec<_> = plyforge_notation::split_operations(text).collect();
/// assert_eq!(operations, ["bm Ra8#", r#"id "a; b""#, "D1 20"]);
/// ```
pub fn split_operations(mut text: &str) -> impl Iterator<Item = &str> {
    let is_padding = |mark: char| {
        mark.is_whitespace() || matches!(mark, ';' | ',' | '|') || DASHES.contains(&mark)
    };
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_padding);
        if text.is_empty() || starts_comment(text) {
            return None;
        }
        let operation;
        (operation, text) = text.split_at(operation_length(text));
        Some(operation.trim_end())
    })
}

/// Whether a line of a file is blank or a comment, which starts with `#`, `//`, `%` or `;`.
///
/// A spreadsheet's empty row and its `sep=` line, and a chat's code fence, are blank. `;D1 20` is
/// no comment: it is a count astray from its position, which must not go unnoticed.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim();
    line.trim_start_matches([',', ';', '"', ' ', '\t']).is_empty()
        || ["#", "//", "%", "```", "sep="].iter().any(|mark| line.starts_with(mark))
        || line.strip_prefix(';').is_some_and(|rest| !starts_with_depth(rest))
}

/// Whether the EPD standard defines this opcode, in any letter case.
pub fn is_standard_opcode(word: &str) -> bool {
    const OPCODES: &str = "acd acn acs am bm ce dm draw_accept draw_claim draw_offer draw_reject \
        eco fmvn hmvc id nic noop pm pv rc resign sm sv tcgs tcri tcsi";
    matches!(word.as_bytes(), [b'c' | b'C' | b'v' | b'V', b'0'..=b'9'])
        || OPCODES.split(' ').any(|opcode| opcode.eq_ignore_ascii_case(word))
}

/// Whether `text` starts with the depth of a perft count, as `D1 20` does.
pub fn starts_with_depth(text: &str) -> bool {
    let word = text.trim_start().split(|mark: char| !mark.is_alphanumeric()).next();
    word.and_then(|word| word.strip_prefix(['D', 'd'])).is_some_and(is_number)
}

fn starts_comment(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}

fn operation_length(text: &str) -> usize {
    let (opcode, _) = split_word(text);
    // Among free words, `am` and `#` are just words.
    let is_free_text =
        takes_text(opcode) || !is_standard_opcode(opcode) && !starts_with_depth(text);
    let (mut rest, mut may_end) = (&text[opcode.len()..], false);
    loop {
        rest = rest.trim_start();
        if rest.is_empty() || rest.starts_with(';') || may_end && starts_another(rest, opcode) {
            return text.len() - rest.len();
        }
        let (operand, after) = next_operand(rest);
        (rest, may_end) = (after, !is_free_text || matches!(operand, Operand::Quoted(_)));
    }
}

/// Whether `text`, which follows an operand of `opcode`, is a comment or the next operation.
fn starts_another(text: &str, opcode: &str) -> bool {
    let (word, rest) = split_word(text);
    let rest = rest.trim_start();
    // `c4` and `d4` are moves too, and `#` may be a mate sign that strayed from its move.
    match word.as_bytes() {
        [b'c' | b'C', b'1'..=b'8'] => rest.starts_with(['"', '“']),
        [b'd', _] if matches!(opcode, "pv" | "sv") => false,
        [b'#'] => !rest.starts_with(';'),
        _ if starts_with_depth(word) => is_number(split_word(rest).0),
        _ => starts_comment(word) || is_standard_opcode(word),
    }
}

enum Operand<'a> {
    Word(&'a str),
    /// What is between the quotes, with its escapes.
    Quoted(&'a str),
    /// A quote that nothing closes.
    Unclosed,
}

/// The operand that starts `text`, and what follows it.
fn next_operand(text: &str) -> (Operand<'_>, &str) {
    let Some(inside) = text.strip_prefix(['"', '“']) else {
        let (word, rest) = split_word(text);
        return (Operand::Word(word), rest);
    };
    let closing = if text.starts_with('"') { '"' } else { '”' };
    match string_end(inside, closing) {
        Some(end) => (Operand::Quoted(&inside[..end]), &inside[end + closing.len_utf8()..]),
        None => (Operand::Unclosed, &inside[inside.find(';').unwrap_or(inside.len())..]),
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

/// Adds the operation `opcode`, whose operands are `rest`.
fn add(epd: &mut Epd, opcode: &str, mut rest: &str) -> Result<(), EpdError> {
    let opcode =
        if is_standard_opcode(opcode) { opcode.to_ascii_lowercase() } else { opcode.to_owned() };
    let (mut words, mut is_one_string) = (Vec::new(), false);
    while !rest.is_empty() {
        let operand;
        (operand, rest) = next_operand(rest.trim_start());
        is_one_string = words.is_empty() && matches!(operand, Operand::Quoted(_));
        words.push(match operand {
            Operand::Word(word) => word.to_owned(),
            Operand::Quoted(text) => unescape(text),
            Operand::Unclosed => return Err(EpdError::UnclosedString(excerpt(&opcode))),
        });
    }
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

fn is_opcode(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn takes_text(opcode: &str) -> bool {
    let opcode = opcode.to_ascii_lowercase();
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
    let would_end = starts_comment(word) || is_standard_opcode(word) || starts_with_depth(word);
    let is_bare = !word.is_empty() && word.bytes().all(is_plain) && !would_end;
    if is_bare { word.to_owned() } else { quoted(word) }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    push_quoted(&mut quoted, text);
    quoted
}
