//! `--threads`.
