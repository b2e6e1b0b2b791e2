//! Chess notation as people write it: FEN, SAN, EPD, PGN and diagrams.

mod chess960;
mod fen;

pub use chess960::{chess960_number, chess960_start, double_chess960_start};
pub use fen::{FenReader, FenWarning, ParsedFen, ReadFenError, looks_like_fen};
