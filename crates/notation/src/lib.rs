//! Chess notation as people write it: FEN, SAN, EPD, PGN and diagrams.
