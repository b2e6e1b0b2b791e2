//! Perft suites: reading them, running them, and their results.
