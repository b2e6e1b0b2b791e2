//! Positions that overflow a list or a small integer.

use plyforge_movegen::Color::White;
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Board, Position};
use plyforge_uci::perft::Query;

use super::sketch::{Game, Motif, Sketch};
use crate::plausible::LAST_HALFMOVE;

/// Nenad Petrović's position of 1964, with the most legal moves known: 218.
const RECORD: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1";
/// Where each range of values begins, and where the last one ends.
const MOVES: [u32; 9] = [64, 80, 100, 128, 150, 175, 200, 218, 219];
const CLOCKS: [u32; 7] = [50, 64, 99, 100, 101, 128, LAST_HALFMOVE];
const MOVE_NUMBERS: [u32; 7] = [100, 128, 256, 512, 1024, 2048, 5000];
const MOST_PIECES: [(PieceKind, usize); 5] =
    [(Pawn, 8), (Knight, 10), (Bishop, 10), (Rook, 10), (Queen, 9)];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Crowd {
    /// A range of numbers of legal moves.
    Moves(usize),
    /// As many pieces of a kind as a side can have.
    Pieces(PieceKind, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Counter {
    Clock(usize),
    MoveNumber(usize),
}

impl Motif for Crowd {
    fn all(_: Game) -> Vec<Self> {
        let pieces = MOST_PIECES.map(|(kind, count)| Self::Pieces(kind, count));
        (0..MOVES.len() - 1).map(Self::Moves).chain(pieces).collect()
    }

    fn find(_: &Query, end: &Position) -> Vec<Self> {
        let pieces =
            PieceKind::ALL.map(|kind| Self::Pieces(kind, end.board().pieces(White, kind).len()));
        range_of(&MOVES, end.count_legal_moves() as u32)
            .map(Self::Moves)
            .into_iter()
            .chain(pieces)
            .collect()
    }

    fn draw(self, sketch: &mut Sketch) -> Option<()> {
        match self {
            Self::Pieces(kind, count) => {
                sketch.bystanders = sketch.bystanders.min(3);
                (0..count).try_for_each(|_| sketch.place(kind.of(White), Bitboard::FULL).map(drop))
            }
            Self::Moves(range) => thinned_record(sketch, MOVES[range + 1] as usize),
        }
    }
}

impl Motif for Counter {
    fn all(_: Game) -> Vec<Self> {
        (0..CLOCKS.len() - 1)
            .map(Self::Clock)
            .chain((0..MOVE_NUMBERS.len() - 1).map(Self::MoveNumber))
            .collect()
    }

    fn find(_: &Query, end: &Position) -> Vec<Self> {
        let clock = range_of(&CLOCKS, end.halfmove_clock()).map(Self::Clock);
        clock
            .into_iter()
            .chain(range_of(&MOVE_NUMBERS, end.fullmove_number()).map(Self::MoveNumber))
            .collect()
    }

    fn draw(self, Sketch { setup, rng, .. }: &mut Sketch) -> Option<()> {
        let mut within = |ranges: &[u32], range: usize| rng.u32(ranges[range]..ranges[range + 1]);
        (setup.halfmove_clock, setup.fullmove_number) = match self {
            Self::Clock(range) => (within(&CLOCKS, range), within(&MOVE_NUMBERS, 0)),
            Self::MoveNumber(range) => (0, within(&MOVE_NUMBERS, range)),
        };
        Some(())
    }
}

/// The record's board, with pieces taken off until it has fewer than so many moves.
pub(super) fn thinned_record(sketch: &mut Sketch, too_many: usize) -> Option<()> {
    let record: Board = RECORD.parse().ok()?;
    sketch.setup.board = if sketch.rng.bool() { record } else { record.flip_files() };
    sketch.bystanders = 0;
    while sketch.setup.to_position().ok()?.count_legal_moves() >= too_many {
        let board = &mut sketch.setup.board;
        board.remove(sketch.rng.choice(board.by_color(White) & !board.by_kind(King))?);
    }
    Some(())
}

fn range_of(ranges: &[u32], value: u32) -> Option<usize> {
    ranges.windows(2).position(|ends| (ends[0]..ends[1]).contains(&value))
}
