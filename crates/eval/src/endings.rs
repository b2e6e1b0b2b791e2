//! What neither a sum of terms nor a small network knows about endings.

use plyforge_movegen::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Board, Color, Position, Square};

use crate::classical::weight::Taper;

/// The least lead in pieces that wins without pawns, in the units of [`force`].
const WINNING_LEAD: i32 = 4;

/// How much of its lead in the endgame `ahead` can hope to use, out of [`Taper::FULL_CHANCES`].
#[inline(always)]
pub(crate) fn winning_chances(board: &Board, ahead: Color) -> i32 {
    let pawns = board.pieces(ahead, Pawn).len() as i32;
    let (ours, theirs) = (force(board, ahead), force(board, !ahead));
    if pawns == 0 {
        let two_knights = ours == 6 && board.pieces(ahead, Knight).has_several();
        if ours < 5 || two_knights {
            return 0;
        }
        if ours - theirs < WINNING_LEAD {
            return 16;
        }
    }
    let bishops = board.by_kind(Bishop);
    let opposite_bishops = bishops.len() == 2 && (bishops & Bitboard::LIGHT_SQUARES).len() == 1;
    if ours == 3 && theirs == 3 && opposite_bishops {
        return 36 + 8 * pawns.min(8);
    }
    (80 + 12 * pawns).min(Taper::FULL_CHANCES)
}

/// For White: a reward for cornering a king that has no pawns and too few pieces, which leads a
/// shallow search to the mate.
#[inline(always)]
pub(crate) fn king_hunt(position: &Position) -> i32 {
    let board = position.board();
    if board.pieces(Color::White, Pawn).any() && board.pieces(Color::Black, Pawn).any() {
        return 0;
    }
    hunt_by(position, Color::White) - hunt_by(position, Color::Black)
}

#[inline(always)]
fn hunt_by(position: &Position, hunter: Color) -> i32 {
    let board = position.board();
    let (ours, theirs) = (force(board, hunter), force(board, !hunter));
    let can_mate = ours - theirs >= WINNING_LEAD && winning_chances(board, hunter) > 0;
    if !can_mate || theirs > 5 || board.pieces(!hunter, Pawn).any() {
        return 0;
    }
    let (prey, bishops) = (position.king(!hunter), board.pieces(hunter, Bishop));
    let closeness = 14 - taxi_distance(position.king(hunter), prey);
    let cornered = if ours == 6 && bishops.len() == 1 {
        // A bishop and a knight mate only in a corner of the bishop's colour.
        let prey = if (bishops & Bitboard::DARK_SQUARES).any() { prey } else { prey.flip_files() };
        3 * (prey.file() as i32 + prey.rank() as i32 - 7).abs()
    } else {
        let from_middle = |line: i32| (2 * line - 7).abs() / 2;
        from_middle(prey.file() as i32) + from_middle(prey.rank() as i32)
    };
    20 * cornered + 10 * closeness
}

/// One side's pieces, at 3 for a minor piece, 5 for a rook and 9 for a queen.
#[inline(always)]
fn force(board: &Board, color: Color) -> i32 {
    let count = |kind| board.pieces(color, kind).len() as i32;
    3 * (count(Knight) + count(Bishop)) + 5 * count(Rook) + 9 * count(Queen)
}

#[inline(always)]
fn taxi_distance(a: Square, b: Square) -> i32 {
    (a.file() as i32 - b.file() as i32).abs() + (a.rank() as i32 - b.rank() as i32).abs()
}
