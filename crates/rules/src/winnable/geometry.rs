//! Distances and sets of squares, on an empty board.

use plyforge_movegen::{Bitboard, Color, Square};

/// The files plus the ranks between two squares. Unlike king steps, it rewards lining up.
#[inline]
pub(super) fn gap(a: Square, b: Square) -> i32 {
    (a.file() as i32 - b.file() as i32).abs() + (a.rank() as i32 - b.rank() as i32).abs()
}

/// The king steps to the nearest edge.
#[inline]
pub(super) fn edge_distance(square: Square) -> i32 {
    let (file, rank) = (square.file() as i32, square.rank() as i32);
    file.min(7 - file).min(rank).min(7 - rank)
}

#[inline]
pub(super) fn steps_to_promote(color: Color, pawn: Square) -> i32 {
    7 - pawn.rank().relative_to(color) as i32
}

/// The squares in front of a pawn, on its file.
#[inline]
pub(super) fn ahead(color: Color, pawn: Square) -> Bitboard {
    let below = Bitboard(Bitboard::square(pawn).0 - 1);
    let side = if color == Color::White { !(below | pawn) } else { below };
    side & pawn.file()
}

/// Every subset of these squares, from all of them to none.
pub(super) fn subsets(squares: Bitboard) -> impl Iterator<Item = Bitboard> {
    let next = move |subset: &Bitboard| subset.any().then(|| Bitboard(subset.0 - 1) & squares);
    std::iter::successors(Some(squares), next)
}
