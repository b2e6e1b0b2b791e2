//! Making up openings that are varied, natural and level.

use std::sync::Arc;

use fastrand::Rng;
use plyforge_movegen::PieceKind::{Bishop, Knight, Pawn, Queen};
use plyforge_movegen::{Color, Move, Position, Square};
use plyforge_notation::chess960_start;

use super::Opening;

#[derive(Clone)]
pub(super) struct Generator {
    pub(super) seed: u64,
    pub(super) plies: usize,
    pub(super) is_chess960: bool,
    pub(super) evaluate: Arc<dyn Fn(&Position) -> i32 + Send + Sync>,
}

/// The largest lead, in centipawns, that counts as level.
const LEVEL: u32 = 40;
const TRIES: usize = 100;

impl Generator {
    /// The first level line for this round, or else the most level of all that were tried.
    pub(super) fn opening(&self, round: u64) -> Opening {
        let mut random = Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ round).fork();
        let start = self.is_chess960.then(|| chess960_start(random.u16(..960))).flatten();
        let start = start.map_or(Position::START, Position::into_chess960);
        let mut best = (u32::MAX, Opening { start, moves: Box::default() });
        for _ in 0..TRIES {
            let Some(opening) = self.line(start, &mut random) else { continue };
            let lead = (self.evaluate)(&opening.end()).unsigned_abs();
            if lead < best.0 {
                best = (lead, opening);
            }
            if lead <= LEVEL {
                break;
            }
        }
        best.1
    }

    fn line(&self, start: Position, random: &mut Rng) -> Option<Opening> {
        let mut position = start;
        let next_move = |_| {
            let mv = choose(&position, random)?;
            position.play_unchecked(mv);
            Some(mv)
        };
        let moves = (0..self.plies).map(next_move).collect::<Option<_>>()?;
        (!position.is_check() && position.has_legal_move()).then_some(Opening { start, moves })
    }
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
