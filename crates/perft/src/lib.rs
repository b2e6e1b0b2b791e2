//! Counts the leaves of the game tree, exactly and fast.
//!
//! ```
//! use plyforge_movegen::Position;
//! use plyforge_perft::{Counter, Settings};
//!
//! let counter = Counter::new(&Settings::default())?;
//! assert_eq!(counter.count(&Position::START, 5)?, 4_865_609);
//! # Ok::<(), plyforge_perft::Error>(())
//! ```
//!
//! A tree is counted breadth first where its plies fit in memory (`frontier`). Otherwise it is
//! walked depth first (`walk`), through the table or with its transposed lines bundled (`bundle`).
//! The last plies are counted several positions at a time (`kernel`), in code written once and
//! compiled for each family of CPUs (`backend`).

mod backend;
mod bundle;
mod counter;
mod error;
mod estimate;
mod forecast;
mod frontier;
mod kernel;
mod packed;
mod progress;
mod split;
mod stats;
mod table;
mod tally;
mod unique;
mod walk;

pub use counter::{Counter, MAX_DEPTH, Settings, Watched, suggested_hash_mib};
pub use error::Error;
pub use estimate::estimate_leaves;
pub use forecast::Forecast;
pub use plyforge_movegen::Backend;
pub use stats::Stats;
