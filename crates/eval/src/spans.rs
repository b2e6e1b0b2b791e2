//! The squares in front of pawns, behind them and beside them.

use plyforge_movegen::Direction::{East, West};
use plyforge_movegen::{Bitboard, Color};

/// The squares in front of any of these, as `side` sees it.
#[inline(always)]
pub(crate) fn ahead_of(squares: Bitboard, side: Color) -> Bitboard {
    let shift = |bits: u64, by| if side == Color::White { bits << by } else { bits >> by };
    Bitboard([8, 16, 32].into_iter().fold(shift(squares.0, 8), |bits, by| bits | shift(bits, by)))
}

/// The squares north of any of these.
#[inline(always)]
pub(crate) fn ahead(squares: Bitboard) -> Bitboard {
    ahead_of(squares, Color::White)
}

/// The squares south of any of these.
#[inline(always)]
pub(crate) fn behind(squares: Bitboard) -> Bitboard {
    ahead_of(squares, Color::Black)
}

#[inline(always)]
pub(crate) fn beside(squares: Bitboard) -> Bitboard {
    squares.step(East) | squares.step(West)
}

/// The whole files of these squares.
#[inline(always)]
pub(crate) fn files_of(squares: Bitboard) -> Bitboard {
    squares | ahead(squares) | behind(squares)
}
