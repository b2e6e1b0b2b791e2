//! `plyforge winnable`.
