//! What the network sees, and how large it is.
//!
//! Each side has its own view of the board, which feeds its own half of the hidden layer through
//! the same weights. Threats feed the mover's half alone. A neuron is clipped to between 0 and 1,
//! and squared. The score is a weighted sum of the neurons, with one set of weights for each
//! [`bucket`].

use plyforge_movegen::{Color, File, Piece, Square};

use super::threats::THREAT_INPUTS;

/// One for each piece on each square.
pub const PIECE_INPUTS: usize = 768;
/// Those, and then the threats.
pub const INPUTS: usize = PIECE_INPUTS + THREAT_INPUTS;
/// The neurons in each half of the hidden layer.
pub const HIDDEN: usize = 128;
/// The sets of output weights.
pub const BUCKETS: usize = 8;
/// What an output of 1 is worth.
pub const CENTIPAWNS: i32 = 400;

/// The input of a piece, before a [`View`] turns it.
#[inline(always)]
pub fn input(piece: Piece, square: Square) -> u16 {
    (piece.kind.index() << 7 | piece.color.index() << 6 | square.index()) as u16
}

/// Which output weights score a board with so many pieces.
#[inline(always)]
pub fn bucket(pieces: usize) -> usize {
    (pieces.saturating_sub(1) / 4).min(BUCKETS - 1)
}

/// How one side sees the board: as White would, and with its king on the queen's side. So one game
/// teaches both colours and both wings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View(u16);

impl View {
    /// The view of `side` while its king is on `king`.
    #[inline(always)]
    pub fn new(side: Color, king: Square) -> Self {
        let colours_and_ranks = if side == Color::White { 0 } else { 0b1_111_000 };
        let files = if king.file() < File::E { 0 } else { 0b111 };
        Self(colours_and_ranks | files)
    }

    /// The row of weights that an [`input`] has in this view.
    #[inline(always)]
    pub fn row(self, input: u16) -> usize {
        usize::from(input ^ self.0)
    }
}
