//! Chess notation as people write it: FEN, SAN, EPD, PGN and diagrams.
//!
//! Reading forgives whatever has only one meaning; writing is exact.
//!
//! ```
//! use plyforge_movegen::Position;
//! use plyforge_notation::{Language, read_moves, san_line};
//!
//! let moves = read_moves(&Position::START, "1.e2-e4 d5 2.ed5 Dd5 3.Sc3!", Language::German)?;
//! assert_eq!(san_line(&Position::START, &moves, Language::English), "1. e4 d5 2. exd5 Qxd5 3. Nc3");
//! # Ok::<(), plyforge_notation::MoveError>(())
//! ```

mod chess960;
mod diagram;
mod epd;
mod fen;
mod language;
mod list;
pub mod pgn;
mod san;
mod text;

pub use chess960::{chess960_number, chess960_start, double_chess960_start};
pub use diagram::{SvgDiagram, TextDiagram, Tint};
pub use epd::{Epd, EpdError, Operands, Operation};
pub use epd::{is_comment, is_standard_opcode, split_operations, starts_with_depth};
pub use fen::{FenReader, FenWarning, ParsedFen, ReadFenError, looks_like_fen};
pub use language::{Language, ParseLanguageError};
pub use list::{BadLines, PositionList, Remarks, is_title};
pub use san::{MoveError, MoveErrorKind, San, read_move, read_moves, san_line};
