//! The letters by which languages name the pieces.

use std::fmt;
use std::str::FromStr;

use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};

macro_rules! languages {
    ($($name:ident $code:literal [$($letter:literal)*])*) => {
        /// Whose piece letters a move is written with.
        ///
        /// It has to be a setting: `Rd1` is a rook's move in English and a king's in French.
        /// Maltese has no standard letters, so those are this crate's convention.
        ///
        /// ```
        /// use plyforge_movegen::PieceKind;
        /// use plyforge_notation::Language;
        ///
        /// let irish: Language = "ga".parse()?;
        /// assert_eq!((irish, irish.letter(PieceKind::Queen)), (Language::Irish, "B"));
        /// # Ok::<(), plyforge_notation::ParseLanguageError>(())
        /// ```
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Language {
            #[default]
            $(#[doc = concat!("King, queen, rook, bishop and knight are", $(" ", $letter,)* ".")] $name,)*
        }

        impl Language {
            /// Every language.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            const TABLE: &[Row] =
                &[$(Row { name: stringify!($name), code: $code, letters: [$($letter),*] }),*];
        }
    };
}

languages! {
    English "en" ["K" "Q" "R" "B" "N"]
    German "de" ["K" "D" "T" "L" "S"]
    French "fr" ["R" "D" "T" "F" "C"]
    Spanish "es" ["R" "D" "T" "A" "C"]
    Italian "it" ["R" "D" "T" "A" "C"]
    Russian "ru" ["Кр" "Ф" "Л" "С" "К"]
    Bulgarian "bg" ["Ц" "Д" "Т" "О" "К"]
    Catalan "ca" ["R" "D" "T" "A" "C"]
    Croatian "hr" ["K" "D" "T" "L" "S"]
    Czech "cs" ["K" "D" "V" "S" "J"]
    Danish "da" ["K" "D" "T" "L" "S"]
    Dutch "nl" ["K" "D" "T" "L" "P"]
    Estonian "et" ["K" "L" "V" "O" "R"]
    Finnish "fi" ["K" "D" "T" "L" "R"]
    Greek "el" ["Ρ" "Β" "Π" "Α" "Ι"]
    Hungarian "hu" ["K" "V" "B" "F" "H"]
    Icelandic "is" ["K" "D" "H" "B" "R"]
    Irish "ga" ["R" "B" "C" "E" "D"]
    Latvian "lv" ["K" "D" "T" "L" "Z"]
    Maltese "mt" ["S" "R" "T" "I" "Ż"]
    Norwegian "no" ["K" "D" "T" "L" "S"]
    Polish "pl" ["K" "H" "W" "G" "S"]
    Portuguese "pt" ["R" "D" "T" "B" "C"]
    Romanian "ro" ["R" "D" "T" "N" "C"]
    Swedish "sv" ["K" "D" "T" "L" "S"]
    Turkish "tr" ["Ş" "V" "K" "F" "A"]
    Figurine "fan" ["♔" "♕" "♖" "♗" "♘"]
}

/// No language has this name or code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the languages are {}", Language::ALL.iter().map(describe).collect::<Vec<_>>().join(", "))]
#[non_exhaustive]
pub struct ParseLanguageError;

struct Row {
    name: &'static str,
    code: &'static str,
    letters: [&'static str; 5],
}

const LETTERED: [PieceKind; 5] = [King, Queen, Rook, Bishop, Knight];

impl Language {
    /// Its name in English.
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    /// Its ISO 639-1 code, or `fan` for figurine notation.
    pub const fn code(self) -> &'static str {
        self.row().code
    }

    /// What a move of this piece starts with: nothing, for a pawn.
    pub const fn letter(self, kind: PieceKind) -> &'static str {
        match kind {
            Pawn => "",
            _ => self.row().letters[King.index() - kind.index()],
        }
    }

    /// The piece whose letter or figurine starts `text`, and the rest of the text.
    pub(crate) fn strip_piece(self, text: &str) -> Option<(PieceKind, &str)> {
        // Russian's king starts with its knight's letter, so the longer spellings come first.
        let letters = LETTERED.into_iter().map(|kind| (self.letter(kind), kind));
        let (long, short) = self.other_spellings();
        let mut spellings = long.iter().copied().chain(letters).chain(short.iter().copied());
        let lettered =
            spellings.find_map(|(letter, kind)| Some((kind, text.strip_prefix(letter)?)));
        lettered.or_else(|| {
            let mut rest = text.chars();
            let kind = match rest.next()? {
                'P' | '♙' | '♟' => Pawn,
                figurine @ '♔'..='♞' => LETTERED[(figurine as usize - '♔' as usize) % 6],
                _ => return None,
            };
            Some((kind, rest.as_str()))
        })
    }

    pub(crate) const fn letters(self) -> [&'static str; 5] {
        self.row().letters
    }

    /// Letters that arrive decomposed, without their accents, or as Latin look-alikes: those of
    /// several characters, and those of one.
    const fn other_spellings(self) -> (Spellings, Spellings) {
        match self {
            Self::Turkish => (&[("S\u{327}", King)], &[("Ș", King), ("S", King)]),
            Self::Maltese => (&[("Z\u{307}", Knight)], &[("Z", Knight)]),
            Self::Russian => (
                &[("Kp", King), ("Kр", King), ("Кp", King), ("КР", King)],
                &[("K", Knight), ("C", Bishop)],
            ),
            Self::Bulgarian => (&[], &[("T", Rook), ("O", Bishop), ("K", Knight)]),
            Self::Greek => (&[], &[("P", King), ("B", Queen), ("A", Bishop), ("I", Knight)]),
            Self::Figurine => {
                (&[], &[("K", King), ("Q", Queen), ("R", Rook), ("B", Bishop), ("N", Knight)])
            }
            _ => (&[], &[]),
        }
    }

    const fn row(self) -> &'static Row {
        &Self::TABLE[self as usize]
    }
}

type Spellings = &'static [(&'static str, PieceKind)];

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Language {
    type Err = ParseLanguageError;

    /// Takes a name, a code or a locale such as `de_AT`, in either case.
    fn from_str(text: &str) -> Result<Self, ParseLanguageError> {
        let text = text.trim().split(['-', '_']).next().unwrap_or_default();
        let is_meant = |language: &Self| {
            [language.name(), language.code()].iter().any(|name| name.eq_ignore_ascii_case(text))
        };
        Self::ALL.iter().copied().find(is_meant).ok_or(ParseLanguageError)
    }
}

fn describe(language: &Language) -> String {
    format!("{} ({})", language.name().to_lowercase(), language.code())
}
