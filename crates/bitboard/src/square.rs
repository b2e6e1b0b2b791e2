use std::fmt::{self, Write};
use std::str::FromStr;

use crate::Color;

/// Declares an enum numbered from zero. Being enums, these index tables with no bounds check.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident[$count:literal]: $($variant:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[expect(missing_docs, reason = "coordinates explain themselves")]
        #[repr(u8)]
        pub enum $name { $($variant),* }

        impl $name {
            /// All of them, in order.
            pub const ALL: [Self; $count] = [$(Self::$variant),*];

            /// Its place in [`Self::ALL`].
            #[inline]
            pub const fn index(self) -> usize {
                self as usize
            }

            /// The one at this place in [`Self::ALL`].
            #[inline]
            pub const fn from_index(index: usize) -> Option<Self> {
                // A match compiles to nothing, where indexing `ALL` would load from memory.
                match index {
                    $(_ if index == Self::$variant as usize => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The one whose place is the low bits of `index`.
            #[inline]
            pub const fn from_low_bits(index: usize) -> Self {
                Self::from_index(index % $count).expect("a remainder is in range")
            }
        }
    };
}

numbered! {
    /// A column of the board.
    File[8]: A B C D E F G H
}

numbered! {
    /// A row of the board, counted from White's side.
    Rank[8]: First Second Third Fourth Fifth Sixth Seventh Eighth
}

numbered! {
    /// One of the 64 squares, numbered along the ranks from a1.
    ///
    /// ```
    /// use plyforge_bitboard::{File, Rank, Square};
    ///
    /// assert_eq!("e4".parse(), Ok(Square::new(File::E, Rank::Fourth)));
    /// assert_eq!(Square::E4.offset(1, 2), Some(Square::F6));
    /// ```
    Square[64]:
    A1 B1 C1 D1 E1 F1 G1 H1
    A2 B2 C2 D2 E2 F2 G2 H2
    A3 B3 C3 D3 E3 F3 G3 H3
    A4 B4 C4 D4 E4 F4 G4 H4
    A5 B5 C5 D5 E5 F5 G5 H5
    A6 B6 C6 D6 E6 F6 G6 H6
    A7 B7 C7 D7 E7 F7 G7 H7
    A8 B8 C8 D8 E8 F8 G8 H8
}

impl File {
    /// `a` to `h`.
    #[inline]
    pub const fn letter(self) -> char {
        (b'a' + self as u8) as char
    }

    /// The file with this lower-case letter.
    #[inline]
    pub const fn from_letter(letter: char) -> Option<Self> {
        Self::from_index((letter as usize).wrapping_sub('a' as usize))
    }
}

impl Rank {
    /// `1` to `8`.
    #[inline]
    pub const fn digit(self) -> char {
        (b'1' + self as u8) as char
    }

    /// The rank with this digit.
    #[inline]
    pub const fn from_digit(digit: char) -> Option<Self> {
        Self::from_index((digit as usize).wrapping_sub('1' as usize))
    }

    /// This rank as counted from `color`'s side: Black's second rank is the seventh.
    #[inline]
    #[must_use]
    pub const fn relative_to(self, color: Color) -> Self {
        Self::from_low_bits(self.index() ^ (color.index() * 7))
    }
}

impl Square {
    /// The square where a file and a rank cross.
    #[inline]
    pub const fn new(file: File, rank: Rank) -> Self {
        Self::from_low_bits(rank.index() * 8 + file.index())
    }

    /// Its column.
    #[inline]
    pub const fn file(self) -> File {
        File::from_low_bits(self.index())
    }

    /// Its row.
    #[inline]
    pub const fn rank(self) -> Rank {
        Rank::from_low_bits(self.index() / 8)
    }

    /// The square so many files east and ranks north, if it is on the board.
    #[inline]
    pub const fn offset(self, files: i8, ranks: i8) -> Option<Self> {
        let file = File::from_index(self.file().index().wrapping_add_signed(files as isize));
        let rank = Rank::from_index(self.rank().index().wrapping_add_signed(ranks as isize));
        match (file, rank) {
            (Some(file), Some(rank)) => Some(Self::new(file, rank)),
            _ => None,
        }
    }

    /// Its image with the ranks reversed: e2 becomes e7.
    #[inline]
    #[must_use]
    pub const fn flip_ranks(self) -> Self {
        Self::from_low_bits(self.index() ^ 56)
    }

    /// Its image with the files reversed: e2 becomes d2.
    #[inline]
    #[must_use]
    pub const fn flip_files(self) -> Self {
        Self::from_low_bits(self.index() ^ 7)
    }

    /// This square as seen from `color`'s side: Black's e2 is e7.
    #[inline]
    #[must_use]
    pub const fn relative_to(self, color: Color) -> Self {
        Self::from_low_bits(self.index() ^ (color.index() * 56))
    }

    /// The number of king steps to `other`.
    #[inline]
    pub fn distance(self, other: Self) -> u8 {
        let files = (self.file() as u8).abs_diff(other.file() as u8);
        let ranks = (self.rank() as u8).abs_diff(other.rank() as u8);
        files.max(ranks)
    }
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.letter())
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.digit())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file(), self.rank())
    }
}

impl FromStr for Square {
    type Err = ParseSquareError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseSquareError> {
        let &[file, rank] = text.as_bytes() else { return Err(ParseSquareError) };
        let file = File::from_letter(file.into()).ok_or(ParseSquareError)?;
        let rank = Rank::from_digit(rank.into()).ok_or(ParseSquareError)?;
        Ok(Self::new(file, rank))
    }
}

/// The text is not a square's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseSquareError;

impl fmt::Display for ParseSquareError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a square is a letter from a to h and a digit from 1 to 8")
    }
}

impl std::error::Error for ParseSquareError {}
