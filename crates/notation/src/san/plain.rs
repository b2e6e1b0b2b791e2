//! The short way to the moves that fill PGN files: `e4`, `exd5`, `Nf3`, `Raxd1+`.
//!
//! Which piece moves next, and how long its text is, cannot be predicted, so nothing here branches
//! on either. Nor does it look up sliding attacks: their table does not fit in cache beside the
//! text, and its misses were half of the time. Whatever it does not find is left to [`Pattern`](super::Pattern).

use std::hint::select_unpredictable;

use plyforge_movegen::PieceKind::Pawn;
use plyforge_movegen::{Bitboard, Move, Position, Square, attacks};

use super::pattern::{KINDS, ORIGINS, pawn_origins, square};
use crate::window::Window;

/// The legal move that the first `length` bytes of `word` name in English, if it is an ordinary
/// one and no other piece fits.
#[inline(always)]
pub(crate) fn plain_move(position: &Position, word: Window, length: usize) -> Option<Move> {
    let last = word.byte(length.wrapping_sub(1));
    let head_length = length.wrapping_sub(2 + usize::from(last == b'+'));
    if head_length > 3 {
        return None;
    }
    let to = square(word.byte(head_length), word.byte(head_length + 1))?;
    let (first, head) = (usize::from(word.byte(0)), word.truncate(head_length));
    let kind = KINDS[first];
    let named = FIRST_ORIGINS[first] & origins(head.byte(1)) & origins(head.byte(2));

    let (us, board) = (position.side_to_move(), position.board());
    let mut able = reach(position, to)[kind.index()] & board.pieces(us, kind) & named;
    for from in able {
        let is_blocked = (attacks::between(from, to) & board.occupied()).any();
        able ^= select_unpredictable(is_blocked, from.into(), Bitboard::EMPTY);
    }
    let from = able.single()?;
    let promotes = (kind == Pawn) & Bitboard::BACK_RANKS.contains(to);
    let is_legal = !promotes & !board.by_color(us).contains(to) && king_is_safe(position, from, to);
    is_legal.then(|| Move::new(kind, from, to))
}

/// For each kind of piece, the squares from which it could go to `to` with nothing in its way.
#[inline(always)]
fn reach(position: &Position, to: Square) -> [Bitboard; 6] {
    let (diagonal, straight) = (attacks::bishop_rays(to), attacks::rook_rays(to));
    let (pushes, captures) = pawn_origins(position.side_to_move(), to, Bitboard::EMPTY);
    let pawns = select_unpredictable(position.board().occupied().contains(to), captures, pushes);
    [pawns, attacks::knight(to), diagonal, straight, diagonal | straight, attacks::king(to)]
}

#[inline(always)]
fn king_is_safe(position: &Position, from: Square, to: Square) -> bool {
    let (us, board) = (position.side_to_move(), position.board());
    let home = position.king(us);
    let king = select_unpredictable(from == home, to, home);
    // A king that stays, and was safe, has only the line through `from` to fear.
    let is_exposed = (from == home) | position.is_check();
    let feared = select_unpredictable(is_exposed, Bitboard::FULL, attacks::line(king, from));
    let checkers = board.attackers_cold(king, !us, board.occupied() ^ from | to, feared);
    (checkers & !Bitboard::from(to)).is_empty()
}

#[inline(always)]
fn origins(byte: u8) -> Bitboard {
    ORIGINS[usize::from(byte)]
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
