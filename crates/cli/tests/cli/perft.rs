//! `plyforge perft`.
