//! Games between engines.
