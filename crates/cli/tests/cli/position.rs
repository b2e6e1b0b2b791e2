//! `plyforge position`.
