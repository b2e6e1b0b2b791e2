//! The FIDE Laws of Chess: every way a game ends, dead positions and clocks.
//!
//! A [`Game`] is the arbiter. [`can_mate`] answers the question behind dead positions and flag
//! falls, a [`Clock`] keeps the time of a [`TimeControl`], and [`audit`] checks a recorded result.
//!
//! ```
//! use plyforge_movegen::Color;
//! use plyforge_rules::{Game, GameResult};
//!
//! // White's flag falls, but no series of moves lets a lone knight mate against a queen.
//! let mut game = Game::new("4k1n1/8/8/8/8/8/8/3QK3 w - - 0 1".parse()?);
//! assert_eq!(game.flag(Color::White)?.result, GameResult::Draw);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod clock;
mod game;
mod outcome;
mod time_control;
mod winnable;

pub use audit::{Discrepancy, Termination, audit};
pub use clock::{Clock, FlagFall};
pub use game::{Claim, ClaimKind, Game, GameError};
pub use outcome::{GameResult, Outcome, Reason};
pub use time_control::{ParseTimeControlError, Period, Speed, TimeControl};
pub use winnable::{Effort, Winnability, can_mate};
