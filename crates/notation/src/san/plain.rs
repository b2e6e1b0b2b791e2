//! The short way to parse the moves that fill PGN files: `e4`, `exd5`, `Nf3`, `Raxd1+`.
//!
//! How long the next one is cannot be predicted, so nothing here branches on that. Whatever it
//! does not take is left to [`Pattern`](super::Pattern).

use std::hint::select_unpredictable;

use plyforge_movegen::PieceKind::Pawn;
use plyforge_movegen::{Bitboard, Step};

use super::pattern::{KINDS, ORIGINS, square};

/// The English move that starts `text`, and what follows the space or line end after it.
#[inline(always)]
pub(crate) fn split_plain(text: &[u8]) -> Option<(Step, &[u8])> {
    let word: &[u8; 8] = text.first_chunk()?;
    let length = word_length(word);
    let byte = |index: usize| word[index % 8];
    let head = length.wrapping_sub(2 + usize::from(byte(length.wrapping_sub(1)) == b'+'));
    if head > 3 || !matches!(byte(length), b' ' | b'\n') {
        return None;
    }
    let to = square(byte(head), byte(head + 1))?;
    let origins = |index: usize| {
        select_unpredictable(index < head, ORIGINS[usize::from(word[index])], Bitboard::FULL)
    };
    let first = usize::from(word[0]);
    let from = FIRST_ORIGINS[first] & origins(1) & origins(2);
    // A whole square with no piece, as in `g1f3`, need not be a pawn's.
    from.has_several().then(|| (Step { kind: KINDS[first], from, to }, &text[length + 1..]))
}

/// How many bytes come before the first space or control character: the first that, less 0x21,
/// gains a high bit.
#[inline(always)]
fn word_length(word: &[u8; 8]) -> usize {
    let [word, limits, high_bits] = [*word, [0x21; 8], [0x80; 8]].map(u64::from_le_bytes);
    (word.wrapping_sub(limits) & !word & high_bits).trailing_zeros() as usize / 8
}

/// The origins that a move's first character leaves open: a pawn's file, or any for a piece.
const FIRST_ORIGINS: [Bitboard; 256] = {
    let mut table = [Bitboard::EMPTY; 256];
    let mut byte = 0;
    while byte < 256 {
        if !matches!(KINDS[byte], Pawn) {
            table[byte] = Bitboard::FULL;
        } else if matches!(byte as u8, b'a'..=b'h') {
            table[byte] = ORIGINS[byte];
        }
        byte += 1;
    }
    table
};
