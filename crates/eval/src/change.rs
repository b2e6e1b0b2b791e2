//! What a move does to the board, as an accumulator needs to know it.

use plyforge_movegen::{Move, Piece, PieceKind, Position, Square};

/// Reports each piece that `mv` puts on a square, with 1, or lifts from one, with -1.
#[inline(always)]
pub(crate) fn for_each(before: &Position, mv: Move, mut report: impl FnMut(Piece, Square, i32)) {
    let us = before.side_to_move();
    let (from, to, kind) = (mv.from(), mv.to(), mv.kind());
    report(kind.of(us), from, -1);
    if let Some(castling) = mv.castling() {
        report(PieceKind::Rook.of(us), to, -1);
        report(PieceKind::Rook.of(us), castling.rook_to(), 1);
        report(kind.of(us), castling.king_to(), 1);
        return;
    }
    report(mv.promotion().unwrap_or(kind).of(us), to, 1);
    if let Some(victim) = before.captured(mv) {
        let square = if mv.is_en_passant() { Square::new(to.file(), from.rank()) } else { to };
        report(victim.of(!us), square, -1);
    }
}
