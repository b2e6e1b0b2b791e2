//! The Universal Chess Interface: its messages, and a driver for engine processes.

pub mod protocol;
