//! FEN as people type and paste it.

mod fields;

use std::fmt;

use plyforge_movegen::{Contradiction, FenError, PieceKind, Position, Setup, Unreachable};

pub(crate) use self::fields::DASHES;
use self::fields::Fields;

/// Reads FEN, X-FEN and Shredder-FEN, forgiving what has only one meaning.
///
/// The fields after the side to move may be left out. Quotes, a leading `fen`, underscores for
/// spaces, typographic dashes and `W` for `w` change nothing, and `startpos` is the start. A right
/// that contradicts the board is dropped with a warning.
///
/// ```
/// use plyforge_notation::FenReader;
///
/// let text = "4k3/8/8/8/8/8/8/4K2R w KQ";
/// let parsed = FenReader::new().read(text)?;
/// assert_eq!(parsed.position.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
/// assert_eq!(parsed.warnings.len(), 1);
/// assert!(FenReader::new().strict(true).read(text).is_err());
/// # Ok::<(), plyforge_notation::ReadFenError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct FenReader {
    chess960: bool,
    strict: bool,
}

/// A position, and what was dropped from its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsedFen {
    /// The position, after any repairs.
    pub position: Position,
    /// One for each repair.
    pub warnings: Vec<FenWarning>,
}

/// A castling right or an en passant square was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FenWarning {
    /// How it contradicted the board.
    pub contradiction: Contradiction,
}

/// Why a text gives no position. The message names the field and the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadFenError {
    /// It is not a FEN, or the rules do not apply to what it describes.
    #[error(transparent)]
    Invalid(#[from] FenError),
    /// A line of a file has nothing like a board, as when it is a title.
    #[error("the line holds no FEN; start a title or a comment with #")]
    NoBoard,
    /// A strict reader found a right that contradicts the board.
    #[error("{0}{advice}", advice = advice(.0))]
    Contradiction(Contradiction),
    /// A strict reader found that no game reaches the position.
    #[error("no game reaches this position: {0}")]
    Unreachable(Unreachable),
}

/// Whether a line starts with something meant as a FEN, right or wrong.
pub fn looks_like_fen(line: &str) -> bool {
    let board = Fields::split(line).board;
    let count = |wanted: &str| board.chars().filter(|&letter| wanted.contains(letter)).count();
    count("/") >= 5 && 4 * count("/12345678pnbrqkPNBRQK") >= 3 * board.len()
}

/// Whether a line has a board's eight parts, or whole ranks of a damaged one. A title may have
/// slashes too, in an address or a date, so one `8` is not enough: it may be August.
fn holds_board(line: &str) -> bool {
    let parts = line.split('/').map(str::trim);
    let has_eight_parts = parts.clone().count() == 8 && !line.contains("://");
    let mut ranks = parts.filter(|part| is_whole_rank(part));
    let has_ranks = ranks.next().is_some_and(|first| first != "8") || ranks.next().is_some();
    let mut words = line.split(|letter: char| letter != '/' && !letter.is_alphanumeric());
    let is_only_ranks = |word: &str| word.contains('/') && word.split('/').all(is_whole_rank);
    has_eight_parts || has_ranks || words.any(is_only_ranks)
}

fn is_whole_rank(text: &str) -> bool {
    let is_piece = |letter| PieceKind::from_letter(letter).is_some();
    let squares = |letter: char| if is_piece(letter) { Some(1) } else { letter.to_digit(9) };
    let is_full = text.len() <= 8 && text.chars().map(squares).sum::<Option<u32>>() == Some(8);
    is_full && (text == "8" || text.contains(is_piece))
}

impl FenReader {
    /// A forgiving reader for standard chess. File letters in the castling field still mean
    /// Chess960.
    pub const fn new() -> Self {
        Self { chess960: false, strict: false }
    }

    /// Whether every position is Chess960, so that `KQkq` name the outermost rooks.
    pub const fn chess960(self, chess960: bool) -> Self {
        Self { chess960, ..self }
    }

    /// Whether to refuse contradictory rights, and positions that no game reaches.
    pub const fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// The position to start from when no FEN is given.
    pub const fn start(self) -> Position {
        if self.chess960 { Position::START.into_chess960() } else { Position::START }
    }

    /// Reads a text that holds a FEN and nothing else.
    pub fn read(self, text: &str) -> Result<ParsedFen, ReadFenError> {
        self.check(&Fields::split(text).claim_rest())
    }

    /// Reads the FEN that starts a line, and returns the rest of the line too.
    ///
    /// ```
    /// let line = "4k3/8/8/8/8/8/8/4K2R w K - ;D1 15";
    /// let (_, rest) = plyforge_notation::FenReader::new().read_prefix(line)?;
    /// assert_eq!(rest, " ;D1 15");
    /// # Ok::<(), plyforge_notation::ReadFenError>(())
    /// ```
    pub fn read_prefix(self, line: &str) -> Result<(ParsedFen, &str), ReadFenError> {
        let fields = Fields::split(line);
        match self.check(&fields) {
            Err(_) if !holds_board(line) => Err(ReadFenError::NoBoard),
            parsed => Ok((parsed?, fields.rest)),
        }
    }

    fn check(self, fields: &Fields<'_>) -> Result<ParsedFen, ReadFenError> {
        let mut warnings = Vec::new();
        let setup = Setup::from_fen(&fields.to_standard(), self.chess960, |contradiction| {
            warnings.push(FenWarning { contradiction });
        })?;
        let position = setup.to_position().map_err(FenError::from)?;
        if self.strict {
            if let Some(warning) = warnings.first() {
                return Err(ReadFenError::Contradiction(warning.contradiction));
            }
            if let Some(reason) = position.unreachable() {
                return Err(ReadFenError::Unreachable(reason));
            }
        }
        Ok(ParsedFen { position, warnings })
    }
}

impl fmt::Display for FenWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, so it is dropped{}", self.contradiction, advice(&self.contradiction))
    }
}

fn advice(contradiction: &Contradiction) -> &'static str {
    match contradiction {
        Contradiction::CastlingNeedsChess960(_) => "; pass --chess960 to keep it",
        _ => "",
    }
}
