//! The random numbers whose XOR is a position's key.

use crate::{Bitboard, Board, Color, Piece, Square};

pub(crate) const BLACK_TO_MOVE: u64 = random(0);

static PIECES: [[[u64; 64]; 6]; 2] = {
    let mut keys = [[[0; 64]; 6]; 2];
    let mut index = 0;
    while index < 2 * 6 * 64 {
        keys[index / (6 * 64)][index / 64 % 6][index % 64] = random(1 + index);
        index += 1;
    }
    keys
};

/// Castling rooks stand on the back ranks and en passant squares never do, so they share a table.
/// Its last entry, zero, is for no square.
static RIGHTS: [u64; 65] = {
    let mut keys = [0; 65];
    let mut index = 0;
    while index < 64 {
        keys[index] = random(1000 + index);
        index += 1;
    }
    keys
};

#[inline]
pub(crate) const fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece.color.index()][piece.kind.index()][square.index()]
}

#[inline]
pub(crate) fn en_passant(square: Option<Square>) -> u64 {
    RIGHTS[square.map_or(64, Square::index)]
}

/// The key of castling rooks.
#[inline]
pub(crate) const fn rights(mut squares: Bitboard) -> u64 {
    let mut key = 0;
    while let Some(square) = squares.first() {
        key ^= RIGHTS[square.index()];
        squares.0 &= squares.0 - 1;
    }
    key
}

/// A whole key from scratch.
pub(crate) const fn key(board: &Board, side_to_move: Color, with_rights: Bitboard) -> u64 {
    let mut key = rights(with_rights) ^ (BLACK_TO_MOVE * side_to_move.index() as u64);
    let mut index = 0;
    while index < 12 {
        let each = crate::PieceKind::ALL[index / 2].of(Color::ALL[index % 2]);
        let mut squares = board.pieces(each.color, each.kind);
        while let Some(square) = squares.first() {
            key ^= piece(each, square);
            squares.0 &= squares.0 - 1;
        }
        index += 1;
    }
    key
}

/// The output of SplitMix64 at a step.
const fn random(step: usize) -> u64 {
    let mut bits = (step as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
