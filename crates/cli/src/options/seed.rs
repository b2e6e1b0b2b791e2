//! `--seed`.
