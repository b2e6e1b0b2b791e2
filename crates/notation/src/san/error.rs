//! Saying why a text names no move.

use std::fmt;

use plyforge_movegen::PieceKind::{self, King, Pawn};
use plyforge_movegen::{Bitboard, Castling, Move, Position, Square, Wing};

use super::pattern::Step;
use super::{Pattern, San, respell};
use crate::Language;
use crate::text::excerpt;

const MAX_CANDIDATES_SHOWN: usize = 16;

/// Why a text is not a legal move. The message quotes it, says why, and lists the candidates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveError {
    kind: MoveErrorKind,
    text: String,
    reason: String,
    candidates: Vec<String>,
}

/// The ways in which a text can fail to be a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveErrorKind {
    /// It is not written as a move.
    Unreadable,
    /// No legal move fits it.
    Illegal,
    /// More than one does.
    Ambiguous,
}

impl MoveError {
    /// How it failed.
    pub fn kind(&self) -> MoveErrorKind {
        self.kind
    }

    /// The legal moves that may have been meant, in SAN and in the reader's language.
    pub fn candidates(&self) -> &[String] {
        &self.candidates
    }

    #[cold]
    pub(crate) fn explain(position: &Position, text: &str, language: Language) -> Self {
        let (kind, reason, moves) = match respell::pattern(text, language) {
            None => {
                let letters = language.letters().join(" ");
                let reason = format!("the {language} piece letters are {letters}");
                (MoveErrorKind::Unreadable, reason, Vec::new())
            }
            Some(pattern) => diagnose(position, pattern),
        };
        let write = |mv| San::new(position, mv).language(language).to_string();
        let mut candidates: Vec<_> = moves.into_iter().map(write).collect();
        candidates.sort_unstable();
        Self { kind, text: excerpt(text), reason, candidates }
    }
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.kind {
            MoveErrorKind::Unreadable => "is not a move",
            MoveErrorKind::Illegal => "is illegal",
            MoveErrorKind::Ambiguous => "is ambiguous",
        };
        write!(f, "'{}' {verdict}: {}", self.text, self.reason)?;
        let shown = self.candidates.len().min(MAX_CANDIDATES_SHOWN);
        if shown > 0 {
            let more = if shown < self.candidates.len() { ", …" } else { "" };
            write!(f, " (candidates: {}{more})", self.candidates[..shown].join(", "))?;
        }
        Ok(())
    }
}

impl std::error::Error for MoveError {}

fn diagnose(position: &Position, pattern: Pattern) -> (MoveErrorKind, String, Vec<Move>) {
    let mut fitting = Vec::new();
    pattern.for_each_move(position, |mv| fitting.push(mv));
    if fitting.len() > 1 {
        return (MoveErrorKind::Ambiguous, format!("{} moves fit it", fitting.len()), fitting);
    }
    let (reason, candidates) = why_illegal(position, pattern);
    (MoveErrorKind::Illegal, reason, candidates)
}

fn why_illegal(position: &Position, pattern: Pattern) -> (String, Vec<Move>) {
    let us = position.side_to_move();
    if !position.has_legal_move() {
        let ending = if position.is_check() { "checkmated" } else { "stalemated" };
        return (format!("{us} is already {ending}"), Vec::new());
    }
    let of_kind = |kind| nearest(position, &[&|mv| mv.kind() == kind]);
    match pattern {
        Pattern::Castle(wing) => (why_not_castle(position, wing), of_kind(King)),
        Pattern::Files(from, to) => {
            let reason = format!("no pawn on the {from}-file can capture on the {to}-file");
            (reason, nearest(position, &[&|mv| position.is_capture(mv)]))
        }
        Pattern::Step(step) => (why_not_step(position, step), near_step(position, step)),
        Pattern::Squares(uci) => {
            let Some(piece) = position.board().piece_at(uci.from).filter(|piece| piece.color == us)
            else {
                let reason = format!("{us} is to move, and has no piece on {}", uci.from);
                return (reason, nearest(position, &[&|mv| mv.to() == uci.to]));
            };
            let is_castling = piece.kind == King
                && [uci.from.rank(), uci.to.rank()] == [us.back_rank(); 2]
                && uci.from.distance(uci.to) > 1;
            let (kind, from) = (piece.kind, uci.from.into());
            let pattern = if is_castling {
                Pattern::Castle(Castling::new(uci.from, uci.to).wing())
            } else {
                Pattern::Step(Step { kind, from, to: uci.to, promotion: uci.promotion })
            };
            why_illegal(position, pattern)
        }
    }
}

fn why_not_castle(position: &Position, wing: Wing) -> String {
    let (us, board) = (position.side_to_move(), position.board());
    let Some(rook) = position.castling_rook(us, wing) else {
        return format!("{us} has no right to castle on that side");
    };
    let castling = Castling::new(position.king(us), rook);
    let attacked = board.attacked_by(!us, board.occupied() ^ rook) & castling.king_path();
    match ((castling.must_be_empty() & board.occupied()).first(), attacked.first()) {
        (Some(square), _) => format!("the piece on {square} is in the way"),
        _ if position.is_check() => "a king cannot castle out of check".to_owned(),
        (_, Some(square)) => format!("the king would be in check on {square}"),
        _ => "in Chess960, castling is O-O, O-O-O or the king taking its rook".to_owned(),
    }
}

fn why_not_step(position: &Position, step: Step) -> String {
    let (us, board) = (position.side_to_move(), position.board());
    let Step { kind, to, promotion, .. } = step;
    let is_enemy = board.by_color(!us).contains(to);
    let can_go = |from: &Square| match kind {
        Pawn if from.file() == to.file() => !is_enemy,
        Pawn => is_enemy || position.skipped_square() == Some(to),
        _ => true,
    };
    let promotes = kind == Pawn && Bitboard::BACK_RANKS.contains(to);
    match step.origins(position).into_iter().find(can_go) {
        _ if board.by_color(us).contains(to) => format!("{us} has a piece on {to} already"),
        None if (board.pieces(us, kind) & step.from).any() && step.from != Bitboard::FULL => {
            format!("{us} has no {kind} that can reach {to} from there")
        }
        None => match step.from.single() {
            Some(from) => format!("{us} has no {kind} on {from}"),
            None => format!("{us} has no {kind} that can reach {to}"),
        },
        Some(_)
            if promotes && !promotion.is_some_and(|new| PieceKind::PROMOTIONS.contains(&new)) =>
        {
            "the pawn must become a queen, a rook, a bishop or a knight".to_owned()
        }
        Some(_) if !promotes && promotion.is_some() => {
            "only a pawn on the last rank is promoted".to_owned()
        }
        Some(_) if kind == King => format!("the king would be in check on {to}"),
        Some(_) if position.is_check() => format!("{us} would still be in check"),
        Some(from) => format!("the {kind} on {from} is pinned"),
    }
}

fn near_step(position: &Position, step: Step) -> Vec<Move> {
    let is_piece = |mv: Move| mv.kind() == step.kind && step.from.contains(mv.from());
    let is_target = |mv: Move| mv.to() == step.to;
    nearest(
        position,
        &[
            &|mv| is_piece(mv) && is_target(mv),
            &|mv| is_piece(mv) || is_target(mv) && step.kind == Pawn,
            &is_target,
        ],
    )
}

/// The legal moves that pass the first of `tests` that any passes, or else all of them.
fn nearest(position: &Position, tests: &[&dyn Fn(Move) -> bool]) -> Vec<Move> {
    let mut legal = position.legal_moves();
    if let Some(test) = tests.iter().find(|test| legal.iter().any(|&mv| test(mv))) {
        legal.retain(test);
    }
    legal.to_vec()
}
