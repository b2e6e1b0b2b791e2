//! The Plyforge chess engine as a UCI program.
