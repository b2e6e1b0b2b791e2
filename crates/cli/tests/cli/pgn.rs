//! `plyforge pgn`.
