//! `plyforge profile`.
