//! Counts the leaves of the game tree.
//!
//! ```
//! use plyforge_movegen::Position;
//! use plyforge_perft::{Counter, Settings};
//!
//! let counter = Counter::new(&Settings::default())?;
//! assert_eq!(counter.count(&Position::START, 5)?, 4_865_609);
//! # Ok::<(), plyforge_perft::Error>(())
//! ```

mod counter;
mod error;
mod stats;

pub use counter::{Counter, MAX_DEPTH, Settings, suggested_hash_mib};
pub use error::Error;
pub use plyforge_movegen::Backend;
pub use stats::Stats;
