//! Forsyth–Edwards Notation, exactly as it is specified. The notation crate forgives more.

mod error;
mod read;
mod write;

pub use error::{Contradiction, FenError};
pub use write::Fen;
