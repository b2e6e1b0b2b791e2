//! `plyforge analyse`.
