//! Vectorised, parallel counting of chess game trees.
