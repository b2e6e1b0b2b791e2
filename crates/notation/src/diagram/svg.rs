use std::fmt;

use plyforge_movegen::{Bitboard, Castling, Color, Move, Position, Square};

use super::shapes::shape;
use super::{column_and_row, square_at};

const SIDE: usize = 100;
const LIGHT: &str = "#ece0c8";
const DARK: &str = "#a9896a";
const INK: &str = "#1f1c19";
const IVORY: &str = "#fffdf7";

/// A board as one self-contained `<svg>` element.
///
/// The pieces are paths, so they need no font. It has no ids and no style sheet, so a page can hold
/// any number of them. It is 400 pixels wide unless CSS says otherwise.
///
/// ```
/// use plyforge_movegen::{Position, Square};
/// use plyforge_notation::{SvgDiagram, Tint};
///
/// let diagram = SvgDiagram::new(&Position::START).arrow(Square::G1, Square::F3, Tint::Green);
/// assert!(diagram.to_string().starts_with("<svg "));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SvgDiagram {
    position: Position,
    viewpoint: Color,
    marks: Vec<(Square, Tint)>,
    arrows: Vec<(Square, Square, Tint)>,
}

/// The colour of an arrow or a marked square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tint {
    /// For what is right or best.
    Green,
    /// For what is wrong.
    Red,
    /// For an alternative.
    Blue,
    /// For the last move.
    Yellow,
}

impl SvgDiagram {
    /// The board from White's side.
    pub fn new(position: &Position) -> Self {
        Self { position: *position, viewpoint: Color::White, marks: Vec::new(), arrows: Vec::new() }
    }

    /// The side shown at the bottom.
    pub fn viewpoint(self, viewpoint: Color) -> Self {
        Self { viewpoint, ..self }
    }

    /// Tints a square.
    pub fn mark(mut self, square: Square, tint: Tint) -> Self {
        self.marks.push((square, tint));
        self
    }

    /// Adds an arrow. One from a square to itself is a ring.
    pub fn arrow(mut self, from: Square, to: Square, tint: Tint) -> Self {
        self.arrows.push((from, to, tint));
        self
    }

    /// Adds a move's arrow. Castling points to where the king lands or, in Chess960, to the rook.
    pub fn move_arrow(self, mv: Move, tint: Tint) -> Self {
        let castling = mv.castling().filter(|_| !self.position.is_chess960());
        self.arrow(mv.from(), castling.map_or(mv.to(), Castling::king_to), tint)
    }

    fn corner(&self, square: Square) -> (usize, usize) {
        let (column, row) = column_and_row(square, self.viewpoint);
        (column * SIDE, row * SIDE)
    }

    fn write_squares(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"<rect width="800" height="800" fill="{LIGHT}"/><path fill="{DARK}" d=""#)?;
        for (x, y) in Bitboard::DARK_SQUARES.into_iter().map(|square| self.corner(square)) {
            write!(f, "M{x} {y}h{SIDE}v{SIDE}H{x}z")?;
        }
        writeln!(f, r#""/>"#)?;
        for &(square, tint) in &self.marks {
            let ((x, y), fill) = (self.corner(square), tint.hex());
            writeln!(f, r#"<path d="M{x} {y}h{SIDE}v{SIDE}H{x}z" fill="{fill}" opacity=".55"/>"#)?;
        }
        Ok(())
    }

    fn write_coordinates(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"<g font-family="sans-serif" font-size="21" fill="{INK}" opacity=".7">"#)?;
        for index in 0..8 {
            let square = square_at(index, index, self.viewpoint);
            let (file, rank, offset) = (square.file(), square.rank(), index * SIDE);
            write!(f, r#"<text x="{}" y="794">{file}</text>"#, offset + 84)?;
            write!(f, r#"<text x="3" y="{}">{rank}</text>"#, offset + 20)?;
        }
        writeln!(f, "</g>")
    }

    fn write_pieces(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            r#"<g stroke="{INK}" stroke-width="3" stroke-linejoin="round" stroke-linecap="round">"#
        )?;
        for (square, piece) in self.position.board().iter() {
            let ((x, y), shape) = (self.corner(square), shape(piece.kind));
            let (fill, pen) = if piece.color == Color::White { (IVORY, INK) } else { (INK, LIGHT) };
            write!(f, r#"<g transform="translate({x} {y})">"#)?;
            write!(f, r#"<path d="{}" fill="{fill}"/>"#, shape.body)?;
            if !shape.lines.is_empty() {
                write!(f, r#"<path d="{}" fill="none" stroke="{pen}"/>"#, shape.lines)?;
            }
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</g>")
    }

    fn write_arrows(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &(from, to, tint) in &self.arrows {
            let [(x, y), (to_x, to_y)] = [from, to].map(|square| {
                let (x, y) = self.corner(square);
                ((x + SIDE / 2) as f64, (y + SIDE / 2) as f64)
            });
            let color = tint.hex();
            if from == to {
                write!(f, r#"<circle cx="{x}" cy="{y}" r="45" fill="none" stroke="{color}" "#)?;
                write!(f, r#"stroke-width="8""#)?;
            } else {
                // Drawn pointing right from the origin, then turned.
                let angle = (to_y - y).atan2(to_x - x).to_degrees();
                let neck = (to_y - y).hypot(to_x - x) - 46.0;
                write!(f, r#"<path d="M18-9H{neck:.0}v-16l42 25-42 25V9H18z" fill="{color}" "#)?;
                write!(f, r#"transform="translate({x} {y}) rotate({angle:.1})""#)?;
            }
            writeln!(f, r#" opacity=".8"/>"#)?;
        }
        Ok(())
    }
}

impl fmt::Display for SvgDiagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 800" width="400" "#)?;
        writeln!(f, r#"role="img"><title>{}</title>"#, self.position)?;
        self.write_squares(f)?;
        self.write_coordinates(f)?;
        self.write_pieces(f)?;
        self.write_arrows(f)?;
        writeln!(f, "</svg>")
    }
}

impl Tint {
    const fn hex(self) -> &'static str {
        match self {
            Self::Green => "#1b8a3e",
            Self::Red => "#d62f2f",
            Self::Blue => "#1f66d0",
            Self::Yellow => "#f0b400",
        }
    }
}
