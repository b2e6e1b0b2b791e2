//! The moves, numbers and words in a line of output, however they are punctuated.

use plyforge_movegen::{File, PieceKind, Position, Rank, Square, UciMove, Wing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Move(UciMove),
    Number(u128),
    Word(&'a str),
}

/// Only `O-O` and `O-O-O` need the position.
pub(super) fn tokens<'a>(line: &'a str, position: &Position) -> Vec<Token<'a>> {
    let is_gap = |letter: char| letter.is_whitespace() || ":;|()[]{}\"".contains(letter);
    let mut tokens = Vec::new();
    for text in without_colours(line).flat_map(|text| text.split(is_gap)) {
        read(text, &['=', ',', '\''], position, &mut tokens);
    }
    tokens
}

/// Whether a program says in this line that it will not do something.
pub(super) fn is_refusal(line: &str) -> bool {
    const SIGNS: [&str; 9] = [
        "unknown",
        "unrecogni",
        "unsupported",
        "invalid",
        "illegal",
        "error",
        "not ",
        "no such",
        "usage",
    ];
    let line = line.to_lowercase();
    SIGNS.iter().any(|sign| line.contains(sign))
}

/// Cuts `text` at `marks` only if it is no token as it stands, like `e7e8=Q` and `1,024`.
fn read<'a>(text: &'a str, marks: &[char], position: &Position, tokens: &mut Vec<Token<'a>>) {
    let mv = || coordinates(text).or_else(|| castling(text, position)).map(Token::Move);
    match (number(text).map(Token::Number).or_else(mv), marks) {
        (Some(token), _) => tokens.push(token),
        (None, _) if text.is_empty() => {}
        (None, [mark, others @ ..]) => {
            text.split(*mark).for_each(|part| read(part, others, position, tokens));
        }
        (None, []) => tokens.push(Token::Word(text)),
    }
}

/// The text between the ANSI escapes that set colours.
fn without_colours(line: &str) -> impl Iterator<Item = &str> {
    let mut parts = line.split('\x1b');
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('m').map_or(part, |(_, text)| text)))
}

fn number(text: &str) -> Option<u128> {
    if !text.starts_with(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let mut digits = text.chars().filter(|letter| !",._'".contains(*letter));
    digits
        .try_fold(0_u128, |sum, digit| sum.checked_mul(10)?.checked_add(digit.to_digit(10)?.into()))
}

/// `e7e8q`, `E7E8Q` or `Pe7xd8=Q+`. A promotion to a king is read too, so that it can be reported.
fn coordinates(text: &str) -> Option<UciMove> {
    let text = text.trim_end_matches(['+', '#', ',']);
    let mut letters = text.chars().filter(|letter| !"-x=".contains(*letter));
    if text.starts_with(['P', 'N', 'B', 'R', 'Q', 'K']) && text[1..].starts_with(char::is_lowercase)
    {
        letters.next();
    }
    let mut square = || {
        let file = File::from_letter(letters.next()?.to_ascii_lowercase())?;
        Some(Square::new(file, Rank::from_digit(letters.next()?)?))
    };
    let (from, to) = (square()?, square()?);
    let promotion = match letters.next() {
        None => None,
        Some(letter) => Some(PieceKind::from_letter(letter)?),
    };
    letters.next().is_none().then_some(UciMove { from, to, promotion })
}

fn castling(text: &str, position: &Position) -> Option<UciMove> {
    let (wing, file) = match text.trim_end_matches(['+', '#', ',']) {
        "O-O" | "o-o" | "0-0" => (Wing::Kingside, File::G),
        "O-O-O" | "o-o-o" | "0-0-0" => (Wing::Queenside, File::C),
        _ => return None,
    };
    let us = position.side_to_move();
    let rook = position.castling_rook(us, wing).filter(|_| position.is_chess960());
    let to = rook.unwrap_or(Square::new(file, us.back_rank()));
    Some(UciMove { from: position.king(us), to, promotion: None })
}
