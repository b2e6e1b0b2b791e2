//! A proof without search, for locked positions: where can each piece ever stand?
//!
//! It starts from the claim that nothing ever moves or is taken, and weakens the claim wherever
//! one move could break it. When no move can, the claim holds for ever, by induction. Whose turn
//! it is plays no part, so each reach is a superset of the truth.

mod ending;
mod survey;

use plyforge_movegen::PieceKind::{King, Pawn};
use plyforge_movegen::{Bitboard, Board, Color, Position, attacks};

use self::survey::{Case, Survey};
use super::geometry::{ahead, subsets};

/// Each doubles the number of cases.
const MOST_SPLITS: usize = 3;

/// Whether the pieces can never stand so that `winner` mates. The position must not be mate.
#[inline]
pub(super) fn rules_out_mate(position: &Position, winner: Color) -> bool {
    // These two are not made of ordinary steps, as standard castling is.
    let has_odd_move = position.en_passant().is_some()
        || position.is_chess960() && position.castling_rooks().any();
    !has_odd_move && looks_locked(position.board()) && holds_in_every_case(position, winner)
}

/// Whether a proof that fails here may well succeed after a quiet move.
#[inline]
pub(super) fn is_unsettled(position: &Position) -> bool {
    position.is_check() || position.en_passant().is_some()
}

/// A cheap guess at whether a survey is worth its cost.
#[inline]
fn looks_locked(board: &Board) -> bool {
    let pawns = board.by_kind(Pawn);
    let stuck =
        |color: Color| board.pieces(color, Pawn) & board.occupied().step((!color).forward());
    let stuck = stuck(Color::White) | stuck(Color::Black);
    let all_meet_a_pawn = |color| {
        let mut loose = (board.pieces(color, Pawn) & !stuck).into_iter();
        loose.all(|pawn| (ahead(color, pawn) & pawns).any())
    };
    let is_open = board.straight_sliders().any() && 2 * stuck.len() < pawns.len();
    pawns.any() && !is_open && Color::ALL.into_iter().all(all_meet_a_pawn)
}

/// A boxed-in piece may be taken, which frees its neighbours, which would free the piece. Taking
/// the games in which it moves apart from those in which it does not breaks that circle.
fn holds_in_every_case(position: &Position, winner: Color) -> bool {
    let mut survey = Survey::new(position, winner, Case::default());
    if survey.rules_out_mate() {
        return true;
    }
    let in_doubt = boxed_in(position.board()) & survey.at_risk();
    let in_doubt: Bitboard = in_doubt.into_iter().take(MOST_SPLITS).collect();
    let case = |stays: Bitboard| Case { stays, leaves: in_doubt & !stays };
    in_doubt.any()
        && subsets(in_doubt)
            .all(|stays| Survey::new(position, winner, case(stays)).rules_out_mate())
}

/// The pieces whose every way out is blocked by their own side.
fn boxed_in(board: &Board) -> Bitboard {
    let pieces = board.occupied() & !board.by_kind(Pawn) & !board.by_kind(King);
    let is_boxed_in = |square| {
        board.piece_at(square).is_some_and(|piece| {
            (attacks::of(piece, square, Bitboard::FULL) & !board.by_color(piece.color)).is_empty()
        })
    };
    pieces.into_iter().filter(|&square| is_boxed_in(square)).collect()
}
