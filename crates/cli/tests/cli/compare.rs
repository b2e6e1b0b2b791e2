//! `plyforge compare`.
