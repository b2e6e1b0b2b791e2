//! `plyforge solve`.
