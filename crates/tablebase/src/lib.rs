//! Syzygy endgame tablebases: win, draw or loss (WDL), and the distance to zeroing (DTZ).
//!
//! ```no_run
//! use plyforge_tablebase::{Tablebase, Wdl};
//!
//! let tablebase = Tablebase::open("syzygy")?;
//! let probe = tablebase.probe(&"8/2K5/4B3/3N4/8/8/4k3/8 b - - 0 1".parse()?)?;
//! assert_eq!((probe.wdl, probe.dtz), (Wdl::Loss, -53));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The probers in C and their ports allow one set of tables to a process, and end or crash that
//! process on a bad file. This one holds each file to its checksum, and checks every read.
//!
//! A probe goes from `probe` (which plays out what the tables leave out) through `table` (a file's
//! layout) and `index` (a position's number) to `pairs` (the compression).

mod bytes;
mod checksum;
mod error;
mod files;
mod index;
mod material;
mod pairs;
mod probe;
mod table;
mod wdl;

pub use error::Error;
pub use files::Tablebase;
pub use probe::{Probe, RankedMove};
pub use wdl::Wdl;

/// No Syzygy table has more pieces than this, kings included.
pub const MAX_PIECES: usize = 7;
