//! Matches and test suites for any UCI engine.
