use std::fmt;

use crate::Color;

/// What a piece is, whoever owns it.
///
/// ```
/// use plyforge_bitboard::PieceKind;
///
/// assert_eq!(PieceKind::from_letter('n'), Some(PieceKind::Knight));
/// assert_eq!(PieceKind::Knight.letter(), 'N');
/// assert_eq!(PieceKind::Knight.to_string(), "knight");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the pieces explain themselves")]
pub enum PieceKind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl PieceKind {
    /// From pawn to king.
    pub const ALL: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    /// What a pawn may become, strongest first.
    pub const PROMOTIONS: [Self; 4] = [Self::Queen, Self::Rook, Self::Bishop, Self::Knight];

    /// Its place in [`Self::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The English capital.
    #[inline]
    pub const fn letter(self) -> char {
        b"PNBRQK"[self.index()] as char
    }

    /// The kind with this English letter, in either case.
    #[inline]
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter() == letter.to_ascii_uppercase())
    }

    /// The piece of this kind that `color` owns.
    #[inline]
    pub const fn of(self, color: Color) -> Piece {
        Piece { color, kind: self }
    }
}

/// The English name, in lower case.
impl fmt::Display for PieceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pawn", "knight", "bishop", "rook", "queen", "king"][self.index()])
    }
}

/// A piece and its owner.
///
/// ```
/// use plyforge_bitboard::{Color, Piece, PieceKind};
///
/// assert_eq!(Piece::from_letter('q'), Some(PieceKind::Queen.of(Color::Black)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// Who owns it.
    pub color: Color,
    /// What it is.
    pub kind: PieceKind,
}

impl Piece {
    /// Its letter in a FEN: a capital for White.
    #[inline]
    pub const fn letter(self) -> char {
        match self.color {
            Color::White => self.kind.letter(),
            Color::Black => self.kind.letter().to_ascii_lowercase(),
        }
    }

    /// The piece with this letter in a FEN.
    #[inline]
    pub fn from_letter(letter: char) -> Option<Self> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Some(PieceKind::from_letter(letter)?.of(color))
    }
}
