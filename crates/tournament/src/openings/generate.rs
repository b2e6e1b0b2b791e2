//! Making up openings that are varied, natural and level.
//!
//! A saved match holds only its seed, so what this module gives for a seed must never change.

use fastrand::Rng;
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Color, Move, Piece, Position, Square};
use plyforge_notation::chess960_start;
use serde::{Deserialize, Serialize};

use super::{Opening, engine_010};

/// What tells whether a generated line is level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Judge {
    /// A shallow search of material and centralisation, which owes nothing to any engine.
    #[default]
    Material,
    /// The engine of Plyforge 0.1.0, by which the matches saved in version 1 chose theirs.
    Engine010,
}

#[derive(Debug)]
pub(super) struct Generator {
    pub(super) seed: u64,
    pub(super) plies: usize,
    pub(super) is_chess960: bool,
    pub(super) judge: Judge,
}

/// The largest lead, in centipawns, that counts as level.
const LEVEL: u32 = 40;
const TRIES: usize = 100;
const MATE: i32 = 30_000;
const CAPTURE_PLIES: i32 = 6;

impl Generator {
    /// The first level line with this index, or else the most level of all that were tried.
    pub(super) fn opening(&self, index: u64) -> Opening {
        let mut random = Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ (index + 1)).fork();
        let start = random_start(self.is_chess960, &mut random);
        let mut best = (u32::MAX, Opening::at(start));
        for _ in 0..TRIES {
            let Some(opening) = line(start, self.plies, &mut random) else { continue };
            let lead = self.judge.score(&opening.end()).unsigned_abs();
            if lead < best.0 {
                best = (lead, opening);
            }
            if lead <= LEVEL {
                break;
            }
        }
        best.1
    }
}

impl Judge {
    /// In centipawns, for the side to move.
    fn score(self, position: &Position) -> i32 {
        match self {
            Self::Material => negamax(position, 2, -MATE, MATE),
            Self::Engine010 => engine_010::score(position),
        }
    }
}

/// Every move to `depth`, then captures for a few plies more. The order of moves changes the time
/// that it takes, and never the score.
fn negamax(position: &Position, depth: i32, mut alpha: i32, beta: i32) -> i32 {
    let mut moves = Vec::from_iter(position.legal_moves());
    if moves.is_empty() {
        return if position.is_check() { -MATE } else { 0 };
    }
    if depth <= 0 {
        alpha = alpha.max(evaluate(position));
        moves.retain(|&mv| depth > -CAPTURE_PLIES && position.is_capture(mv));
    }
    moves.sort_by_key(|&mv| (-position.captured(mv).map_or(0, value), value(mv.kind())));
    for mv in moves {
        if alpha >= beta {
            break;
        }
        alpha = alpha.max(-negamax(&position.after(mv), depth - 1, -beta, -alpha));
    }
    alpha
}

fn evaluate(position: &Position) -> i32 {
    let worth = |(square, piece): (Square, Piece)| {
        let [file, rank] = [square.file().index(), square.rank().index()].map(|at| at.min(7 - at));
        let centralisation = match piece.kind {
            Pawn => 4 * file * rank,
            Knight => 8 * (file + rank),
            Bishop => 5 * (file + rank),
            _ => 0,
        };
        let worth = value(piece.kind) + centralisation as i32;
        if piece.color == position.side_to_move() { worth } else { -worth }
    };
    position.board().iter().map(worth).sum()
}

fn value(kind: PieceKind) -> i32 {
    match kind {
        Pawn => 100,
        Knight | Bishop => 320,
        Rook => 500,
        Queen => 950,
        King => 0,
    }
}

/// Natural moves from a start position, unless they end in check or leave no move to play.
pub(super) fn random_line(plies: usize, is_chess960: bool, random: &mut Rng) -> Option<Opening> {
    line(random_start(is_chess960, random), plies, random)
}

fn random_start(is_chess960: bool, random: &mut Rng) -> Position {
    let start = is_chess960.then(|| chess960_start(random.u16(..960))).flatten();
    start.map_or(Position::START, Position::into_chess960)
}

fn line(start: Position, plies: usize, random: &mut Rng) -> Option<Opening> {
    let mut position = start;
    let next_move = |_| {
        let mv = choose(&position, random)?;
        position.play_unchecked(mv);
        Some(mv)
    };
    let moves = (0..plies).map(next_move).collect::<Option<_>>()?;
    (!position.is_check() && position.has_legal_move()).then_some(Opening { start, moves })
}

/// A legal move, the more likely the more natural it is.
fn choose(position: &Position, random: &mut Rng) -> Option<Move> {
    let moves = position.legal_moves();
    let total = moves.iter().map(|&mv| weight(position, mv)).sum::<u32>();
    let mut left = random.u32(..total.max(1));
    moves.into_iter().find(|&mv| {
        let (rest, is_chosen) = left.overflowing_sub(weight(position, mv));
        left = rest;
        is_chosen
    })
}

/// Favours central pawns and developing moves, and all but rules out giving a piece away.
fn weight(position: &Position, mv: Move) -> u32 {
    let us = position.side_to_move();
    let from_edge = mv.to().file().index().min(7 - mv.to().file().index());
    let is_first_move = mv.from().rank().relative_to(us).index() == usize::from(mv.kind() == Pawn);
    match mv.kind() {
        _ if mv.castling().is_some() => 200,
        _ if position.is_capture(mv) => 60,
        _ if is_loose(&position.after(mv), mv, us) => 1,
        Pawn if is_first_move => [15, 25, 100, 160][from_edge],
        Knight if is_first_move => [5, 80, 200, 80][from_edge],
        Bishop if is_first_move => [10, 70, 60, 50][from_edge],
        Pawn | Queen => 10,
        _ => 2,
    }
}

/// Whether the piece that has just moved can be taken for nothing, or by a pawn for less.
fn is_loose(after: &Position, mv: Move, us: Color) -> bool {
    let board = after.board();
    let attackers = |square: Square, side| board.attackers(square, side, board.occupied());
    let enemies = attackers(mv.to(), !us);
    let is_cheap_to_take = match mv.kind() {
        Pawn => false,
        Queen => true,
        _ => (enemies & board.by_kind(Pawn)).any(),
    };
    enemies.any() && (is_cheap_to_take || attackers(mv.to(), us).is_empty())
}
