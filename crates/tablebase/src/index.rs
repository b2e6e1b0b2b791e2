//! The number of a position within its table.
//!
//! The pieces are placed in groups. The leading group uses up the board's symmetries. Each later
//! group is of like pieces, and is numbered as a choice among the squares that are left.

use std::sync::LazyLock;

use plyforge_movegen::{Piece, PieceKind};

use crate::MAX_PIECES;
use crate::material::Material;

/// How one part of a table numbers its positions. Squares run from 0 for a1 to 63 for h8.
#[derive(Debug)]
pub(crate) struct Numbering {
    /// In the order in which they are placed.
    pub(crate) pieces: Vec<Piece>,
    /// How many numbers there are.
    pub(crate) size: u64,
    lead: Lead,
    groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Lead {
    /// The pawns of one side, of which the outermost is on the part's file.
    Pawns,
    /// Three pieces that have no twin.
    ThreePieces,
    Kings,
}

#[derive(Clone, Copy, Debug)]
struct Group {
    len: usize,
    /// The squares at the start of the board that its pieces cannot stand on.
    barred: usize,
    /// What its own number is multiplied by.
    weight: u64,
}

/// The squares under the diagonal from a1 to h8.
const BELOW_DIAGONAL: u64 = 0x0080_c0e0_f0f8_fcfe;
/// Where the first piece stands once the board is turned: under the diagonal, and then on it.
const TRIANGLE: [usize; 10] = [1, 2, 3, 10, 11, 19, 0, 9, 18, 27];
/// The placings of three pieces by which is the first that is off the diagonal, if any is.
const THREE_PIECES: [usize; 4] = [6 * 63 * 62, 4 * 28 * 62, 4 * 7 * 28, 4 * 7 * 6];

impl Numbering {
    /// `places` are those of the leading group and of the other side's pawns among the digits of
    /// the number, from the least significant. `file` is the leading pawn's.
    pub(crate) fn new(pieces: Vec<Piece>, places: [usize; 2], file: usize) -> Option<Self> {
        let material: Material = pieces.iter().copied().collect();
        let mut runs = pieces.chunk_by(|one, other| one == other);
        let (lead, len) = match material.counts(PieceKind::Pawn) {
            [0, 0] if material.lone_pieces() >= 3 => (Lead::ThreePieces, 3),
            [0, 0] => (Lead::Kings, 2),
            _ => (Lead::Pawns, runs.next().filter(|run| run[0].kind == PieceKind::Pawn)?.len()),
        };
        let mut sizes = vec![match lead {
            Lead::Pawns => pawn_placings(len, file, 7),
            Lead::ThreePieces => THREE_PIECES.iter().sum::<usize>() as u64,
            Lead::Kings => KINGS.len() as u64,
        }];
        let (mut groups, mut placed) = (vec![Group { len, barred: 0, weight: 0 }], len);
        for run in pieces.get(len..)?.chunk_by(|one, other| one == other) {
            let barred = if run[0].kind == PieceKind::Pawn { 8 } else { 0 };
            groups.push(Group { len: run.len(), barred, weight: 0 });
            sizes.push(choose(64 - 2 * barred - placed, run.len()));
            placed += run.len();
        }

        let has_other_pawns = groups.get(1).is_some_and(|group| group.barred > 0);
        let (mut others, mut size) = (1 + usize::from(has_other_pawns)..groups.len(), 1);
        for place in 0..groups.len() {
            let group = match place {
                _ if place == places[0] => 0,
                _ if place == places[1] && has_other_pawns => 1,
                _ => others.next()?,
            };
            groups[group].weight = size;
            size *= sizes[group];
        }
        Some(Self { pieces, size, lead, groups })
    }

    /// The number of the position that has each of [`Self::pieces`] on its square.
    pub(crate) fn number(&self, squares: &mut [usize]) -> Option<u64> {
        let mut placed = self.groups[0].len;
        let mut number = self.groups[0].weight
            * match self.lead {
                Lead::Pawns => number_pawns(squares, placed),
                Lead::ThreePieces => number_three(turn(squares, placed))? as u64,
                Lead::Kings => number_kings(turn(squares, placed))? as u64,
            };
        for group in &self.groups[1..] {
            let (earlier, rest) = squares.split_at_mut(placed);
            rest[..group.len].sort_unstable();
            for (&square, count) in rest[..group.len].iter().zip(1..) {
                let free_below = square - taken_below(square, earlier);
                number += group.weight * choose(free_below.checked_sub(group.barred)?, count);
            }
            placed += group.len;
        }
        Some(number)
    }
}

/// The part of a table that holds a position with these leading pawns, from a to d.
pub(crate) fn pawn_file(pawns: impl Iterator<Item = usize>) -> usize {
    pawns.map(from_edge).min().unwrap_or(0)
}

fn from_edge(square: usize) -> usize {
    (square % 8).min(7 - square % 8)
}

/// A pawn's precedence, from 47 for a2 through h2 and a3 to 0 for e7.
fn precedence(square: usize) -> usize {
    47 - 12 * from_edge(square) - 2 * (square / 8 - 1) - square % 8 / 4
}

/// The placings of so many pawns whose foremost is on `file`, and below `rank`.
fn pawn_placings(pawns: usize, file: usize, rank: usize) -> u64 {
    (1..rank).map(|rank| choose(precedence(8 * rank + file), pawns - 1)).sum()
}

fn number_pawns(squares: &mut [usize], pawns: usize) -> u64 {
    squares[..pawns].sort_unstable_by_key(|&square| precedence(square));
    if squares[pawns - 1] % 8 >= 4 {
        squares.iter_mut().for_each(|square| *square ^= 7);
    }
    let (foremost, others) = (squares[pawns - 1], &mut squares[..pawns - 1]);
    others.sort_unstable_by_key(|&square| precedence(square));
    let choices = others.iter().zip(1..).map(|(&square, count)| choose(precedence(square), count));
    pawn_placings(pawns, foremost % 8, foremost / 8) + choices.sum::<u64>()
}

/// Turns the board so that the first piece is in the triangle, and the first of the leading ones
/// that is off the diagonal is under it. Returns the leading ones.
fn turn(squares: &mut [usize], leading: usize) -> &[usize] {
    let flips = (squares[0] % 8 / 4 * 7) | (squares[0] / 32 * 56);
    squares.iter_mut().for_each(|square| *square ^= flips);
    let off_diagonal = squares[..leading].iter().find(|&&square| !is_diagonal(square));
    if off_diagonal.is_some_and(|&square| is_above(square)) {
        squares.iter_mut().for_each(|square| *square = *square % 8 * 8 + *square / 8);
    }
    &squares[..leading]
}

fn number_three(squares: &[usize]) -> Option<usize> {
    let &[first, second, third] = squares else { return None };
    let below = |square: usize| (BELOW_DIAGONAL & ((1 << square) - 1)).count_ones() as usize;
    let [skip_one, skip_two] =
        [taken_below(second, &[first]), taken_below(third, &[first, second])];
    let case = squares.iter().take_while(|&&square| is_diagonal(square)).count();
    let within = match case {
        0 => {
            let corner = TRIANGLE.iter().position(|&square| square == first)?;
            (corner * 63 + second - skip_one) * 62 + third - skip_two
        }
        1 => (first / 8 * 28 + below(second)) * 62 + third - skip_two,
        2 => (first / 8 * 7 + second / 8 - skip_one) * 28 + below(third),
        _ => (first / 8 * 7 + second / 8 - skip_one) * 6 + third / 8 - skip_two,
    };
    Some(THREE_PIECES[..case].iter().sum::<usize>() + within)
}

/// The 462 placings of two kings, in the order of [`kings_order`].
static KINGS: LazyLock<Vec<(bool, Option<usize>, usize)>> = LazyLock::new(|| {
    let pairs = TRIANGLE.into_iter().flat_map(|first| (0..64).map(move |second| [first, second]));
    let is_placing = |&[first, second]: &[usize; 2]| {
        let distance = (first % 8).abs_diff(second % 8).max((first / 8).abs_diff(second / 8));
        distance > 1 && !(is_diagonal(first) && is_above(second))
    };
    let mut placings: Vec<_> = pairs.filter(is_placing).map(|pair| kings_order(&pair)).collect();
    placings.sort_unstable();
    placings
});

fn kings_order(kings: &[usize]) -> (bool, Option<usize>, usize) {
    let corner = TRIANGLE.iter().position(|&square| square == kings[0]);
    (is_diagonal(kings[0]) && is_diagonal(kings[1]), corner, kings[1])
}

fn number_kings(kings: &[usize]) -> Option<usize> {
    KINGS.binary_search(&kings_order(kings)).ok()
}

fn is_diagonal(square: usize) -> bool {
    square / 8 == square % 8
}

fn is_above(square: usize) -> bool {
    square / 8 > square % 8
}

fn taken_below(square: usize, taken: &[usize]) -> usize {
    taken.iter().filter(|&&other| other < square).count()
}

/// The number of ways to choose `count` of so many squares.
fn choose(squares: usize, count: usize) -> u64 {
    debug_assert!(count < MAX_PIECES);
    (0..count)
        .fold(1, |ways, chosen| ways * squares.saturating_sub(chosen) as u64 / (chosen as u64 + 1))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The two counts are those that python-chess has.
    #[test]
    fn the_leading_pieces_take_each_number_and_no_other() {
        let triples = (0..1 << 18).map(|bits| [bits >> 12, bits >> 6 & 63, bits & 63]);
        let distinct = triples.filter(|[a, b, c]| a != b && a != c && b != c);
        let numbers = distinct.map(|mut squares| number_three(turn(&mut squares, 3)).unwrap());
        assert!(BTreeSet::from_iter(numbers).into_iter().eq(0..31_332));
        assert_eq!(KINGS.len(), 462);
    }

    #[test]
    fn a_mirror_image_has_the_same_number() {
        let pieces = "PPpKk".chars().filter_map(Piece::from_letter).collect();
        let numbering = Numbering::new(pieces, [1, 0], 1).unwrap();
        let mut squares = [20, 14, 50, 4, 60];
        let mirrored = numbering.number(&mut squares.map(|square| square ^ 7)).unwrap();
        assert_eq!(numbering.number(&mut squares), Some(mirrored));
        assert!(mirrored < numbering.size);
    }
}
