use std::fmt::{self, Write};

use crate::PieceKind::Rook;
use crate::{Board, Color, File, Position, Rank, Square, Wing};

/// A position ready to be written as a FEN, with the choices that dialects make.
///
/// Unless told otherwise it has six fields, names an en passant square only when the capture is
/// legal, and uses file letters for castling in Chess960, so that the text reads back the same.
///
/// ```
/// use plyforge_movegen::Position;
///
/// let fen = Position::START.fen().file_letters(true).counters(false);
/// assert_eq!(fen.to_string(), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w HAha -");
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Fen<'a> {
    position: &'a Position,
    file_letters: bool,
    every_double_step: bool,
    counters: bool,
}

impl Position {
    /// Its FEN, with choices of style. [`ToString::to_string`] gives the usual one.
    pub fn fen(&self) -> Fen<'_> {
        Fen {
            position: self,
            file_letters: self.chess960,
            every_double_step: false,
            counters: true,
        }
    }
}

impl Fen<'_> {
    /// Whether every castling right is its rook's file, as in Shredder-FEN. Otherwise only an
    /// inner rook's is, as in X-FEN.
    pub fn file_letters(self, file_letters: bool) -> Self {
        Self { file_letters, ..self }
    }

    /// Whether to name the en passant square after every double step, as the 1994 standard does.
    pub fn every_double_step(self, every_double_step: bool) -> Self {
        Self { every_double_step, ..self }
    }

    /// Whether to write the two move counters, which EPD leaves out.
    pub fn counters(self, counters: bool) -> Self {
        Self { counters, ..self }
    }

    fn castling_letter(&self, color: Color, wing: Wing) -> Option<char> {
        let rook = self.position.castling_rook(color, wing)?;
        let rooks = self.position.board.pieces(color, Rook) & color.back_rank();
        let letter = match wing {
            Wing::Kingside if !self.file_letters && rooks.last() == Some(rook) => 'k',
            Wing::Queenside if !self.file_letters && rooks.first() == Some(rook) => 'q',
            _ => rook.file().letter(),
        };
        Some(if color == Color::White { letter.to_ascii_uppercase() } else { letter })
    }
}

impl fmt::Display for Fen<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = self.position;
        let side = if position.side_to_move == Color::White { 'w' } else { 'b' };
        write!(f, "{} {side} ", position.board)?;

        if position.castling_rooks.is_empty() {
            f.write_char('-')?;
        }
        for color in Color::ALL {
            for letter in Wing::ALL.into_iter().filter_map(|wing| self.castling_letter(color, wing))
            {
                f.write_char(letter)?;
            }
        }
        match if self.every_double_step { position.skipped_square } else { position.en_passant } {
            Some(square) => write!(f, " {square}")?,
            None => f.write_str(" -")?,
        }
        if self.counters {
            write!(f, " {} {}", position.halfmove_clock, position.fullmove_number)?;
        }
        Ok(())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fen().fmt(f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({})", self.fen().every_double_step(true))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in Rank::ALL.into_iter().rev() {
            let row = File::ALL.map(|file| self.piece_at(Square::new(file, rank)));
            for run in row.chunk_by(|a, b| a.is_none() && b.is_none()) {
                f.write_char(
                    run[0].map_or(char::from(b'0' + run.len() as u8), |piece| piece.letter()),
                )?;
            }
            if rank != Rank::First {
                f.write_char('/')?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({self})")
    }
}
