//! Analysis of one position.
