use crate::{Bitboard, File, Square, attacks};

/// The side of the board towards which a king castles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wing {
    /// Towards the h-file: `O-O`.
    Kingside,
    /// Towards the a-file: `O-O-O`.
    Queenside,
}

impl Wing {
    /// Kingside, then queenside.
    pub const ALL: [Self; 2] = [Self::Kingside, Self::Queenside];

    /// Where this wing's rook starts in standard chess.
    pub(crate) const fn usual_rook_file(self) -> File {
        match self {
            Self::Kingside => File::H,
            Self::Queenside => File::A,
        }
    }
}

/// The squares that one castling move involves, wherever on the back rank king and rook start.
///
/// ```
/// use plyforge_movegen::{Castling, Square, Wing};
///
/// let castling = Castling::new(Square::B1, Square::A1);
/// assert_eq!(castling.wing(), Wing::Queenside);
/// assert_eq!((castling.king_to(), castling.rook_to()), (Square::C1, Square::D1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Castling {
    king: Square,
    rook: Square,
}

impl Castling {
    /// Castling by the king and the rook on these squares.
    #[inline]
    pub const fn new(king: Square, rook: Square) -> Self {
        Self { king, rook }
    }

    /// The side of the king on which the rook stands.
    #[inline]
    pub fn wing(self) -> Wing {
        if self.rook > self.king { Wing::Kingside } else { Wing::Queenside }
    }

    /// Where the king lands.
    #[inline]
    pub fn king_to(self) -> Square {
        self.by_wing(File::G, File::C)
    }

    /// Where the rook lands.
    #[inline]
    pub fn rook_to(self) -> Square {
        self.by_wing(File::F, File::D)
    }

    /// The squares that must not be attacked: the king's own, and all that it enters.
    #[inline]
    pub fn king_path(self) -> Bitboard {
        attacks::between(self.king, self.king_to()) | self.king | self.king_to()
    }

    /// The squares that must be empty.
    #[inline]
    pub fn must_be_empty(self) -> Bitboard {
        let rook_path = attacks::between(self.rook, self.rook_to()) | self.rook_to();
        (self.king_path() | rook_path) & !(Bitboard::from(self.king) | self.rook)
    }

    /// Whether king and rook start where they do in standard chess.
    pub(crate) fn is_standard(self) -> bool {
        self.king.file() == File::E && self.rook.file() == self.wing().usual_rook_file()
    }

    #[inline]
    fn by_wing(self, kingside: File, queenside: File) -> Square {
        let file = if self.wing() == Wing::Kingside { kingside } else { queenside };
        Square::new(file, self.king.rank())
    }
}
