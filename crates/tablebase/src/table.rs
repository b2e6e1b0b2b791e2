//! One file of a tablebase.
//!
//! It has a part for each side to move that it stores and, with pawns, for each file of the leading
//! pawn. All the parts' numberings come first, then how their values are coded, and then the values.

use plyforge_movegen::{Color, Piece, PieceKind, Position};

use crate::bytes::{Cursor, u16_at};
use crate::checksum::checksum;
use crate::index::{Numbering, pawn_file};
use crate::material::Material;
use crate::pairs::Values;
use crate::{MAX_PIECES, Wdl};

/// What a file stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Metric {
    Wdl,
    Dtz,
}

/// The layout of a file. Where a method gives `None`, the file is damaged.
#[derive(Debug)]
pub(crate) struct Table {
    /// With the colours that the file has.
    material: Material,
    sides: usize,
    /// By the leading pawn's file, and then the side to move.
    parts: Vec<Part>,
}

#[derive(Debug)]
struct Part {
    numbering: Numbering,
    flags: u8,
    values: Values,
    /// For DTZ: what the values stand for in a win, a loss, a cursed win and a blessed loss.
    distances: Option<[Vec<usize>; 4]>,
}

/// A DTZ as it is stored: less the plies that its result implies, and without a sign.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredDtz {
    pub(crate) plies: i32,
    /// Whether it was stored in whole moves, so that it may be a ply short.
    pub(crate) is_rounded: bool,
}

const BLACK_TO_MOVE: u8 = 1;
const HAS_DISTANCES: u8 = 2;
const WINS_IN_PLIES: u8 = 4;
const LOSSES_IN_PLIES: u8 = 8;
const WIDE_DISTANCES: u8 = 16;

impl Metric {
    pub(crate) const fn extension(self) -> &'static str {
        match self {
            Self::Wdl => "rtbw",
            Self::Dtz => "rtbz",
        }
    }

    pub(crate) const fn magic(self) -> [u8; 4] {
        match self {
            Self::Wdl => [0x71, 0xe8, 0x23, 0x5d],
            Self::Dtz => [0xd7, 0x66, 0x0c, 0xa5],
        }
    }
}

/// Whether a file ends with the checksum of the rest.
pub(crate) fn is_intact(file: &[u8]) -> bool {
    file.split_last_chunk().is_some_and(|(contents, sum)| checksum(contents) == *sum)
}

impl Table {
    /// Reads the layout of the file that should hold `named`.
    pub(crate) fn read(file: &[u8], named: Material, metric: Metric) -> Option<Self> {
        let mut cursor = Cursor::new(file);
        cursor.array().filter(|&magic| magic == metric.magic())?;
        cursor.skip(1)?;
        let sides = if metric == Metric::Wdl && !named.is_symmetric() { 2 } else { 1 };
        let numberings = read_numberings(&mut cursor, named, sides)?;
        let material: Material = numberings[0].pieces.iter().copied().collect();

        let mut parts = Vec::new();
        for numbering in numberings {
            let is_right = material == numbering.pieces.iter().copied().collect();
            let (flags, values) = Values::read(&mut cursor, numbering.size).filter(|_| is_right)?;
            parts.push(Part { numbering, flags, values, distances: None });
        }
        for part in &mut parts {
            if metric == Metric::Dtz && part.flags & HAS_DISTANCES != 0 {
                let mut read = || read_distances(&mut cursor, part.flags & WIDE_DISTANCES != 0);
                part.distances = Some([read()?, read()?, read()?, read()?]);
            }
        }
        cursor.align(2);
        for (section, alignment) in [1, 1, 64].into_iter().enumerate() {
            for part in &mut parts {
                if let Values::Compressed(values) = &mut part.values {
                    cursor.align(alignment);
                    let section = &mut values.sections[section];
                    section.start = cursor.skip(section.bytes)?;
                }
            }
        }
        (material.normalised() == named).then_some(Self { material, sides, parts })
    }

    /// The stored result. Where a capture does as well, it may be any that is no better.
    pub(crate) fn wdl(&self, file: &[u8], position: &Position) -> Option<Wdl> {
        let (part, swaps, _) = self.part(position);
        Wdl::ALL.get(part.value(file, position, swaps)?).copied()
    }

    /// The distance of a position whose result is `wdl`, if its side to move is the one stored.
    pub(crate) fn dtz(
        &self,
        file: &[u8],
        position: &Position,
        wdl: Wdl,
    ) -> Option<Option<StoredDtz>> {
        let (part, swaps, is_black) = self.part(position);
        let serves_both = self.material.is_symmetric() && self.parts.len() == 1;
        if (part.flags & BLACK_TO_MOVE != 0) != is_black && !serves_both {
            return Some(None);
        }
        let (list, in_plies) = match wdl {
            Wdl::Win => (0, WINS_IN_PLIES),
            Wdl::Loss => (1, LOSSES_IN_PLIES),
            Wdl::CursedWin => (2, 0),
            Wdl::BlessedLoss | Wdl::Draw => (3, 0),
        };
        let value = part.value(file, position, swaps)?;
        let distance =
            part.distances.as_ref().map_or(Some(&value), |lists| lists[list].get(value))?;
        let is_rounded = part.flags & in_plies == 0;
        Some(Some(StoredDtz { plies: (*distance as i32) << i32::from(is_rounded), is_rounded }))
    }

    /// The position's part, whether the file has its colours swapped, and whether Black then moves.
    fn part(&self, position: &Position) -> (&Part, bool, bool) {
        let is_black = position.side_to_move() == Color::Black;
        let is_other = Material::of(position.board()) != self.material;
        let swaps = is_other || self.material.is_symmetric() && is_black;
        let first = self.parts[0].numbering.pieces[0];
        let file = match first.kind {
            PieceKind::Pawn => pawn_file(squares_of(position, first, swaps)),
            _ => 0,
        };
        let side = usize::from(is_black != swaps) % self.sides;
        (&self.parts[file * self.sides + side], swaps, is_black != swaps)
    }
}

impl Part {
    fn value(&self, file: &[u8], position: &Position, swaps: bool) -> Option<usize> {
        let (pieces, mut squares) = (&self.numbering.pieces, [0; MAX_PIECES]);
        let kinds = pieces.chunk_by(|one, other| one == other);
        let found = kinds.flat_map(|run| squares_of(position, run[0], swaps));
        squares.iter_mut().zip(found).for_each(|(place, square)| *place = square);
        self.values.get(file, self.numbering.number(&mut squares[..pieces.len()])?)
    }
}

fn squares_of(position: &Position, piece: Piece, swaps: bool) -> impl Iterator<Item = usize> {
    let (color, flip) = if swaps { (!piece.color, 56) } else { (piece.color, 0) };
    position.board().pieces(color, piece.kind).into_iter().map(move |square| square.index() ^ flip)
}

/// Each byte describes both sides to move, in a half each.
fn read_numberings(
    cursor: &mut Cursor<'_>,
    material: Material,
    sides: usize,
) -> Option<Vec<Numbering>> {
    let sides_with_pawns = material.counts(PieceKind::Pawn).iter().filter(|&&it| it > 0).count();
    let mut numberings = Vec::new();
    for file in 0..if sides_with_pawns > 0 { 4 } else { 1 } {
        let (places, codes) = (cursor.take(sides_with_pawns.max(1))?, cursor.take(material.len())?);
        for side in 0..sides {
            let half = |byte: u8| usize::from(byte >> (4 * side) & 15);
            let piece = |code: usize| {
                Some(PieceKind::ALL.get((code % 8).checked_sub(1)?)?.of(Color::ALL[code / 8]))
            };
            let pieces: Vec<_> =
                codes.iter().map(|&code| piece(half(code))).collect::<Option<_>>()?;
            // Like pieces stand together, or else two would be given one square.
            let runs = pieces.chunk_by(|one, other| one == other);
            let found: Material = pieces.iter().copied().collect();
            let is_whole =
                |run: &[Piece]| found.counts(run[0].kind)[run[0].color.index()] == run.len();
            if found.normalised() != material || !{ runs }.all(is_whole) {
                return None;
            }
            let places = [half(places[0]), half(places[places.len() - 1])];
            numberings.push(Numbering::new(pieces, places, file)?);
        }
    }
    cursor.align(2);
    Some(numberings)
}

fn read_distances(cursor: &mut Cursor<'_>, is_wide: bool) -> Option<Vec<usize>> {
    if !is_wide {
        let [count] = cursor.array()?;
        return Some(cursor.take(count.into())?.iter().map(|&distance| distance.into()).collect());
    }
    cursor.align(2);
    let count = cursor.u16()?;
    cursor.take(2 * count)?.chunks(2).map(|bytes| u16_at(bytes, 0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tests' own tables of king and queen against king, as `tests/tables/README.md` describes.
    fn uniform(metric: Metric) -> Vec<u8> {
        let body: &[u8] = match metric {
            Metric::Wdl => &[0x31, 0, 0x66, 0x55, 0xee, 0, 0x80, 4, 0x80, 0],
            Metric::Dtz => &[0x31, 0, 0x06, 0x05, 0x0e, 0, 0x80, 5],
        };
        let mut file = [&metric.magic(), body].concat();
        file.resize(64, 0);
        [&file[..], &checksum(&file)].concat()
    }

    #[test]
    fn the_tables_of_the_tests_are_as_described() {
        assert_eq!(uniform(Metric::Wdl), include_bytes!("../tests/tables/KQvK.rtbw"));
        assert_eq!(uniform(Metric::Dtz), include_bytes!("../tests/tables/KQvK.rtbz"));
    }

    /// A file that is too large for its checksum to be worked out relies on this.
    #[test]
    fn no_damage_to_a_compressed_table_brings_a_panic() {
        let position: Position = "8/8/8/4k3/8/8/8/KQ6 w - - 0 1".parse().unwrap();
        let material = Material::of(position.board());
        // One bit codes a win, or two. Every entry of the index leads to the one block.
        let mut sound = uniform(Metric::Wdl)[..10].to_vec();
        sound.extend([0, 12, 15, 0, 1, 0, 0, 0, 1, 1, 0, 0, 2, 0, 4, 0xf0, 0xff, 0, 0, 0, 0x80, 0]);
        sound.extend([0, 0, 0, 0, 0, 0x40, 0xff, 0xff]);
        sound.resize(64, 0);
        sound.resize(64 + 4096 + 16, 0b1101);
        let probe = |file: &[u8]| Table::read(file, material, Metric::Wdl)?.wdl(file, &position);
        assert_eq!(probe(&sound), Some(Wdl::Win));
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut file = sound.clone();
            (0..rng.u8(1..4)).for_each(|_| file[rng.usize(4..40)] = rng.u8(..) >> rng.u8(..8));
            probe(&file);
        }
    }
}
