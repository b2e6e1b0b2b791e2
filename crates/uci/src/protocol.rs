//! The messages of the protocol, in both directions.
