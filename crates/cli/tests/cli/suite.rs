//! `plyforge suite`.
