//! How many calm moves land on each square.

use crate::backend::Lanes;
use crate::kernel::sets::{Counts, Sets};

/// A square has room for seven moves, which measures 5% faster than room for three.
const DIGITS: usize = 3;

/// A number for each square, as one set for each binary digit, the lowest first.
#[derive(Clone, Copy)]
pub(super) struct Landings<L>([Sets<L>; DIGITS]);

impl<L: Lanes> Landings<L> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self([Sets::none(); DIGITS])
    }

    /// Adds one on each of `squares` that has room, and returns those.
    #[inline(always)]
    pub(super) fn add(&mut self, squares: Sets<L>) -> Sets<L> {
        let mut full = squares;
        for digit in self.0 {
            full = full & digit;
        }
        let mut carry = squares ^ full;
        for digit in &mut self.0 {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
        squares ^ full
    }

    /// Those of `squares` on which a move lands.
    #[inline(always)]
    pub(super) fn among(&self, squares: Sets<L>) -> Sets<L> {
        let mut landed = Sets::none();
        for digit in self.0 {
            landed |= digit;
        }
        landed & squares
    }

    /// The number of moves that land on `squares`.
    #[inline(always)]
    pub(super) fn on(&self, squares: Sets<L>) -> Counts<L> {
        let mut weighing = self.weigh();
        weighing.gain_one(squares);
        weighing.total()
    }

    #[inline(always)]
    pub(super) fn weigh(&self) -> Weighing<L> {
        Weighing { landings: *self, sums: [Counts::zero(); DIGITS] }
    }
}

/// Adds up what the landings do to the number of replies.
pub(super) struct Weighing<L> {
    landings: Landings<L>,
    sums: [Counts<L>; DIGITS],
}

impl<L: Lanes> Weighing<L> {
    /// Each move that lands on `squares` gives Black one more reply.
    #[inline(always)]
    pub(super) fn gain_one(&mut self, squares: Sets<L>) {
        for digit in 0..DIGITS {
            self.sums[digit] += (self.landings.0[digit] & squares).len();
        }
    }

    /// Each move that lands on `squares` costs Black a reply.
    #[inline(always)]
    pub(super) fn lose_one(&mut self, squares: Sets<L>) {
        for digit in 0..DIGITS {
            self.sums[digit] -= (self.landings.0[digit] & squares).len();
        }
    }

    #[inline(always)]
    pub(super) fn total(&self) -> Counts<L> {
        let mut total = Counts::zero();
        for digit in (0..DIGITS).rev() {
            total = total + total + self.sums[digit];
        }
        total
    }
}
