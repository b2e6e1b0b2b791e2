//! The Universal Chess Interface: its messages, and a driver for engine processes.
//!
//! A [`Launch`] says how to start a program. A [`Process`] is that program running, with a
//! deadline on every read and write, and an [`Engine`] is one that has shaken hands. On Unix the
//! driver uses no threads, and no engine outlives its caller.

mod engine;
mod error;
mod identity;
mod launch;
mod limits;
mod log;
pub mod perft;
mod process;
pub mod protocol;
mod root;

pub use engine::{Answer, Engine, Patience};
pub use error::{Error, ErrorKind, Evidence, Flood, printable};
pub use identity::{Change, Identity, sha256};
pub use launch::Launch;
pub use limits::{Clocks, Limits};
pub use log::Log;
pub use process::Process;
pub use root::Root;
