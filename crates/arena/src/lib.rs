//! Matches, benchmarks, comparisons and test suites for any UCI engine.

pub mod analysis;
pub mod matches;
pub mod solve;
pub mod speed;
