//! Finds the faults of a UCI chess engine that perft cannot see.
//!
//! ```no_run
//! use plyforge_check::{Settings, check};
//! use plyforge_uci::Launch;
//!
//! let checkup = check(&Launch::new("./mine"), &Settings::default(), |_event| {})?;
//! for finding in checkup.findings() {
//!     println!("{}\n{}", finding.explanation, finding.commands.join("\n"));
//! }
//! # Ok::<(), plyforge_check::Error>(())
//! ```
//!
//! Each check (`areas`) is a few scripts of commands (`script`). They are played to the engine
//! by a referee who knows the protocol (`dialogue`, `syntax`, `answer`) and the Laws (`laws`). A
//! script that shows a fault is shrunk and repeated on new processes (`examiner`, `shrink`).

mod answer;
mod areas;
mod checkup;
mod dialogue;
mod examiner;
mod fault;
mod laws;
mod positions;
mod run;
mod script;
mod shrink;
mod syntax;

pub use checkup::{Area, CheckResult, Checkup, Error, Finding, Rate, Severity, Status};
pub use run::{Event, Selector, Settings, UnknownCheck, check, checks};
