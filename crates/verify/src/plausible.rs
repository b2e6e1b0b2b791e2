//! Which positions a correct engine must be ready for.

use plyforge_movegen::{Color, File, PieceKind, Position};

/// The 75-move rule ends a game when the halfmove clock gets here.
pub(crate) const LAST_HALFMOVE: u32 = 150;

/// Whether there is no quick proof that a game cannot reach `position`.
pub(crate) fn is_plausible(position: &Position) -> bool {
    position.unreachable().is_none()
        && Color::ALL.into_iter().all(|color| captures_explain_pawns(position, color))
}

/// Whether the game has lasted as long as its halfmove clock says, and is not yet over.
pub(crate) fn has_consistent_counters(position: &Position) -> bool {
    let clock = position.halfmove_clock();
    let plies =
        2 * u64::from(position.fullmove_number() - 1) + position.side_to_move().index() as u64;
    u64::from(clock) <= plies
        && clock < LAST_HALFMOVE
        && (clock == 0 || position.skipped_square().is_none())
}

/// A pawn leaves its file only by a capture.
fn captures_explain_pawns(position: &Position, color: Color) -> bool {
    let board = position.board();
    let pawns = board.pieces(color, PieceKind::Pawn);
    let doubled: usize = File::ALL.map(|file| (pawns & file).len().saturating_sub(1)).iter().sum();
    doubled + board.by_color(!color).len() <= 16
}
