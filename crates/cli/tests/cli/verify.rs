//! `plyforge verify`.
