//! Why a move is legal.

use plyforge_movegen::PieceKind::{King, Pawn, Queen};
use plyforge_movegen::{Bitboard, Castling, Move, Position, Square, attacks};

use super::{Reason, first_attack, piece_on, pinner};
use crate::Rule;
use crate::fault::Flaw;

/// The other `flaws` tell whether one promotion is missing or all four.
pub(super) fn missing(position: &Position, mv: Move, flaws: &[Flaw]) -> Reason {
    if let Some(castling) = mv.castling() {
        return missing_castling(position, mv, castling, flaws);
    }
    if mv.is_en_passant() {
        return missing_en_passant(position, mv);
    }
    let (from, to) = (mv.from(), mv.to());
    let mover = piece_on(position, from);
    if let Some(checker) = position.checkers().first() {
        return missing_evasion(position, mv, checker);
    }
    if let Some(pinner) = pinner(position, from).filter(|_| mv.kind() != King) {
        let what = if pinner == to { "capture the pinning piece" } else { "move along the pin" };
        let pinner = piece_on(position, pinner);
        return Rule::MoveAlongPin
            .because(format!("{mover} is pinned by {pinner}, but may {what}"));
    }
    let is_capture = position.is_capture(mv);
    let lacks_queen = flaws.contains(&Flaw::Missing(Move::promote(from, to, Queen)));
    match (mv.kind(), mv.promotion()) {
        (_, Some(kind)) if kind != Queen && !lacks_queen => {
            let how = if is_capture { ", by a capture too" } else { "" };
            Rule::Underpromotion.because(format!("a pawn may promote to a {kind}{how}"))
        }
        (_, Some(_)) if is_capture => Rule::PromotionCapture
            .because(format!("{mover} may capture {} and promote", piece_on(position, to))),
        (_, Some(_)) => Rule::Promotion.because(format!("{mover} may advance to {to} and promote")),
        (Pawn, _) if is_capture => {
            Rule::PawnCapture.because(format!("{mover} may capture {}", piece_on(position, to)))
        }
        (Pawn, _) if from.distance(to) == 2 => Rule::DoubleStep
            .because(format!("{mover} has not moved, and may advance over two empty squares")),
        (kind, _) => {
            let verb = if is_capture { "capture" } else { "move to" };
            let safety = if kind == King { ", which no enemy piece attacks" } else { "" };
            Rule::of_piece(kind)
                .because(format!("{mover} may {verb} {}{safety}", piece_on(position, to)))
        }
    }
}

fn missing_castling(position: &Position, mv: Move, castling: Castling, flaws: &[Flaw]) -> Reason {
    let rook = mv.to();
    if position.is_chess960() && flaws.contains(&Flaw::Extra(mv.to_uci(false))) {
        let (right, wrong) = (mv.to_uci(true), mv.to_uci(false));
        return Rule::CastlingNotation.because(format!(
            "Chess960 writes castling as king takes rook, {right} and not {wrong}"
        ));
    }
    let rook_path = (attacks::between(rook, castling.rook_to()) | rook) & !castling.king_path();
    let attack = first_attack(position, rook_path, Bitboard::EMPTY);
    match attack.filter(|&(_, attacker)| position.board().kind_at(attacker) != Some(King)) {
        Some((square, attacker)) => Rule::CastlingRookAttacked.because(format!(
            "{} attacks {}, but only the squares of the king's path must be safe for castling",
            piece_on(position, attacker),
            piece_on(position, square)
        )),
        None => Rule::Castling.because(format!(
            "the king has the right to castle with the rook on {rook}, and its path is empty and safe"
        )),
    }
}

fn missing_en_passant(position: &Position, mv: Move) -> Reason {
    let (from, to) = (mv.from(), mv.to());
    if position.is_check() {
        Rule::EnPassantEvasion.because("en passant may capture the checking pawn")
    } else if let Some(pinner) = pinner(position, from) {
        let pinner = piece_on(position, pinner);
        Rule::EnPassantPin.because(format!(
            "the pawn on {from} is pinned by {pinner}, but en passant stays on that line"
        ))
    } else {
        Rule::EnPassant.because(format!(
            "the pawn on {from} may capture en passant, since a pawn has just stepped over {to}"
        ))
    }
}

fn missing_evasion(position: &Position, mv: Move, checker: Square) -> Reason {
    let (mover, checker_name) = (piece_on(position, mv.from()), piece_on(position, checker));
    let how = match mv.promotion() {
        Some(_) => " with a promotion",
        None if mv.kind() == Pawn && mv.from().distance(mv.to()) == 2 => " with a double step",
        None => "",
    };
    if position.checkers().has_several() {
        Rule::DoubleCheck.because(format!("in double check the king may still go to {}", mv.to()))
    } else if mv.to() == checker {
        Rule::CheckCapture
            .because(format!("{mover} may answer the check by capturing {checker_name}{how}"))
    } else if mv.kind() == King {
        let to = mv.to();
        Rule::CheckEvasion
            .because(format!("the king may escape the check by {checker_name} on {to}"))
    } else {
        Rule::CheckBlock.because(format!("{mover} may block the check by {checker_name}{how}"))
    }
}
