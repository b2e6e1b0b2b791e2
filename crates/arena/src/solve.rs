//! Test suites with known best moves.
