//! Squares, pieces, bitboards and attack tables for chess.
//!
//! Every table is built at compile time, and nothing here allocates.
//!
//! ```
//! use plyforge_bitboard::{Bitboard, Square, attacks};
//!
//! let blockers = Bitboard::from(Square::A3) | Square::C1;
//! let reach: Vec<Square> = attacks::rook(Square::A1, blockers).into_iter().collect();
//! assert_eq!(reach, [Square::B1, Square::C1, Square::A2, Square::A3]);
//! ```

pub mod attacks;
mod backend;
mod bitboard;
mod color;
mod direction;
mod magic;
mod piece;
mod square;

pub use backend::{Backend, ParseBackendError, prefetch};
pub use bitboard::{Bitboard, Squares};
pub use color::Color;
pub use direction::Direction;
pub use piece::{Piece, PieceKind};
pub use square::{File, ParseSquareError, Rank, Square};
