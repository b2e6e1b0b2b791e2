//! Algebraic notation.
//!
//! A text is first respelt in plain English SAN, then parsed into a [`Pattern`], which only then
//! meets the position. Text that is already plain skips the first step.

mod error;
mod pattern;
mod plain;
mod respell;
mod short_text;
mod write;

use plyforge_movegen::{Move, Position};

pub use self::error::{MoveError, MoveErrorKind};
pub(crate) use self::pattern::Pattern;
pub(crate) use self::plain::split_plain;
pub(crate) use self::respell::without_marks;
pub use self::write::{San, san_line};
use crate::Language;

/// The legal move that `text` names, in SAN, long algebraic, figurine or UCI notation.
///
/// Capture and check marks, annotations and needless disambiguation change nothing.
///
/// ```
/// use plyforge_movegen::Position;
/// use plyforge_notation::{Language, read_move};
///
/// let read = |text| read_move(&Position::START, text, Language::English);
/// for text in ["Ng1-f3", "♘f3!?", "g1f3", "Ngf3"] {
///     assert_eq!(read(text), read("Nf3"));
/// }
/// let error = read("Nf4").unwrap_err();
/// assert_eq!(error.candidates(), ["Na3", "Nc3", "Nf3", "Nh3"]);
/// ```
pub fn read_move(position: &Position, text: &str, language: Language) -> Result<Move, MoveError> {
    find_move(position, text, language).ok_or_else(|| MoveError::explain(position, text, language))
}

/// The moves of a line played from `position`. Move numbers and commas are passed over.
pub fn read_moves(
    position: &Position,
    text: &str,
    language: Language,
) -> Result<Vec<Move>, MoveError> {
    let mut position = *position;
    let play = |word| {
        let mv = read_move(&position, word, language)?;
        position.play_unchecked(mv);
        Ok(mv)
    };
    move_words(text).map(play).collect()
}

/// As [`read_move`], without the cost of explaining a failure.
pub(crate) fn find_move(position: &Position, text: &str, language: Language) -> Option<Move> {
    respell::pattern(text, language)?.only_move(position)
}

/// The words of a list of moves, less move numbers and detached marks such as `+` and `e.p.`.
pub(crate) fn move_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || letter == ',')
        .map(without_move_number)
        .filter(|word| !without_marks(word).is_empty())
}

fn without_move_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = rest.starts_with(['.', '…']) || rest.is_empty() && !word.starts_with('0');
    if is_numbered { rest.trim_start_matches(['.', '…']) } else { word }
}
