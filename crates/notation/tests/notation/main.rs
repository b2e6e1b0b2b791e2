//! The notation crate, used from outside.

mod fen;
