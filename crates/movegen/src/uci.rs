use std::fmt;
use std::str::FromStr;

use crate::PieceKind::{King, Pawn};
use crate::{Castling, Move, PieceKind, Position, Square};

/// A move as the UCI protocol writes it. It is only syntax until it meets a position.
///
/// ```
/// use plyforge_movegen::{Position, UciMove};
///
/// let position: Position = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
/// let castling = position.find_uci("e1g1".parse::<UciMove>()?).ok_or("illegal move")?;
/// assert_eq!(position.uci(castling).to_string(), "e1g1");
/// assert_eq!(position.into_chess960().uci(castling).to_string(), "e1h1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UciMove {
    /// The first square named.
    pub from: Square,
    /// The second square named.
    pub to: Square,
    /// The piece letter at the end.
    pub promotion: Option<PieceKind>,
}

impl Move {
    /// Its UCI form. Castling is the king taking its rook if `chess960`, else the king's own move.
    #[inline]
    pub fn to_uci(self, chess960: bool) -> UciMove {
        let to = self.castling().filter(|_| !chess960).map_or(self.to(), Castling::king_to);
        UciMove { from: self.from(), to, promotion: self.promotion() }
    }
}

impl Position {
    /// A move's UCI form, with castling as this position writes it.
    #[inline]
    pub fn uci(&self, mv: Move) -> UciMove {
        mv.to_uci(self.chess960)
    }

    /// The legal move that `uci` names. Castling is understood as the king taking its rook and,
    /// from the standard squares, as the king's two steps.
    pub fn find_uci(&self, uci: UciMove) -> Option<Move> {
        let UciMove { from, to, promotion } = uci;
        let mv = match (self.board.kind_at(from)?, promotion) {
            (_, Some(kind)) => Move::promote(from, to, kind),
            (Pawn, None) if self.en_passant == Some(to) => Move::en_passant(from, to),
            (King, None) => self.king_move(from, to),
            (kind, None) => Move::new(kind, from, to),
        };
        self.is_legal(mv).then_some(mv)
    }

    fn king_move(&self, from: Square, to: Square) -> Move {
        let is_meant = |&rook: &Square| {
            let castling = Castling::new(from, rook);
            rook == to || castling.is_standard() && castling.king_to() == to
        };
        match (self.castling_rooks & self.side_to_move.back_rank()).into_iter().find(is_meant) {
            Some(rook) => Move::castle(from, rook),
            None => Move::new(King, from, to),
        }
    }
}

impl fmt::Display for UciMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (from, to) = (self.from, self.to);
        let promotion = self.promotion.map_or(' ', |kind| kind.letter().to_ascii_lowercase());
        let squares =
            [from.file().letter(), from.rank().digit(), to.file().letter(), to.rank().digit()];
        let mut text = [promotion as u8; 5];
        text[..4].copy_from_slice(&squares.map(|letter| letter as u8));
        f.pad(str::from_utf8(text.trim_ascii_end()).map_err(|_| fmt::Error)?)
    }
}

impl FromStr for UciMove {
    type Err = ParseUciMoveError;

    fn from_str(text: &str) -> Result<Self, ParseUciMoveError> {
        let square = |at: usize| text.get(at..at + 2)?.parse().ok();
        let (from, to) = square(0).zip(square(2)).ok_or(ParseUciMoveError)?;
        let promotion = match text.as_bytes()[4..] {
            [] => None,
            [letter] => PieceKind::from_letter(letter.into())
                .filter(|kind| PieceKind::PROMOTIONS.contains(kind))
                .map(Some)
                .ok_or(ParseUciMoveError)?,
            _ => return Err(ParseUciMoveError),
        };
        Ok(Self { from, to, promotion })
    }
}

/// The text is not a move in UCI form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseUciMoveError;

impl fmt::Display for ParseUciMoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a UCI move is two squares and, for a promotion, one of q, r, b and n: e7e8q")
    }
}

impl std::error::Error for ParseUciMoveError {}
