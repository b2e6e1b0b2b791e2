//! `--lang`.
