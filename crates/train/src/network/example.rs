//! A lesson in 32 bytes, so that tens of millions fit in memory.

use plyforge_eval::tuning::{Threats, View, input};
use plyforge_movegen::{Bitboard, Board, Color, Piece, PieceKind, Position, Setup, Square};

use crate::lessons::Lesson;

/// A board turned so that White is to move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Example {
    occupied: Bitboard,
    /// Four bits for each piece, in the order of the squares: its kind, and then its colour.
    pieces: [u8; 16],
    pub(super) target: f32,
    pub(super) result: f32,
}

/// The rows of weights that are on.
pub(super) struct Rows {
    /// For each piece, in the mover's view and in the opponent's.
    rows: [[u16; 32]; 2],
    threats: Threats,
    pub(super) pieces: usize,
}

impl Example {
    pub(super) fn new(lesson: &Lesson) -> Self {
        let Lesson { position, target, result } = *lesson;
        let (board, target, result) = match position.side_to_move() {
            Color::White => (*position.board(), target, result),
            Color::Black => (position.board().swap_sides(), 1.0 - target, 1.0 - result),
        };
        let mut bits = 0;
        for (place, (_, piece)) in board.iter().enumerate() {
            bits |= ((piece.kind.index() << 1 | piece.color.index()) as u128) << (4 * place);
        }
        Self { occupied: board.occupied(), pieces: bits.to_le_bytes(), target, result }
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> Rows {
        let (mut board, mut inputs) = (Board::EMPTY, [0; 32]);
        for (place, (square, piece)) in inputs.iter_mut().zip(self.iter()) {
            *place = input(piece, square);
            board.put(square, piece);
        }
        let seen_by = |side: Color| {
            let king = board.pieces(side, PieceKind::King).first().expect("it has a king");
            inputs.map(|input| View::new(side, king).row(input) as u16)
        };
        let (threats, pieces) = (Threats::of(&board), self.occupied.len());
        Rows { rows: Color::ALL.map(seen_by), threats, pieces }
    }

    pub(super) fn position(&self) -> Position {
        let mut board = Board::EMPTY;
        self.iter().for_each(|(square, piece)| board.put(square, piece));
        Setup::new(board, Color::White).to_position().expect("it came from a position")
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (Square, Piece)> {
        let mut bits = u128::from_le_bytes(self.pieces);
        self.occupied.into_iter().map(move |square| {
            let code = bits as usize & 15;
            bits >>= 4;
            (square, PieceKind::ALL[code >> 1].of(Color::ALL[code & 1]))
        })
    }
}

impl Rows {
    #[inline(always)]
    pub(super) fn of_half(&self, half: usize) -> [&[u16]; 2] {
        [&self.rows[half][..self.pieces], if half == 0 { self.threats.rows() } else { &[] }]
    }
}
