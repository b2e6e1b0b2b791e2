//! Rewriting what people type as plain English SAN.

use plyforge_movegen::PieceKind::{self, Pawn};
use plyforge_movegen::{File, Wing};

use super::Pattern;
use super::short_text::ShortText;
use crate::Language;
use crate::fen::DASHES;

/// No move takes more bytes than this, in any spelling.
const LONGEST: usize = 20;

pub(super) fn pattern(text: &str, language: Language) -> Option<Pattern> {
    let text = without_marks(text.trim());
    if text.len() > LONGEST {
        return None;
    }
    if let Some(wing) = castling(text) {
        return Some(Pattern::Castle(wing));
    }
    // UCI's promotion letters are English whatever the language.
    if let Ok(uci) = text.parse()
        && !text.ends_with(char::is_uppercase)
    {
        return Some(Pattern::Squares(uci));
    }

    let mut plain = ShortText::default();
    let (kind, mut rest) = leading_piece(text, language).unwrap_or((Pawn, text));
    plain.push_str(Language::English.letter(kind));
    while let Some(letter) = rest.chars().next() {
        if plain.as_str().ends_with(['1', '8'])
            && let Some(kind) = promotion(rest, language)
        {
            plain.push('=');
            plain.push(kind.letter());
            break;
        }
        if !DASHES.contains(&letter) && !matches!(letter, ' ' | '\u{fe0e}' | '\u{fe0f}') {
            plain.push(latin(letter));
        }
        rest = &rest[letter.len_utf8()..];
    }
    match *plain.as_str().as_bytes() {
        [from, to @ b'a'..=b'h'] | [from, b'x', to @ b'a'..=b'h'] => {
            Some(Pattern::Files(File::from_letter(from.into())?, File::from_letter(to.into())?))
        }
        ref plain => Pattern::parse(plain),
    }
}

/// The move without what may follow it: checks, annotations, `e.p.` and a draw offer.
pub(crate) fn without_marks(mut text: &str) -> &str {
    let is_mark = |letter: char| "+#!?†‡‼⁇⁉⁈:".contains(letter) || letter.is_whitespace();
    loop {
        text = text.trim_end_matches(is_mark);
        match ["e.p.", "e.p", "ep", "(=)"].iter().find_map(|mark| text.strip_suffix(mark)) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

fn castling(text: &str) -> Option<Wing> {
    let mut rings = text.chars().filter(|letter| !DASHES.contains(letter));
    let count = rings.try_fold(0, |count, ring| "O0oОоΟ".contains(ring).then_some(count + 1))?;
    match count {
        2 => Some(Wing::Kingside),
        3 => Some(Wing::Queenside),
        _ => None,
    }
}

/// A small letter is a piece only if it cannot be a file: `nf3` is a knight's move, `bxc3` a pawn's.
fn leading_piece(text: &str, language: Language) -> Option<(PieceKind, &str)> {
    language.strip_piece(text).or_else(|| {
        let first = text.chars().next().filter(|&first| matches!(first, 'i'..='w' | 'z'))?;
        Some((small_piece(first, language)?, &text[1..]))
    })
}

/// Reads all of `=Q`, `Q`, `q`, `(Q)` or `/Q`.
fn promotion(text: &str, language: Language) -> Option<PieceKind> {
    let text = text.trim_start_matches(['=', '(', '/']).trim_end_matches(')');
    match (language.strip_piece(text), text.as_bytes()) {
        (Some((kind, "" | "\u{fe0e}" | "\u{fe0f}")), _) => Some(kind),
        (_, &[letter]) => small_piece(letter.into(), language),
        _ => None,
    }
}

fn small_piece(letter: char, language: Language) -> Option<PieceKind> {
    let (kind, _) = language.strip_piece(letter.to_ascii_uppercase().encode_utf8(&mut [0; 4]))?;
    Some(kind)
}

/// Other capture signs, Cyrillic look-alikes of the files, and Greek's own files.
fn latin(letter: char) -> char {
    match letter {
        ':' | '×' | 'X' | 'х' | 'χ' => 'x',
        'а' => 'a',
        'с' => 'c',
        'е' => 'e',
        'α'..='θ' => File::ALL[letter as usize - 'α' as usize].letter(),
        _ => letter,
    }
}
