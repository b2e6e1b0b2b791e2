//! How fast an engine searches: benchmarks, comparisons of two builds, and profiles.
//!
//! A [`Runner`] searches [`Task`]s to fixed depths. Node counts and instruction counts repeat, so
//! a [`Baseline`] can store them. Times do not, so [`compare`] judges them only in pairs, taken
//! moments apart on one core.

mod baseline;
mod bench;
mod compare;
mod error;
mod instructions;
mod native;
mod profile;
mod runner;
mod tool;

pub use baseline::{Baseline, BaselineError, Drift};
pub use bench::{Bench, Searched};
pub use compare::{Compared, Comparison, Pair, Settings, Stage, are_identical, compare};
pub use error::Error;
pub use profile::{Function, Profile, Sampling, Statistics};
pub use runner::{Runner, Task, Work};
pub use tool::Tool;
