//! Matches and test suites for any UCI engine.

pub mod analysis;
pub mod solve;
