//! Pictures of a position.

mod shapes;
mod svg;
mod text;

use plyforge_movegen::{Color, File, Rank, Square};

pub use self::svg::{SvgDiagram, Tint};
pub use self::text::TextDiagram;

/// The square that the player of `viewpoint` sees in this column and row, from the top left.
fn square_at(column: usize, row: usize, viewpoint: Color) -> Square {
    let square = Square::new(File::from_low_bits(column), Rank::from_low_bits(row));
    if viewpoint == Color::White { square.flip_ranks() } else { square.flip_files() }
}

/// The inverse of [`square_at`].
fn column_and_row(square: Square, viewpoint: Color) -> (usize, usize) {
    let seen = square_at(square.file().index(), square.rank().index(), viewpoint);
    (seen.file().index(), seen.rank().index())
}
