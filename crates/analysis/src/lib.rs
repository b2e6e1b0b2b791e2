//! Asks any UCI engine what it thinks of a position.
//!
//! ```no_run
//! use std::ops::ControlFlow::Continue;
//!
//! use plyforge_analysis::Analyst;
//! use plyforge_movegen::Position;
//! use plyforge_uci::{Launch, Limits, Root};
//!
//! let mut analyst = Analyst::start(&Launch::new("stockfish"))?;
//! let root = Root::new(Position::START);
//! let analysis = analyst.analyse(&root, &Limits::depth(12), |_, _| Continue(()))?;
//! println!("{}", analysis.lines[0].score);
//! # Ok::<(), plyforge_uci::Error>(())
//! ```

mod analysis;
mod analyst;
pub mod solve;

pub use self::analysis::{Analysis, Line};
pub use self::analyst::Analyst;
