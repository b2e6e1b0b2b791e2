//! The likeliest cause of a wrong total, when nothing tells which moves are wrong.

use plyforge_movegen::PieceKind::{King, Rook};
use plyforge_movegen::Position;

use super::{Reason, flaw, near_misses};
use crate::Rule;
use crate::fault::{Fault, Flaw};

/// Prefers a flaw that needs every piece, as the fault does. Next comes a rule that governs just as
/// many moves as are wrong, and then the most particular.
pub(super) fn guess(fault: &Fault) -> Reason {
    let (position, is_short) = (fault.query.end(), fault.surplus() < 0);
    let wrong = fault.surplus().unsigned_abs();
    let mut candidates = possible_flaws(&position, is_short);
    // Only a right that was kept too long makes a generator castle with no rook.
    if fault.query.moves.is_empty()
        && position.board().pieces(position.side_to_move(), Rook).is_empty()
    {
        candidates.retain(|(_, reason)| reason.rule != Rule::CastlingRights);
    }
    let sparser: Vec<_> =
        without_a_piece(&position).flat_map(|other| possible_flaws(&other, is_short)).collect();
    let governed =
        |rule| candidates.iter().filter(|(_, reason)| reason.rule == rule).count() as u128;
    let rank = |(flaw, reason): &&(Flaw, Reason)| {
        let outlasts =
            sparser.iter().filter(|other| other.0 == *flaw && other.1.rule == reason.rule);
        (outlasts.count(), governed(reason.rule) > wrong, reason.rule as usize)
    };
    let likeliest =
        candidates.iter().filter(|(_, reason)| governed(reason.rule) >= wrong).min_by_key(rank);

    let moves = if wrong == 1 { "move" } else { "moves" };
    let way = if is_short { "few" } else { "many" };
    let counted = format!("It counts {wrong} {moves} too {way}, and does not say which.");
    let board = position.board();
    let lone_piece = (board.by_color(position.side_to_move()) & !board.by_kind(King)).single();
    match (likeliest, lone_piece.and_then(|square| board.kind_at(square))) {
        (Some((_, reason)), _) => {
            reason.rule.because(format!("{counted} Most likely {}", reason.text))
        }
        (None, Some(kind)) => Rule::of_piece(kind).because(format!(
            "{counted} Most likely the {kind} has an illegal move, or a duplicate."
        )),
        (None, None) => Rule::Other.because(counted),
    }
}

fn possible_flaws(position: &Position, is_short: bool) -> Vec<(Flaw, Reason)> {
    let explained = |each| (each, flaw(position, &[], each));
    if is_short {
        position.legal_moves().into_iter().map(Flaw::Missing).map(explained).collect()
    } else {
        near_misses(position).into_iter().map(Flaw::Extra).map(explained).collect()
    }
}

fn without_a_piece(position: &Position) -> impl Iterator<Item = Position> {
    let board = position.board();
    (board.occupied() & !board.by_kind(King)).into_iter().filter_map(|square| {
        let mut setup = position.to_setup();
        setup.board.remove(square);
        setup.to_position().ok()
    })
}
