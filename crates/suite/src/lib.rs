//! Perft suites: positions with known counts, read from files and checked in parallel.
//!
//! A [`Loader`] reads [`Suite`]s in any of the common formats. A [`Plan`] selects counts from
//! them and checks a [`Subject`], which gives [`Results`].
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use plyforge_perft::{Counter, Settings};
//! use plyforge_suite::{Loader, Plan, Selection};
//!
//! let suites = [Loader::default().parse("mine.epd", "startpos ;D1 20 ;D2 400 ;D3 8,902")?];
//! let counter = Counter::new(&Settings::default())?;
//! let plan = Plan::new(&suites, &Selection::default())?;
//! let results = plan.run(&counter, &|_share| ControlFlow::Continue(()))?;
//! assert_eq!((results.totals().passed, results.totals().failed), (3, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod json;
mod lines;
mod load;
mod plan;
mod results;
mod rows;
mod source;
mod subject;
mod suite;
mod tally;
mod yaml;

pub use error::Error;
pub use load::{Format, Loader};
pub use plan::{Plan, Selection};
pub use results::{Check, Mismatch, Outcome, Results, Ruling, Skip, Totals};
pub use subject::{Answer, EnginePool, Subject, Watcher};
pub use suite::{Case, Count, Suite};
pub use tally::Tally;
pub use yaml::Merged;
