//! Perft suites: positions with known counts, read from files and checked in parallel.
//!
//! A [`Loader`] reads [`Suite`]s in any of the common formats. A [`Plan`] selects counts from
//! them and checks a [`Subject`], which gives a [`Report`].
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
//! let report = plan.run(&counter, &|_share| ControlFlow::Continue(()))?;
//! assert_eq!((report.totals().passed, report.totals().failed), (3, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod case;
mod error;
mod load;
mod plan;
mod read;
mod report;
mod run;
mod suite;
mod tally;
mod yaml;

pub use case::{Case, Count};
pub use error::{Error, Remark};
pub use load::Loader;
pub use plan::{Plan, Selection};
pub use report::{Check, Mismatch, Outcome, Report, Skip, Totals};
pub use run::{Answer, Subject, Watcher};
pub use suite::Suite;
pub use tally::Tally;
