//! Elo estimates and sequential tests for paired games.
//!
//! [`Counts`] holds what was played and gives an [`Estimate`] of the difference in strength. An
//! [`Sprt`] says when enough has been played, and [`rate`] puts several players on one scale.
//! Every figure is finite, however small or one-sided the sample.
//! [`PairedRounds`] does for two speeds what the SPRT does for games.
//!
//! ```
//! use plyforge_stats::{Counts, Hypothesis, Model, Sprt};
//!
//! let counts = Counts::Pairs([20, 180, 520, 260, 45]);
//! assert_eq!(counts.estimate().elo.round(), 22.0);
//!
//! let sprt = Sprt::new(Model::Logistic, [0.0, 5.0], 0.05, 0.05)?;
//! assert_eq!(sprt.decide(sprt.llr(&counts)), Some(Hypothesis::H1));
//! # Ok::<(), plyforge_stats::SprtError>(())
//! ```

mod counts;
mod distribution;
mod estimate;
mod paired;
mod rating;
mod scale;
mod sprt;

pub use counts::Counts;
pub use estimate::Estimate;
pub use paired::{Pace, PairedRounds, Ratio};
pub use rating::{Encounter, MAX_PLAYERS, Rating, TooManyPlayers, rate};
pub use sprt::{Hypothesis, Model, Sprt, SprtError};
