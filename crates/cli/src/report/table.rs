//! Aligned tables and readable numbers.
