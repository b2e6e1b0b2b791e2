//! Finds, shrinks and explains the faults in a chess move generator.
//!
//! ```no_run
//! use plyforge_uci::Launch;
//! use plyforge_uci::perft::{Generator, Protocol};
//! use plyforge_verify::{Positions, Settings, verify};
//!
//! let mut engine = Generator::connect(&Launch::new("./mine"), Protocol::default())?;
//! let result = verify(&mut engine, Positions::BuiltIn, &Settings::default(), |_event| {});
//! for finding in &result.findings {
//!     println!("{}\n{}", finding.explanation, finding.commands.join("\n"));
//! }
//! # Ok::<(), plyforge_uci::perft::Error>(())
//! ```
//!
//! Several sources of questions share the time (`schedule`), most of them aimed at classes of
//! position (`coverage`). Each answer is compared with our own (`fault`). A wrong one is followed
//! down and shrunk (`examiner`), tested for a wider `cause`, and put into words (`explain`). The
//! `inquiry` keeps one finding for each cause.

mod cause;
mod coverage;
mod error;
mod examiner;
mod explain;
mod fault;
mod feature;
mod finding;
mod games;
mod inquiry;
mod legality;
mod plausible;
mod rule;
mod schedule;
mod scope;
mod session;
mod simplify;

pub use coverage::{Reach, Sampler};
pub use error::RunError;
pub use finding::{Finding, Kind};
pub use rule::Rule;
pub use scope::Scope;
pub use session::{CEILING, Event, Positions, Ruling, Settings, Verification, verify};
