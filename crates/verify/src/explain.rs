//! Naming the rule that a fault breaks, from a position with nothing to spare.

mod extra;
mod guess;
mod missing;
mod state;

use plyforge_movegen::PieceKind::{self, King, Pawn};
use plyforge_movegen::{Bitboard, Castling, File, Position, Rank, Square, UciMove, attacks};
use plyforge_notation::San;

pub(crate) use self::extra::{extra, near_misses};
use self::missing::missing;
pub(crate) use self::state::{after_earlier, not_applied, unrepeatable};
use crate::fault::{Fault, Flaw, Symptom};
use crate::{Kind, Rule};

/// A position with nothing to spare has this many moves only if their number is the cause.
const MANY_MOVES: usize = 64;

/// A rule, and how it applies.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub(crate) rule: Rule,
    pub(crate) text: String,
}

/// What a move, legal or not, is trying to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attempt {
    /// With the rook on this square.
    Castling(Square),
    EnPassant,
    Promotion,
    Ordinary,
}

/// The kind of a fault that has been shrunk, and the reason for it, in whole sentences.
pub(crate) fn explain(fault: &Fault, focus: Option<Flaw>) -> (Kind, Reason) {
    let is_only_the_total = fault.is_listed && fault.flaws.is_empty() && fault.miscounts.is_empty();
    match (fault.symptom(), &fault.actual) {
        (_, Err(failure)) => (failure.kind.into(), state::failure(&fault.query, failure)),
        (_, Ok(actual)) if is_only_the_total => {
            let text = format!(
                "The total is {actual}, but the moves that can be read are right and come to {}.",
                fault.expected
            );
            (Kind::Protocol, Rule::Total.because(text))
        }
        (Symptom::List, _) => (Kind::Moves, by_circumstance(fault, wrong_list(fault, focus))),
        (Symptom::Played, _) => (Kind::State, state::played(fault, wrong_list(fault, focus))),
        _ => (Kind::State, state::deep(fault)),
    }
}

/// The reason for one difference in a move list.
pub(crate) fn flaw(position: &Position, flaws: &[Flaw], flaw: Flaw) -> Reason {
    match flaw {
        Flaw::Missing(mv) => {
            let Reason { rule, text } = missing(position, mv, flaws);
            rule.because(format!("{} is missing: {text}.", San::new(position, mv)))
        }
        Flaw::Extra(mv) => {
            let Reason { rule, text } = extra(position, mv);
            rule.because(format!("{mv} is illegal: {text}."))
        }
        Flaw::Duplicated(mv) => Rule::DuplicateMove
            .because(format!("{} is listed more than once.", San::new(position, mv))),
    }
}

fn wrong_list(fault: &Fault, focus: Option<Flaw>) -> Reason {
    let position = fault.query.end();
    let focus = focus.filter(|flaw| fault.flaws.contains(flaw));
    let reasons =
        fault.flaws.iter().map(|&each| (Some(each) != focus, flaw(&position, &fault.flaws, each)));
    let best = reasons.min_by_key(|(is_aside, reason)| (*is_aside, reason.rule as usize));
    best.map_or_else(|| guess::guess(fault), |(_, reason)| reason)
}

/// Blames what shrinking could not remove, if that has no bearing on the move itself.
fn by_circumstance(fault: &Fault, reason: Reason) -> Reason {
    match circumstance(&fault.query.start) {
        Some(Reason { rule, text }) => {
            let (symptom, _) =
                reason.text.split_once(':').unwrap_or((reason.text.trim_end_matches('.'), ""));
            rule.because(format!("{symptom}, but only when {text}."))
        }
        None if fault.expected > 1 && matches!(fault.actual, Ok(0)) => reason
            .rule
            .because(format!("{} It has no move at all, as if the game were over.", reason.text)),
        None => reason,
    }
}

fn circumstance(position: &Position) -> Option<Reason> {
    let (clock, number) = (position.halfmove_clock(), position.fullmove_number());
    let moves = position.count_legal_moves();
    let us = position.side_to_move();
    let count = |kind| position.board().pieces(us, kind).len();
    let promoted = PieceKind::PROMOTIONS.into_iter().find(|&kind| count(kind) > 2);
    Some(if clock > 0 {
        Rule::MoveCounters.because(format!("the halfmove clock is as high as {clock}"))
    } else if number > 1 {
        Rule::MoveCounters.because(format!("the move number is as high as {number}"))
    } else if moves >= MANY_MOVES && (promoted.is_none() || position.board().by_color(us).len() > 4)
    {
        Rule::ManyMoves
            .because(format!("there are as many as {moves} legal moves; a list must hold 218"))
    } else {
        let kind = promoted?;
        Rule::ManyPieces.because(format!("{us} has as many as {} {kind}s", count(kind)))
    })
}

impl Rule {
    fn because(self, text: impl Into<String>) -> Reason {
        Reason { rule: self, text: text.into() }
    }

    fn of_piece(kind: PieceKind) -> Self {
        use Rule::*;
        [PawnMove, KnightMove, BishopMove, RookMove, QueenMove, KingMove][kind.index()]
    }
}

impl Attempt {
    pub(crate) fn of(position: &Position, UciMove { from, to, promotion }: UciMove) -> Self {
        let (us, board) = (position.side_to_move(), position.board());
        let is_ours = |square, kind| board.pieces(us, kind).contains(square);
        let is_at_home = from.rank() == us.back_rank() && to.rank() == us.back_rank();
        let is_from_e =
            from.file() == File::E && (is_ours(from, King) || board.kind_at(from).is_none());
        let corner = |file| Self::Castling(Square::new(file, us.back_rank()));
        let passed = Square::new(to.file(), from.rank());
        let takes_rook =
            is_ours(to, PieceKind::Rook) && (position.is_chess960() || from.distance(to) > 1);
        match to.file() {
            _ if is_at_home && is_ours(from, King) && takes_rook => Self::Castling(to),
            File::G | File::H if is_at_home && is_from_e => corner(File::H),
            File::C | File::A if is_at_home && is_from_e => corner(File::A),
            _ if is_at_home
                && is_ours(from, King)
                && position.is_chess960()
                && from.distance(to) > 1 =>
            {
                Self::Castling(to)
            }
            _ if promotion.is_some() => Self::Promotion,
            _ if !is_ours(from, Pawn) => Self::Ordinary,
            _ if to.rank() == Rank::Eighth.relative_to(us) => Self::Promotion,
            _ if position.skipped_square() == Some(to) && from.file() != to.file() => {
                Self::EnPassant
            }
            _ if attacks::pawn(us, from).contains(to)
                && board.kind_at(to).is_none()
                && (to.rank() == Rank::Sixth.relative_to(us)
                    || board.pieces(!us, Pawn).contains(passed)) =>
            {
                Self::EnPassant
            }
            _ => Self::Ordinary,
        }
    }
}

/// `the rook on h8`.
fn piece_on(position: &Position, square: Square) -> String {
    match position.board().kind_at(square) {
        Some(kind) => format!("the {kind} on {square}"),
        None => square.to_string(),
    }
}

/// The first of `squares` that the enemy attacks, and its attacker, once `lifted` are off the board.
fn first_attack(
    position: &Position,
    squares: Bitboard,
    lifted: Bitboard,
) -> Option<(Square, Square)> {
    let (board, them) = (position.board(), !position.side_to_move());
    let attacker = |square| board.attackers(square, them, board.occupied() & !lifted).first();
    squares.into_iter().find_map(|square| Some((square, attacker(square)?)))
}

/// The enemy slider that pins the piece on `square`.
fn pinner(position: &Position, square: Square) -> Option<Square> {
    let (board, us) = (position.board(), position.side_to_move());
    let uncovered = board.attackers(position.king(us), !us, board.occupied() ^ square);
    (uncovered & !position.checkers()).first()
}

fn castling_with(position: &Position, rook: Square) -> Castling {
    Castling::new(position.king(position.side_to_move()), rook)
}

#[cfg(test)]
mod tests;
