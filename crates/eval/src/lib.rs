//! The score of a chess position.
//!
//! A search knows only the [`Evaluator`] trait, which follows it move by move. [`Neural`] scores
//! by a trained [`Network`], and [`Classical`] by chess terms. [`tuning`] shows both to a trainer.
//!
//! ```
//! use plyforge_eval::{Classical, Evaluator};
//! use plyforge_movegen::Position;
//!
//! let position: Position = "4k3/pp6/8/3q4/4P3/8/PP6/4K3 w - - 0 1".parse()?;
//! let capture = position.find_uci("e4d5".parse()?).ok_or("illegal move")?;
//!
//! let mut evaluator = Classical::new();
//! evaluator.reset(&position);
//! assert!(evaluator.evaluate(&position) < -500);
//! evaluator.push(&position, capture);
//! assert!(evaluator.evaluate(&position.after(capture)) < 0, "Black is now a pawn down");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod change;
mod classical;
mod endings;
mod network;
mod neural;
mod spans;
pub mod tuning;

pub use classical::Classical;
pub use network::{Network, NetworkError};
pub use neural::Neural;
use plyforge_movegen::{Move, Position};

/// Scores the positions along the line that a search is on.
///
/// An evaluator keeps an accumulator for each ply of that line, so that a move costs only what it
/// changes. A null move changes no piece, and so is not pushed.
pub trait Evaluator {
    /// Starts a line at `root`.
    fn reset(&mut self, root: &Position);

    /// Follows a legal move from `before`, the position at the end of the line.
    fn push(&mut self, before: &Position, mv: Move);

    /// Takes back the last move that was pushed.
    fn pop(&mut self);

    /// The worth of `position`, at the end of the line, in centipawns for the side to move. It is
    /// the same on every CPU, and whatever was evaluated before.
    fn evaluate(&mut self, position: &Position) -> i32;
}
