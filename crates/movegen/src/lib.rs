//! Checked positions and legal move generation for chess, Chess960 and double Chess960.
//!
//! A [`Setup`] is any arrangement of pieces; a [`Position`] is one that has been checked, and
//! yields only legal [`Move`]s, as a [`MoveList`] or a [`MoveSet`] at a time. Nothing allocates,
//! and nothing needs initialising.
//!
//! ```
//! use plyforge_movegen::Position;
//!
//! fn perft(position: &Position, depth: u32) -> usize {
//!     match depth {
//!         0 => 1,
//!         1 => position.count_legal_moves(),
//!         _ => position.legal_moves().iter().map(|&mv| perft(&position.after(mv), depth - 1)).sum(),
//!     }
//! }
//!
//! assert_eq!(perft(&Position::START, 4), 197_281);
//! ```

mod backend;
mod board;
mod castling;
mod fen;
mod generate;
mod legality;
mod move_list;
mod move_set;
mod moves;
mod play;
mod position;
mod reachable;
mod setup;
mod step;
mod uci;
mod zobrist;

pub use board::Board;
pub use castling::{Castling, Wing};
pub use fen::{Contradiction, Fen, FenError};
pub use generate::Selection;
pub use move_list::{MoveList, Moves};
pub use move_set::MoveSet;
pub use moves::Move;
pub use play::IllegalMove;
pub use plyforge_bitboard::{
    Backend, Bitboard, Color, Direction, File, Piece, PieceKind, Rank, Square, attacks, prefetch,
};
pub use position::Position;
pub use reachable::Unreachable;
pub use setup::{Setup, SetupError};
pub use step::Step;
pub use uci::{ParseUciMoveError, UciMove};
