//! What a word among the moves means, when it is not plain English SAN.

use plyforge_movegen::{Move, Position};

use super::ProblemKind;
use crate::san::{find_move, without_marks};
use crate::text::excerpt;
use crate::{Language, MoveError, looks_like_fen};

#[derive(Clone, Copy, Default)]
pub(super) struct Meaning {
    /// The move, if there is one; the inner `None` is a null move.
    pub(super) played: Option<Option<Move>>,
    /// A verdict on the move, and one on the position.
    pub(super) nags: [Option<u8>; 2],
}

const NULL_MOVES: [&str; 4] = ["--", "Z0", "0000", "@@@@"];

/// The symbols for each numeric annotation glyph that has any.
const SYMBOLS: [(u8, &[&str]); 21] = [
    (1, &["!"]),
    (2, &["?"]),
    (3, &["!!", "‼", "!!!"]),
    (4, &["??", "⁇", "???"]),
    (5, &["!?", "⁉"]),
    (6, &["?!", "⁈"]),
    (7, &["□"]),
    (10, &["="]),
    (13, &["∞", "~"]),
    (14, &["+=", "+/=", "⩲"]),
    (15, &["=+", "=/+", "⩱"]),
    (16, &["+/-", "+/−", "±"]),
    (17, &["-/+", "−/+", "∓"]),
    (18, &["+-", "+−", "+–", "+--"]),
    (19, &["-+", "−+", "–+", "--+"]),
    (22, &["⨀"]),
    (36, &["↑"]),
    (40, &["→"]),
    (44, &["=/∞"]),
    (132, &["⇆"]),
    (146, &["N", "TN"]),
];

/// No move with its marks and symbols takes more bytes than this.
const LONGEST: usize = 40;

pub(super) fn meaning(
    word: &str,
    position: &Position,
    language: Language,
) -> Result<Meaning, ProblemKind> {
    if let Some(digits) = word.strip_prefix('$') {
        let nag = digits.parse().map_err(|_| ProblemKind::Nag(excerpt(word)))?;
        return Ok(Meaning { played: None, nags: [Some(nag), None] });
    }
    if let Some(meaning) = marked_move(word, position, language) {
        return Ok(meaning);
    }
    // A symbol may stand alone, or cling to a move: `Nf3!+-`.
    for (at, _) in word.char_indices().filter(|_| word.len() <= LONGEST) {
        if let Some(nag) = nag_of(&word[at..]).filter(|&nag| at == 0 || nag != 146)
            && let Some(Meaning { played, nags }) = marked_move(&word[..at], position, language)
        {
            return Ok(Meaning { played, nags: [nags[0], Some(nag)] });
        }
    }
    if looks_like_fen(word) {
        return Err(ProblemKind::BareFen);
    }
    let (number, side) = (position.fullmove_number(), position.side_to_move());
    Err(ProblemKind::Move { number, side, error: MoveError::explain(position, word, language) })
}

/// A move with the marks that follow it, or such marks alone.
fn marked_move(word: &str, position: &Position, language: Language) -> Option<Meaning> {
    let bare = without_marks(word);
    let played = match bare {
        "" => None,
        _ if NULL_MOVES.contains(&bare) => Some(None),
        _ => Some(Some(find_move(position, bare, language)?)),
    };
    let verdict = word[bare.len()..].trim_matches(|letter| !"!?‼⁇⁉⁈".contains(letter));
    Some(Meaning { played, nags: [nag_of(verdict), None] })
}

fn nag_of(symbol: &str) -> Option<u8> {
    if symbol.is_empty() {
        return None;
    }
    SYMBOLS.iter().find(|(_, symbols)| symbols.contains(&symbol)).map(|&(nag, _)| nag)
}
