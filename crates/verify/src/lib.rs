//! Finds, shrinks and explains the faults in a chess move generator.
//!
//! ```no_run
//! use plyforge_uci::Launch;
//! use plyforge_verify::{Generator, Positions, Protocol, Settings, verify};
//!
//! let mut engine = Generator::connect(&Launch::new("./mine"), Protocol::default())?;
//! let report = verify(&mut engine, Positions::BuiltIn, &Settings::default(), |_event| {});
//! for finding in &report.findings {
//!     println!("{}\n{}", finding.explanation, finding.commands.join("\n"));
//! }
//! # Ok::<(), plyforge_uci::perft::Error>(())
//! ```
//!
//! Several sources of questions share the time (`schedule`), most of them aimed at classes of
//! position (`coverage`). Each answer is compared with our own (`fault`). A wrong one is followed
//! down to its cause and shrunk (`examiner`), and what is left names the rule (`explain`).

mod coverage;
mod error;
mod examiner;
mod explain;
mod fault;
mod finding;
mod plausible;
mod pool;
mod rule;
mod schedule;
mod scope;
mod session;

pub use coverage::Reach;
pub use error::RunError;
pub use finding::{Finding, Kind, Report};
pub use plyforge_uci::perft::{Error, Generator, Protocol, Query};
pub use pool::Pool;
pub use rule::Rule;
pub use scope::Scope;
pub use session::{Event, Positions, Settings, verify};
