//! `plyforge elo`.
