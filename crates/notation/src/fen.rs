//! FEN as people type and paste it.

use std::fmt;

use plyforge_movegen::{Contradiction, FenError, PieceKind, Position, Setup, Unreachable};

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
pub(crate) fn holds_board(line: &str) -> bool {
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
        // Most are exact, and need no mending.
        if !self.strict
            && let Ok(position) = Position::from_fen(text, self.chess960)
        {
            return Ok(ParsedFen { position, warnings: Vec::new() });
        }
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

pub(crate) const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

const SIDE: usize = 0;
const CASTLING: usize = 1;
const EN_PASSANT: usize = 2;
const MOVE_NUMBER: usize = 4;
const SURPLUS: usize = 5;

/// A FEN's fields as they stand in a line, and what follows them.
struct Fields<'a> {
    board: &'a str,
    /// The fields after the board; one that was left out is empty.
    others: [&'a str; 6],
    rest: &'a str,
}

impl<'a> Fields<'a> {
    fn split(line: &'a str) -> Self {
        let mut line = line;
        let mut is_quoted;
        let (board, rest) = loop {
            line = line.trim_start();
            is_quoted = line.starts_with(QUOTES);
            let (word, rest) = next_word(line.trim_start_matches(QUOTES));
            if !["position", "fen", "fen:"].iter().any(|label| word.eq_ignore_ascii_case(label)) {
                break (word, rest);
            }
            line = rest;
        };
        let mut fields = Self { board, others: [""; 6], rest };
        if !fields.is_start() {
            fields.take_others();
        }
        if is_quoted {
            fields.rest = fields.rest.trim_start().strip_prefix(QUOTES).unwrap_or(fields.rest);
        }
        fields
    }

    /// Takes whatever follows as the next field, so that the error names that field.
    fn claim_rest(mut self) -> Self {
        let is_padding = |letter: char| letter.is_whitespace() || letter == ';';
        let next = self.others.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1);
        let next = if self.is_start() { SURPLUS } else { next };
        self.others[next] = self.rest.trim_matches(is_padding);
        self
    }

    /// The fields as the standard spells them.
    fn to_standard(&self) -> String {
        let [side, castling, en_passant, clock, number, surplus] = self.others;
        if self.is_start() {
            return format!("{} {surplus}", Position::START);
        }
        if self.board.is_empty() {
            return self.rest.to_owned();
        }
        let side = side.to_ascii_lowercase();
        let castling = castling.replace(DASHES, "");
        let fields = [
            self.board.strip_suffix('/').unwrap_or(self.board),
            match side.as_str() {
                "white" => "w",
                "black" => "b",
                side => or(side, "?"),
            },
            or(&castling, "-"),
            &or(en_passant, "-").to_ascii_lowercase(),
            or(clock, "0"),
            or(number, "1"),
            surplus,
        ];
        fields.join(" ")
    }

    fn is_start(&self) -> bool {
        self.board.eq_ignore_ascii_case("startpos")
    }

    fn take_others(&mut self) {
        (self.others[SIDE], self.rest) = next_word(self.rest);
        for field in CASTLING..=MOVE_NUMBER {
            let (word, rest) = next_word(self.rest);
            let (second, beyond) = next_word(rest);
            let counts_next = is_number(next_word(beyond).0);
            // A word that is wrong for its field is still that field if the next ones follow it.
            let is_misspelt = |others_follow| others_follow && !is_number(word);
            let belongs = match field {
                CASTLING => {
                    is_castling(word)
                        || is_misspelt(is_dash(second) || is_en_passant(second) && counts_next)
                }
                EN_PASSANT => is_en_passant(word) || is_misspelt(is_number(second) && counts_next),
                _ => is_number(word) || is_dash(word),
            };
            if belongs {
                (self.others[field], self.rest) = (word, rest);
            }
        }
    }
}

/// The next word, which is empty at a separator, and what follows it.
fn next_word(text: &str) -> (&str, &str) {
    let is_space = |letter: char| letter.is_whitespace() || matches!(letter, '_' | '\u{200b}');
    let ends_word = |letter| is_space(letter) || ";,|".contains(letter) || QUOTES.contains(&letter);
    let text = text.trim_start_matches(is_space);
    text.split_at(text.find(ends_word).unwrap_or(text.len()))
}

fn or<'a>(field: &'a str, default: &'a str) -> &'a str {
    if field.is_empty() || is_dash(field) { default } else { field }
}

fn is_dash(word: &str) -> bool {
    !word.is_empty() && word.trim_matches(DASHES).is_empty()
}

pub(crate) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn is_castling(word: &str) -> bool {
    let is_right = |letter: char| matches!(letter.to_ascii_lowercase(), 'a'..='h' | 'k' | 'q');
    !word.is_empty() && word.chars().all(|letter| is_right(letter) || DASHES.contains(&letter))
}

/// `D3` is left alone: in a perft file it is a depth.
fn is_en_passant(word: &str) -> bool {
    is_dash(word)
        || matches!(word.as_bytes(), [b'a'..=b'h' | b'A'..=b'C' | b'E'..=b'H', b'1'..=b'8'])
}
