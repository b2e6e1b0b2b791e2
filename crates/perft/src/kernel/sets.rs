//! The two values that kernels work with: a set of squares in each lane, and a number in each lane.

use std::ops::{Add, AddAssign, BitAnd, BitOr, BitOrAssign, BitXor, Mul, Not, Sub, SubAssign};

use plyforge_movegen::Direction::{self, East, North, NorthEast, NorthWest};
use plyforge_movegen::Direction::{South, SouthEast, SouthWest, West};
use plyforge_movegen::{Bitboard, Color, Square};

use crate::backend::{Lanes, MAX_WIDTH};

/// A bitboard in each lane. On the right of an operator, a plain bitboard stands for itself in all.
#[derive(Clone, Copy)]
pub(super) struct Sets<L>(pub(super) L);

/// A number in each lane. It may dip below zero on its way to a total.
#[derive(Clone, Copy)]
pub(super) struct Counts<L>(pub(super) L);

impl<L: Lanes> Sets<L> {
    #[inline(always)]
    pub(super) fn none() -> Self {
        Bitboard::EMPTY.into()
    }

    /// The set of a back end that has one lane.
    #[inline(always)]
    pub(super) fn only_lane(self) -> Bitboard {
        let mut lanes = [0; MAX_WIDTH];
        self.0.store(&mut lanes);
        Bitboard(lanes[0])
    }

    /// The square in that set, which must have one.
    #[inline(always)]
    pub(super) fn only_square(self) -> Square {
        Square::from_low_bits(self.only_lane().0.trailing_zeros() as usize)
    }

    /// Whether any lane has a square.
    #[inline(always)]
    pub(super) fn any(self) -> bool {
        self.0.any()
    }

    #[inline(always)]
    pub(super) fn len(self) -> Counts<L> {
        Counts(self.0.count_ones())
    }

    /// 1 in the lanes that have a square, else 0. Cheaper than [`Self::len`] on some back ends.
    #[inline(always)]
    pub(super) fn one_if_any(self) -> Counts<L> {
        Counts(self.0.zero_mask().wrapping_add(L::splat(1)))
    }

    /// Emptied in the lanes where `condition` is empty.
    #[inline(always)]
    pub(super) fn when(self, condition: Self) -> Self {
        self & !Self(condition.0.zero_mask())
    }

    /// Emptied in the lanes where `condition` is not.
    #[inline(always)]
    pub(super) fn unless(self, condition: Self) -> Self {
        self & Self(condition.0.zero_mask())
    }

    /// For one square, all those before it.
    #[inline(always)]
    pub(super) fn below(self) -> Self {
        Self(self.0.wrapping_sub(L::splat(1)))
    }

    #[inline(always)]
    pub(super) fn without_first(self) -> Self {
        self & self.below()
    }

    /// Takes the first square out of each lane, unless all are empty.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Self> {
        if !self.any() {
            return None;
        }
        let first = *self & !self.below();
        *self = self.without_first();
        Some(first)
    }

    /// For two squares of a rank, themselves and those between.
    #[inline(always)]
    pub(super) fn span(self, other: Self) -> Self {
        (self.below() ^ other.below()) | self | other
    }

    #[inline(always)]
    pub(super) fn flip_ranks(self) -> Self {
        Self(self.0.swap_bytes())
    }

    #[inline(always)]
    pub(super) fn step(self, direction: Direction) -> Self {
        self.shift(direction.offset()) & landing_squares(direction)
    }

    /// The attacks in one direction from these squares. Short of a back end's own trick, it is a
    /// Kogge-Stone fill, which doubles its reach with each line.
    #[inline(always)]
    pub(super) fn rays(self, direction: Direction, occupied: Self) -> Self {
        if let Some(rays) = L::fast_rays(self.0, (occupied | self).0, direction) {
            return Self(rays);
        }
        let offset = direction.offset();
        let one_open = !occupied & landing_squares(direction);
        let two_open = one_open & one_open.shift(offset);
        let four_open = two_open & two_open.shift(2 * offset);

        let mut reached = self;
        reached |= reached.shift(offset) & one_open;
        reached |= reached.shift(2 * offset) & two_open;
        reached |= reached.shift(4 * offset) & four_open;
        reached.step(direction)
    }

    #[inline(always)]
    pub(super) fn pawn_attacks(self, color: Color) -> Self {
        let [west, east] = pawn_captures(color);
        self.step(west) | self.step(east)
    }

    #[inline(always)]
    pub(super) fn knight_attacks(self) -> Self {
        let one_file = self.step(East) | self.step(West);
        let two_files = self.shift(2) & const { landing_squares(East).step(East) }
            | self.shift(-2) & const { landing_squares(West).step(West) };
        one_file.shift(16) | one_file.shift(-16) | two_files.shift(8) | two_files.shift(-8)
    }

    #[inline(always)]
    pub(super) fn king_attacks(self) -> Self {
        let beside = self.step(East) | self.step(West);
        beside | (self | beside).step(North) | (self | beside).step(South)
    }

    /// Squares may wrap round the side of the board.
    #[inline(always)]
    pub(super) fn shift(self, offset: i8) -> Self {
        let bits = offset.unsigned_abs().into();
        Self(if offset > 0 { self.0.shift_left(bits) } else { self.0.shift_right(bits) })
    }
}

impl<L: Lanes> Counts<L> {
    #[inline(always)]
    pub(super) fn zero() -> Self {
        Self(L::splat(0))
    }

    #[inline(always)]
    pub(super) fn one() -> Self {
        Self(L::splat(1))
    }

    #[inline(always)]
    pub(super) fn twice(self) -> Self {
        self + self
    }

    #[inline(always)]
    pub(super) fn thrice(self) -> Self {
        self + self + self
    }

    /// Empty in just the lanes where the count is zero, for use as a condition.
    #[inline(always)]
    pub(super) fn nonzero(self) -> Sets<L> {
        Sets(self.0)
    }

    /// The sum over the lanes.
    #[inline(always)]
    pub(super) fn total(self) -> u64 {
        let mut lanes = [0; MAX_WIDTH];
        self.0.store(&mut lanes);
        lanes.iter().sum()
    }
}

/// The two directions in which a side's pawns capture.
#[inline(always)]
pub(super) const fn pawn_captures(color: Color) -> [Direction; 2] {
    match color {
        Color::White => [NorthWest, NorthEast],
        Color::Black => [SouthWest, SouthEast],
    }
}

#[inline(always)]
pub(super) const fn is_diagonal(direction: Direction) -> bool {
    matches!(direction, NorthEast | SouthEast | SouthWest | NorthWest)
}

/// The same number, below four, for a direction and its opposite.
#[inline(always)]
pub(super) const fn axis(direction: Direction) -> usize {
    direction as usize % 4
}

/// Where a shift in `direction` may land without having wrapped round the board's side.
#[inline(always)]
const fn landing_squares(direction: Direction) -> Bitboard {
    match direction.files_and_ranks().0 {
        1 => Bitboard::FULL.step(East),
        -1 => Bitboard::FULL.step(West),
        _ => Bitboard::FULL,
    }
}

impl<L: Lanes> From<Bitboard> for Sets<L> {
    #[inline(always)]
    fn from(squares: Bitboard) -> Self {
        Self(L::splat(squares.0))
    }
}

impl<L: Lanes> Not for Sets<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Bitboard::FULL
    }
}

macro_rules! operator {
    ($type:ident: $operator:ident $method:ident = $lanes:ident $(, $assign:ident $assign_method:ident)?) => {
        impl<L: Lanes, T: Into<Self>> $operator<T> for $type<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                Self(self.0.$lanes(other.into().0))
            }
        }

        $(impl<L: Lanes> $assign for $type<L> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0 = self.0.$lanes(other.0);
            }
        })?
    };
}

operator!(Sets: BitAnd bitand = and);
operator!(Sets: BitOr bitor = or, BitOrAssign bitor_assign);
operator!(Sets: BitXor bitxor = xor);
operator!(Counts: Add add = wrapping_add, AddAssign add_assign);
operator!(Counts: Sub sub = wrapping_sub, SubAssign sub_assign);
operator!(Counts: Mul mul = small_mul);
