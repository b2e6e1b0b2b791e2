use std::fmt;

use crate::{Rank, SetupError, Square};

/// Why a text is not the FEN of a position. The message names the field and the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FenError {
    /// There is no text.
    Empty,
    /// The board has so many ranks, not eight.
    RankCount(usize),
    /// This rank has so many squares, not eight.
    RankLength(Rank, usize),
    /// This rank holds a character that is neither a piece nor a number of squares.
    BoardCharacter(Rank, char),
    /// The side to move is missing, or is not `w` or `b`.
    SideToMove,
    /// The castling field holds this character.
    CastlingCharacter(char),
    /// The en passant field is neither `-` nor a square.
    EnPassant,
    /// The halfmove clock is not a number.
    HalfmoveClock,
    /// The move number is not a number.
    FullmoveNumber,
    /// There is text after the sixth field.
    TooManyFields,
    /// A right contradicts the board.
    Contradiction(Contradiction),
    /// The fields are well formed, but the rules do not apply to what they describe.
    Setup(SetupError),
}

/// A castling right or an en passant square that the board rules out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contradiction {
    /// No king and rook stand where this castling letter needs them.
    CastlingWithoutPieces(char),
    /// This letter fits the board only in Chess960, which was not asked for.
    CastlingNeedsChess960(char),
    /// This letter names a second rook on one wing.
    CastlingTwiceOnWing(char),
    /// No pawn can just have stepped over this square.
    EnPassant(Square),
}

impl fmt::Display for FenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => f.write_str("board field: the FEN is empty"),
            Self::RankCount(count) => {
                write!(f, "board field: it needs 8 ranks separated by '/', and has {count}")
            }
            Self::RankLength(rank, length) => {
                write!(f, "board field: rank {rank} needs 8 squares, and has {length}")
            }
            Self::BoardCharacter(rank, character) => write!(
                f,
                "board field: {character:?} on rank {rank} is neither a piece (PNBRQK, pnbrqk) \
                 nor a digit from 1 to 8"
            ),
            Self::SideToMove => f.write_str("side to move field: 'w' or 'b' must follow the board"),
            Self::CastlingCharacter(character) => write!(
                f,
                "castling field: {character:?} is not a right; use '-', KQkq or rooks' file letters"
            ),
            Self::EnPassant => {
                f.write_str("en passant field: it must be '-' or a square, as in e3")
            }
            Self::HalfmoveClock => {
                write!(f, "halfmove clock field: it must be a whole number up to {}", u32::MAX)
            }
            Self::FullmoveNumber => {
                write!(f, "move number field: it must be a whole number up to {}", u32::MAX)
            }
            Self::TooManyFields => f.write_str("text follows the move number, the last field"),
            Self::Contradiction(contradiction) => contradiction.fmt(f),
            Self::Setup(error @ SetupError::WaitingSideInCheck(_)) => {
                write!(f, "side to move field: {error}")
            }
            Self::Setup(error) => write!(f, "board field: {error}"),
        }
    }
}

impl fmt::Display for Contradiction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CastlingWithoutPieces(letter) => {
                write!(f, "castling field: {letter:?} has no king and rook in place to castle")
            }
            Self::CastlingNeedsChess960(letter) => write!(
                f,
                "castling field: {letter:?} has its king or rook off the usual square, \
                 as only Chess960 allows"
            ),
            Self::CastlingTwiceOnWing(letter) => {
                write!(f, "castling field: {letter:?} names a second rook on one side of the king")
            }
            Self::EnPassant(square) => {
                write!(f, "en passant field: {}", SetupError::EnPassant(square))
            }
        }
    }
}

impl From<SetupError> for FenError {
    fn from(error: SetupError) -> Self {
        Self::Setup(error)
    }
}

impl std::error::Error for FenError {}

impl std::error::Error for Contradiction {}
