//! Extended Position Description: a position, and operations on it.

mod read;
mod write;

use plyforge_movegen::{Move, Position};

use crate::{FenReader, FenWarning, MoveError, ReadFenError};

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
        read::line(line, fen_reader)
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
