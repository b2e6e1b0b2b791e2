//! The score of a chess position.
