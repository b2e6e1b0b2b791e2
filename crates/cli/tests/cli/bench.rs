//! `plyforge bench`.
