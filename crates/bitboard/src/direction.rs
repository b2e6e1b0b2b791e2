/// A king's step, with north towards Black's side and east towards the h-file.
///
/// ```
/// use plyforge_bitboard::{Bitboard, Direction, Square};
///
/// assert_eq!(Bitboard::from(Square::E4).step(Direction::NorthEast), Square::F5.into());
/// assert!(Bitboard::from(Square::H4).step(Direction::East).is_empty());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "compass points explain themselves")]
pub enum Direction {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

impl Direction {
    /// All eight, clockwise from north.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    /// The change of file and of rank.
    #[inline]
    pub const fn files_and_ranks(self) -> (i8, i8) {
        match self {
            Self::North => (0, 1),
            Self::NorthEast => (1, 1),
            Self::East => (1, 0),
            Self::SouthEast => (1, -1),
            Self::South => (0, -1),
            Self::SouthWest => (-1, -1),
            Self::West => (-1, 0),
            Self::NorthWest => (-1, 1),
        }
    }

    /// The change of a square's index.
    #[inline]
    pub const fn offset(self) -> i8 {
        let (files, ranks) = self.files_and_ranks();
        ranks * 8 + files
    }

    /// The step that undoes this one.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 4) % 8]
    }
}
