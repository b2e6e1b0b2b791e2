//! `plyforge play`.
