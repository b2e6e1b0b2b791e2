use std::fmt;
use std::num::NonZeroU16;

use crate::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::{Castling, PieceKind, Square};

/// A move in 16 bits, which knows the kind of piece that makes it. `Option<Move>` is as small.
///
/// Castling is stored as the king taking its own rook, which is unambiguous in Chess960 too.
/// [`Position::uci`] gives a move's text.
///
/// ```
/// use plyforge_movegen::{Move, PieceKind, Position, Square};
///
/// let mv = Move::new(PieceKind::Knight, Square::G1, Square::F3);
/// assert!(Position::START.is_legal(mv));
/// assert_eq!(Move::from_bits(mv.to_bits()), Some(mv));
/// ```
///
/// [`Position::uci`]: crate::Position::uci
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Move(NonZeroU16);

/// A move's top four bits: what sort of move it is. Never zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tag(u16);

impl Tag {
    pub(crate) const EN_PASSANT: Self = Self(5);
    pub(crate) const CASTLING: Self = Self(6);
    const ORDINARY: u16 = 8;
    /// Stands for promotion to a pawn or a king, which is never legal.
    const BAD_PROMOTION: Self = Self(7);

    #[inline]
    pub(crate) const fn ordinary(kind: PieceKind) -> Self {
        Self(Self::ORDINARY | kind as u16)
    }

    #[inline]
    pub(crate) const fn promotion(kind: PieceKind) -> Self {
        match kind {
            Knight | Bishop | Rook | Queen => Self(kind as u16),
            Pawn | King => Self::BAD_PROMOTION,
        }
    }

    #[inline]
    pub(crate) const fn bits(self) -> u16 {
        self.0 << 12
    }
}

impl Move {
    /// A move or a capture that is not castling, en passant or a promotion.
    #[inline]
    pub const fn new(kind: PieceKind, from: Square, to: Square) -> Self {
        Self::tagged(Tag::ordinary(kind), from, to)
    }

    /// A pawn's move to the last rank, where it becomes `kind`.
    #[inline]
    pub const fn promote(from: Square, to: Square, kind: PieceKind) -> Self {
        Self::tagged(Tag::promotion(kind), from, to)
    }

    /// A capture en passant.
    #[inline]
    pub const fn en_passant(from: Square, to: Square) -> Self {
        Self::tagged(Tag::EN_PASSANT, from, to)
    }

    /// Castling by the king and the rook on these squares.
    #[inline]
    pub const fn castle(king: Square, rook: Square) -> Self {
        Self::tagged(Tag::CASTLING, king, rook)
    }

    /// The square that the piece leaves.
    #[inline]
    pub const fn from(self) -> Square {
        Square::from_low_bits(self.to_bits() as usize)
    }

    /// The square that it goes to; for castling, the rook's square.
    #[inline]
    pub const fn to(self) -> Square {
        Square::from_low_bits(self.to_bits() as usize >> 6)
    }

    /// The kind of piece that moves: a pawn for a promotion, the king for castling.
    #[inline]
    pub const fn kind(self) -> PieceKind {
        const BY_TAG: [[PieceKind; 8]; 2] = [
            [Pawn, Pawn, Pawn, Pawn, Pawn, Pawn, King, Pawn],
            [Pawn, Knight, Bishop, Rook, Queen, King, King, King],
        ];
        BY_TAG.as_flattened()[self.tag().0 as usize]
    }

    /// What the pawn becomes, if this is a promotion.
    #[inline]
    pub const fn promotion(self) -> Option<PieceKind> {
        match self.tag().0 {
            index @ 1..=4 => Some(PieceKind::ALL[index as usize]),
            _ => None,
        }
    }

    /// Whether it is a capture en passant.
    #[inline]
    pub const fn is_en_passant(self) -> bool {
        self.tag().0 == Tag::EN_PASSANT.0
    }

    /// Its squares, if it is castling.
    #[inline]
    pub const fn castling(self) -> Option<Castling> {
        if self.tag().0 != Tag::CASTLING.0 {
            return None;
        }
        Some(Castling::new(self.from(), self.to()))
    }

    /// Its 16 bits, for a table. They are never all zero.
    #[inline]
    pub const fn to_bits(self) -> u16 {
        self.0.get()
    }

    /// The move with these bits, if there is one. It need not be legal anywhere.
    #[inline]
    pub const fn from_bits(bits: u16) -> Option<Self> {
        match (bits >> 12, NonZeroU16::new(bits)) {
            (1..=13, Some(bits)) => Some(Self(bits)),
            _ => None,
        }
    }

    /// Whether it is none of castling, en passant and promotion.
    #[inline]
    pub(crate) const fn is_ordinary(self) -> bool {
        self.tag().0 & Tag::ORDINARY != 0
    }

    #[inline]
    pub(crate) const fn from_tagged_bits(bits: u16) -> Self {
        Self(NonZeroU16::new(bits).expect("a tag is never zero"))
    }

    #[inline]
    const fn tagged(tag: Tag, from: Square, to: Square) -> Self {
        Self::from_tagged_bits(tag.bits() | (to as u16) << 6 | from as u16)
    }

    #[inline]
    const fn tag(self) -> Tag {
        Tag(self.to_bits() >> 12)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind().letter(), self.to_uci(true))
    }
}
