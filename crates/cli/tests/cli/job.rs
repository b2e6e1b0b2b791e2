//! `plyforge job`.
