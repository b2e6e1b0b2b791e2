//! The notation crate, used from outside.

mod cases;
mod diagram;
mod epd;
mod fen;
mod list;
mod pgn;
mod random;
mod san;
