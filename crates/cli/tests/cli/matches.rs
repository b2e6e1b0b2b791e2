//! `plyforge match`.
