//! Each command, run as a user runs it.

mod analyse;
mod bench;
mod book;
mod check;
mod compare;
mod elo;
mod history;
mod job;
mod manual;
mod matches;
mod perft;
mod pgn;
mod play;
mod position;
mod profile;
mod solve;
#[cfg(unix)]
mod speed;
mod suite;
mod support;
mod tune;
mod verify;
mod winnable;
