//! The flags of the perft counter.
