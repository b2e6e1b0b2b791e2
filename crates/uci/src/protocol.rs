//! The protocol's messages: a [`Command`] goes to an engine, and a [`Reply`] comes back.
//!
//! Each is read from one line with `parse`, and written, without its line end, by `Display`.
//! As the protocol asks, words that mean nothing are passed over.
//!
//! ```
//! use plyforge_uci::protocol::{Command, Go, Reply, Score};
//!
//! let mut go = Go::default();
//! go.depth = Some(8);
//! assert_eq!(Command::Go(go).to_string(), "go depth 8");
//!
//! let Some(Reply::Info(info)) = Reply::parse("info depth 8 score mate -3 pv e2e4 e7e5") else {
//!     panic!("an info line");
//! };
//! assert_eq!((info.score, info.pv), (Some(Score::Mate(-3)), Some("e2e4 e7e5")));
//! ```

mod command;
mod go;
mod info;
mod option;
mod reply;
#[cfg(test)]
mod tests;
mod words;

pub use command::{Command, CommandError};
pub use go::Go;
pub use info::{Bound, Info, Score};
pub use option::{OptionKind, OptionSpec};
pub use reply::{BestMove, Reply};
