//! Random play that favours the moves which change more than two squares' contents.

use fastrand::Rng;
use plyforge_movegen::PieceKind::{King, Pawn, Rook};
use plyforge_movegen::{Bitboard, Move, Position};
use plyforge_notation::double_chess960_start;
use plyforge_uci::perft::Query;

use crate::coverage::{Atlas, Game};
use crate::plausible::LAST_HALFMOVE;

/// A long game, but one whose `position` command fits a line buffer of 2 KiB.
const LONGEST_GAME: usize = 320;

/// A line from a generated position or from the start, to be checked at depth 1 or 2.
pub(crate) fn play(atlas: &Atlas, game: Game, rng: &mut Rng) -> Query {
    let (query, plies) = match rng.u8(..40) {
        0 => (start(game, rng), rng.usize(60..=LONGEST_GAME)),
        1..6 => (start(game, rng), rng.usize(1..60)),
        6..12 => (atlas.sample(rng), rng.usize(5..16)),
        _ => (atlas.sample(rng), rng.usize(1..5)),
    };
    extend(query, plies, game, rng).at_depth(rng.u32(1..=2))
}

/// A position to count from.
pub(crate) fn opening(atlas: &Atlas, game: Game, rng: &mut Rng) -> Position {
    match rng.u8(..8) {
        0 => extend(start(game, rng), rng.usize(..80), game, rng).end(),
        _ => atlas.sample(rng).start,
    }
}

fn start(game: Game, rng: &mut Rng) -> Query {
    let white = rng.u16(..960);
    let black = if rng.bool() { white } else { rng.u16(..960) };
    let shuffled = game.chess960.then(|| double_chess960_start(white, black)).flatten();
    Query::new(shuffled.unwrap_or(Position::START), 1)
}

fn extend(mut query: Query, plies: usize, game: Game, rng: &mut Rng) -> Query {
    let mut position = query.end();
    for _ in 0..plies {
        let own_last = query.moves.len().checked_sub(2).map(|ply| query.moves[ply]);
        let mut moves = position.legal_moves();
        moves.retain(|mv| !game.scope.skips(&position, position.uci(mv)));
        let drawn = moves
            .into_iter()
            .max_by_key(|&mv| (0..weight(&position, mv, own_last)).map(|_| rng.u32(..)).max());
        let Some(mv) = drawn.filter(|_| position.halfmove_clock() + 1 < LAST_HALFMOVE) else {
            break;
        };
        position.play_unchecked(mv);
        query.moves.push(mv);
    }
    query
}

fn weight(position: &Position, mv: Move, own_last: Option<Move>) -> u32 {
    let touches_right = (position.castling_rooks() & (Bitboard::from(mv.from()) | mv.to())).any();
    let comes_home =
        matches!(mv.kind(), King | Rook) && own_last.is_some_and(|last| last.from() == mv.to());
    match mv.kind() {
        _ if mv.castling().is_some() || mv.is_en_passant() => 30,
        _ if comes_home => 10,
        _ if touches_right || mv.promotion().is_some() || position.is_capture(mv) => 3,
        Pawn if mv.from().distance(mv.to()) == 2 => 3,
        _ => 1,
    }
}
