//! Writing files atomically.
