use std::cmp::Reverse;
use std::fmt;

use plyforge_movegen::{Board, Color, Piece, PieceKind};

use crate::MAX_PIECES;

/// How many pieces of each kind each side has. As text, it is the name of its table: `KRPvKR`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Material([[u8; 6]; 2]);

impl Material {
    pub(crate) fn of(board: &Board) -> Self {
        let count = |color, kind| board.pieces(color, kind).len() as u8;
        Self(Color::ALL.map(|color| PieceKind::ALL.map(|kind| count(color, kind))))
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let (white, black) = name.split_once('v').filter(|_| name.len() <= MAX_PIECES + 1)?;
        let piece = |color| move |letter| Some(PieceKind::from_letter(letter)?.of(color));
        let pieces =
            white.chars().map(piece(Color::White)).chain(black.chars().map(piece(Color::Black)));
        let material: Self = pieces.collect::<Option<_>>()?;
        (material.counts(PieceKind::King) == [1, 1]).then_some(material)
    }

    /// White's, then Black's.
    pub(crate) fn counts(self, kind: PieceKind) -> [usize; 2] {
        self.0.map(|side| side[kind.index()].into())
    }

    pub(crate) fn len(self) -> usize {
        self.0.as_flattened().iter().map(|&count| usize::from(count)).sum()
    }

    /// How many pieces have no twin, kings included.
    pub(crate) fn lone_pieces(self) -> usize {
        self.0.as_flattened().iter().filter(|&&count| count == 1).count()
    }

    pub(crate) fn is_symmetric(self) -> bool {
        self.0[0] == self.0[1]
    }

    /// With the side first that a table's name has first: that of more pieces, or of better ones.
    pub(crate) fn normalised(mut self) -> Self {
        self.0.sort_by_key(|&side| {
            let [pawns, knights, bishops, rooks, queens, _] = side;
            Reverse([side.iter().sum(), queens, rooks, bishops, knights, pawns])
        });
        self
    }
}

impl FromIterator<Piece> for Material {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        let mut material = Self::default();
        pieces.into_iter().for_each(|it| material.0[it.color.index()][it.kind.index()] += 1);
        material
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [white, black] = self.0.map(|side| {
            let letters = side.into_iter().zip(["P", "N", "B", "R", "Q", "K"]).rev();
            letters.map(|(count, letter)| letter.repeat(count.into())).collect::<String>()
        });
        write!(f, "{white}v{black}")
    }
}
