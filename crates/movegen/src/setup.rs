use std::fmt;

use crate::PieceKind::{King, Pawn, Rook};
use crate::{Bitboard, Board, Castling, Color, Position, Rank, Square};

/// The parts of a position, not yet checked.
///
/// ```
/// use plyforge_movegen::{Position, SetupError, Square};
///
/// let mut setup = Position::START.to_setup();
/// setup.board.remove(Square::A1);
/// assert_eq!(setup.to_position(), Err(SetupError::CastlingRight(Square::A1)));
///
/// setup.castling_rooks ^= Square::A1;
/// assert!(setup.to_position().is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// Where the pieces stand.
    pub board: Board,
    /// Who moves next.
    pub side_to_move: Color,
    /// The rooks that may still castle.
    pub castling_rooks: Bitboard,
    /// The square that a pawn has just stepped over, whether or not it can be taken there.
    pub en_passant: Option<Square>,
    /// Plies since the last capture or pawn move.
    pub halfmove_clock: u32,
    /// The number of the move to be played. Zero is taken as one.
    pub fullmove_number: u32,
    /// Whether castling is written in the Chess960 way. A castling right of a king or a rook off
    /// its usual square implies it.
    pub chess960: bool,
}

impl Setup {
    /// A set-up at move one, with no castling and no en passant.
    pub const fn new(board: Board, side_to_move: Color) -> Self {
        Self {
            board,
            side_to_move,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
            chess960: false,
        }
    }

    /// Checks that the rules can be applied. A position that no game reaches is accepted; see
    /// [`Position::unreachable`].
    pub fn to_position(&self) -> Result<Position, SetupError> {
        let board = &self.board;
        let king = |color| {
            let kings = board.pieces(color, King);
            kings.single().ok_or(SetupError::KingCount(color, kings.len()))
        };
        let kings = [king(Color::White)?, king(Color::Black)?];
        if let Some(pawn) = (board.by_kind(Pawn) & Bitboard::BACK_RANKS).first() {
            return Err(SetupError::PawnOnBackRank(pawn));
        }
        let waiting = !self.side_to_move;
        if board.attackers(kings[waiting.index()], !waiting, board.occupied()).any() {
            return Err(SetupError::WaitingSideInCheck(waiting));
        }
        let mut chess960 = self.chess960;
        for rook in self.castling_rooks {
            chess960 |= !self.castling(rook).ok_or(SetupError::CastlingRight(rook))?.is_standard();
        }
        match self.en_passant {
            Some(square) if !self.allows_en_passant(square) => Err(SetupError::EnPassant(square)),
            _ => Ok(Position::from_checked(&Self { chess960, ..*self })),
        }
    }

    /// How `rook` would castle, if it and its king are placed to and no other rook has that wing.
    pub(crate) fn castling(&self, rook: Square) -> Option<Castling> {
        let piece = self.board.piece_at(rook).filter(|piece| piece.kind == Rook)?;
        let home = Bitboard::rank(piece.color.back_rank());
        let king = (self.board.pieces(piece.color, King) & home).first()?;
        let castling = Castling::new(king, rook);
        let is_rival =
            |other| other != rook && Castling::new(king, other).wing() == castling.wing();
        let has_rival = (self.castling_rooks & home).into_iter().any(is_rival);
        (home.contains(rook) && !has_rival).then_some(castling)
    }

    /// Whether the waiting side has a pawn that can just have stepped over `square`.
    pub(crate) fn allows_en_passant(&self, square: Square) -> bool {
        let us = self.side_to_move;
        let skipped = Bitboard::from(square) & Rank::Sixth.relative_to(us);
        let vacated = skipped | skipped.step(us.forward());
        let pawn = skipped.step((!us).forward()) & self.board.pieces(!us, Pawn);
        pawn.any() && (vacated & self.board.occupied()).is_empty()
    }
}

/// Why a [`Setup`] is not a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetupError {
    /// This side has so many kings, not one.
    KingCount(Color, usize),
    /// A pawn stands on this square of the first or eighth rank.
    PawnOnBackRank(Square),
    /// This side is in check, but it is the other's move.
    WaitingSideInCheck(Color),
    /// No rook on this square can have the right to castle.
    CastlingRight(Square),
    /// No pawn can just have stepped over this square.
    EnPassant(Square),
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::KingCount(color, 0) => write!(f, "{color} has no king; each side needs one"),
            Self::KingCount(color, count) => {
                write!(f, "{color} has {count} kings; each side needs exactly one")
            }
            Self::PawnOnBackRank(square) => {
                write!(f, "a pawn stands on {square}; none can be on the first or eighth rank")
            }
            Self::WaitingSideInCheck(color) => {
                write!(f, "{color} is in check, but it is {}'s move", !color)
            }
            Self::CastlingRight(square) => write!(
                f,
                "{square} cannot castle: that takes a rook on its king's back rank, one a wing"
            ),
            Self::EnPassant(square) => write!(f, "no pawn can just have stepped over {square}"),
        }
    }
}

impl std::error::Error for SetupError {}
