//! Material that cannot mate wherever it stands.

use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen};
use plyforge_movegen::{Bitboard, Board, Color};

/// Whether no move by `winner` can ever mate, now or after any captures.
///
/// A mate that is already on the board is the caller's to find first: one that no move could have
/// given, such as a double check by two bishops, needs less material.
#[inline]
pub(super) fn is_insufficient(board: &Board, winner: Color) -> bool {
    let kings = board.by_kind(King);
    let army = board.by_color(winner) & !kings;
    let (knights, bishops) = (board.by_kind(Knight), board.by_kind(Bishop));
    if (army & !(knights | bishops)).any() {
        false
    } else if (army & knights).any() {
        // A queen that blocks its king's last flight can always take the knight.
        !army.has_several() && (board.by_color(!winner) & !kings & !board.by_kind(Queen)).is_empty()
    } else {
        // Flights of the other colour need blockers, and a rook or a queen there can interpose.
        let one_colour = (bishops & Bitboard::LIGHT_SQUARES).is_empty()
            || (bishops & Bitboard::DARK_SQUARES).is_empty();
        army.is_empty() || one_colour && (knights | board.by_kind(Pawn)).is_empty()
    }
}
