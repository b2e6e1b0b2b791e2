//! Asking another program for perft, whichever way it wants to be asked.
//!
//! ```no_run
//! use plyforge_movegen::Position;
//! use plyforge_uci::Launch;
//! use plyforge_uci::perft::{Generator, Protocol, Query};
//!
//! let mut engine = Generator::connect(&Launch::new("stockfish"), Protocol::default())?;
//! let answer = engine.count(&Query::new(Position::START, 3), 8_902)?;
//! assert_eq!(answer.map(|count| count.total).ok(), Some(8_902));
//! # Ok::<(), plyforge_uci::perft::Error>(())
//! ```
//!
//! No standard covers perft. So `connect` tries one `dialect` after another: a `trial` learns the
//! `layout` of the answer, and a `proof` shows that the program counts what it is asked to.

mod answer;
mod connect;
mod dialect;
mod exchange;
mod generator;
mod layout;
mod pace;
mod proof;
mod query;
mod tokens;
mod trial;

pub use self::answer::{Answer, Count, Error, Failure, FailureKind};
pub use self::dialect::{Overrides, Protocol};
pub use self::generator::Generator;
pub use self::pace::Pace;
pub use self::query::Query;
