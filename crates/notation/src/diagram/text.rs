use std::fmt;

use plyforge_movegen::{Bitboard, Board, Color, Piece, Position, Square};

use super::square_at;

/// Pawn to king, outlined and filled.
const FIGURINES: [[char; 6]; 2] = [['♙', '♘', '♗', '♖', '♕', '♔'], ['♟', '♞', '♝', '♜', '♛', '♚']];

/// A board for a terminal: nine lines, the last without a line end.
///
/// ```
/// use plyforge_movegen::{Position, Square};
/// use plyforge_notation::TextDiagram;
///
/// let diagram = TextDiagram::new(&Position::START).ascii(true).mark(Square::G8).to_string();
/// assert_eq!(diagram.lines().next(), Some("8  r  n  b  q  k  b [n] r"));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TextDiagram {
    board: Board,
    viewpoint: Color,
    marked: Bitboard,
    ascii: bool,
    color: bool,
}

impl TextDiagram {
    /// The board from White's side, in Unicode figurines and without colour.
    pub fn new(position: &Position) -> Self {
        let (board, marked) = (*position.board(), Bitboard::EMPTY);
        Self { board, viewpoint: Color::White, marked, ascii: false, color: false }
    }

    /// Whether pieces are FEN's letters.
    pub fn ascii(self, ascii: bool) -> Self {
        Self { ascii, ..self }
    }

    /// Whether to paint the squares with ANSI escapes.
    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }

    /// The side shown at the bottom.
    pub fn viewpoint(self, viewpoint: Color) -> Self {
        Self { viewpoint, ..self }
    }

    /// Highlights a square: in colour, or else in brackets.
    pub fn mark(self, square: Square) -> Self {
        Self { marked: self.marked | square, ..self }
    }

    fn cell(&self, square: Square) -> String {
        let piece = self.board.piece_at(square);
        let (symbol, is_marked) = (self.symbol(piece), self.marked.contains(square));
        if !self.color {
            return if is_marked { format!("[{symbol}]") } else { format!(" {symbol} ") };
        }
        // Mid-tones of the 256-colour palette, on which both white and black ink show.
        let paper = match (is_marked, Bitboard::LIGHT_SQUARES.contains(square)) {
            (false, true) => 180,
            (false, false) => 137,
            (true, true) => 107,
            (true, false) => 64,
        };
        let ink = if piece.is_some_and(|piece| piece.color == Color::White) { 231 } else { 16 };
        format!("\x1b[48;5;{paper};38;5;{ink}m {symbol} \x1b[0m")
    }

    fn symbol(&self, piece: Option<Piece>) -> char {
        match piece {
            None if self.color => ' ',
            None if self.ascii => '.',
            None => '·',
            Some(piece) if self.ascii => piece.letter(),
            Some(piece) => {
                let is_filled = self.color || piece.color == Color::Black;
                FIGURINES[usize::from(is_filled)][piece.kind.index()]
            }
        }
    }
}

impl fmt::Display for TextDiagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let square = |column, row| square_at(column, row, self.viewpoint);
        for row in 0..8 {
            let cells: String = (0..8).map(|column| self.cell(square(column, row))).collect();
            writeln!(f, "{} {}", square(0, row).rank(), cells.trim_end())?;
        }
        f.write_str(" ")?;
        (0..8).try_for_each(|column| write!(f, "  {}", square(column, 0).file()))
    }
}
