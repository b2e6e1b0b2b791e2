//! The queries that are one step simpler than a given one, the boldest steps first.

use std::iter;

use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Rook};
use plyforge_movegen::{Bitboard, Move, Position, Setup, SetupError, Square};
use plyforge_uci::perft::Query;

use crate::plausible::has_consistent_counters;

/// In a line of up to so many moves, every pair is tried; in a longer one only runs of moves.
const SHORT_LINE: usize = 16;

pub(crate) fn simpler_queries(query: &Query) -> Vec<Query> {
    let start = &query.start;
    let starts = [lower_counters(start), fewer_pieces(start), fewer_rights(start), calmer(start)];
    let replay =
        |start| Query::replay(start, query.moves.iter().map(|mv| mv.to_uci(true)), query.depth);
    let mut queries = shorter_lines(query);
    queries.extend(starts.into_iter().flatten().filter_map(replay));
    // A right may matter only for the order of the moves, which the other colour has differently.
    queries
        .extend(fewer_rights(start).into_iter().filter_map(replay).map(|query| query.swap_sides()));
    queries.extend(waiting_with_the_king(query));
    queries
}

/// `n`, its half, and so on down to 1.
pub(crate) fn halvings(n: usize) -> impl Iterator<Item = usize> {
    iter::successors(Some(n), |&n| (n > 1).then(|| n.div_ceil(2))).filter(|&n| n > 0)
}

/// `position` after an edit, without the rights that the edit has voided.
pub(crate) fn edited(position: &Position, edit: impl FnOnce(&mut Setup)) -> Option<Position> {
    let mut setup = position.to_setup();
    edit(&mut setup);
    loop {
        match setup.to_position() {
            Err(SetupError::CastlingRight(rook)) => setup.castling_rooks ^= rook,
            Err(SetupError::EnPassant(_)) => setup.en_passant = None,
            result => return result.ok(),
        }
    }
}

fn lower_counters(position: &Position) -> Vec<Position> {
    let (clock, number) = (position.halfmove_clock(), position.fullmove_number());
    let below = |value: u32, least: u32| {
        halvings((value - least) as usize).map(move |step| value - step as u32)
    };
    let counters = iter::once((0, 1))
        .chain(below(clock, 0).map(|clock| (clock, number)))
        .chain(below(number, 1).map(|number| (clock, number)))
        .filter(|&counters| counters != (clock, number));
    let set = |counters| {
        edited(position, |setup| (setup.halfmove_clock, setup.fullmove_number) = counters)
    };
    let is_sound =
        |lower: &Position| has_consistent_counters(lower) || !has_consistent_counters(position);
    counters.filter_map(set).filter(is_sound).collect()
}

fn fewer_pieces(position: &Position) -> Vec<Position> {
    let board = position.board();
    let pieces: Vec<_> = (board.occupied() & !board.by_kind(King)).into_iter().collect();
    let mut groups: Vec<_> =
        halvings(pieces.len()).flat_map(|size| pieces.chunks(size).map(<[_]>::to_vec)).collect();
    // A piece may be held only by another: a shield, by the slider behind it.
    if (3..=6).contains(&pieces.len()) {
        for (at, &first) in pieces.iter().enumerate() {
            groups.extend(pieces[at + 1..].iter().map(|&second| vec![first, second]));
        }
    }
    let without = |group: Vec<Square>| {
        edited(position, |setup| {
            group.into_iter().for_each(|square| _ = setup.board.remove(square));
        })
    };
    groups.into_iter().filter_map(without).collect()
}

fn fewer_rights(position: &Position) -> Vec<Position> {
    let castling = position.castling_rooks().into_iter();
    let castling = castling.map(|rook| edited(position, |setup| setup.castling_rooks ^= rook));
    let en_passant =
        position.skipped_square().map(|_| edited(position, |setup| setup.en_passant = None));
    castling.chain(en_passant).flatten().collect()
}

/// The same number of pieces with fewer checks and pins, so that no chance one is blamed.
fn calmer(position: &Position) -> Vec<Position> {
    let us = position.side_to_move();
    let tension = |position: &Position| position.checkers().len() + position.pinned(us).len();
    if tension(position) == 0 {
        return Vec::new();
    }
    let is_calmer = |other: &Position| tension(other) < tension(position);
    let king_on = |square| {
        edited(position, |setup| {
            setup.board.remove(position.king(us));
            setup.board.put(square, King.of(us));
        })
    };
    let empty: Bitboard = !position.board().occupied();
    let elsewhere = empty.into_iter().filter_map(king_on).filter(is_calmer).step_by(12);
    let changed = position.checkers().into_iter().flat_map(|checker| {
        [Pawn, Knight, Bishop, Rook]
            .map(|kind| edited(position, |setup| setup.board.put(checker, kind.of(!us))))
    });
    elsewhere.chain(changed.flatten().filter(is_calmer)).collect()
}

/// Each side must lose as many moves as the other, so that the rest keep their turns.
fn shorter_lines(query: &Query) -> Vec<Query> {
    let sides =
        [0, 1].map(|side| query.moves.iter().copied().skip(side).step_by(2).collect::<Vec<_>>());
    let without = |[first, second]: [usize; 2], count: usize| {
        let rest = |side: usize, at| {
            sides[side].get(at + count..).map(|tail| [&sides[side][..at], tail].concat())
        };
        let rest = [rest(0, first)?, rest(1, second)?];
        let moves =
            (0..rest[0].len() + rest[1].len()).map(|ply| rest[ply % 2][ply / 2].to_uci(true));
        Query::replay(query.start, moves, query.depth)
    };
    let turns = sides[1].len();
    let mut cuts = Vec::new();
    for count in halvings(turns) {
        cuts.extend((0..turns).step_by(count).map(|at| ([at, at], count)));
    }
    if query.moves.len() <= SHORT_LINE {
        let pairs =
            (0..sides[0].len()).flat_map(|first| (0..turns).map(move |second| [first, second]));
        cuts.extend(pairs.filter(|[first, second]| first != second).map(|pair| (pair, 1)));
    }
    cuts.into_iter().filter_map(|(at, count)| without(at, count)).collect()
}

/// A piece that only marks time can go once the king does that instead.
fn waiting_with_the_king(query: &Query) -> Vec<Query> {
    let mut queries = Vec::new();
    let plies = query.plies().enumerate().filter(|(_, (_, mv))| mv.kind() != King);
    for (ply, (position, _)) in plies.take(SHORT_LINE) {
        let is_step = |mv: &Move| mv.kind() == King && mv.castling().is_none();
        let replacing = position.legal_moves().into_iter().filter(is_step).filter_map(|step| {
            let mut moves = query.moves.clone();
            moves[ply] = step;
            Query::replay(query.start, moves.iter().map(|mv| mv.to_uci(true)), query.depth)
        });
        queries.extend(replacing.take(2));
    }
    queries
}
