//! Finds the best chess move within limits.
