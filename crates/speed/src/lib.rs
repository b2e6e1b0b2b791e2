//! How fast an engine searches: benchmarks, comparisons of two builds, histories and profiles.
//!
//! A [`Runner`] searches [`Task`]s to fixed depths. Node counts and instruction counts repeat, so
//! a [`Baseline`] can store them. Times do not, so [`compare`] judges them only in pairs, taken
//! moments apart on one core. A [`Gate`] turns what it finds into a [`Ruling`].

mod baseline;
mod bench;
mod calibration;
mod clock;
mod compare;
mod differential;
mod error;
mod history;
mod instructions;
mod native;
mod pair;
mod perf;
mod perft;
mod profile;
mod rounds;
mod ruling;
mod runner;
mod stacks;

pub use baseline::{Baseline, BaselineCheck, BaselineError, CheckedBench, Drift};
pub use bench::{Bench, Searched};
pub use compare::{Compared, Comparison, Measurement, Settings, Stage, compare};
pub use differential::{Differential, Growth, differential};
pub use error::{Error, IllegalMove, Tool};
pub use history::{CommitSpeed, History, Host, Span, Store, StoreError, Survey, history};
pub use native::{OwnBench, StatedBench};
pub use pair::Pair;
pub use perf::Sampling;
pub use perft::{PerftCheck, Work, WrongCount};
pub use profile::{Profile, SourceLine, Statistics};
pub use ruling::{Games, Gate, Outcome, Ruling};
pub use runner::{Runner, Task};
pub use stacks::Function;
