//! Squares, pieces, bitboards and attack tables for chess.
