//! A pair of scores, and how the two are blended.

use std::ops::{AddAssign, Mul};

/// A middlegame and an endgame score in one integer, so that one instruction adds both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weight(i64);

impl Weight {
    pub(crate) const ZERO: Self = Self(0);

    pub(crate) const fn new(middlegame: i32, endgame: i32) -> Self {
        Self(((endgame as i64) << 32) + middlegame as i64)
    }

    #[inline(always)]
    pub(crate) fn middlegame(self) -> i32 {
        self.0 as i32
    }

    /// A negative middlegame score has borrowed from this half; rounding pays it back.
    #[inline(always)]
    pub(crate) fn endgame(self) -> i32 {
        ((self.0 + (1 << 31)) >> 32) as i32
    }
}

impl AddAssign for Weight {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Mul<i32> for Weight {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: i32) -> Self {
        Self(self.0 * i64::from(count))
    }
}

/// How much each half of a [`Weight`] counts, out of [`Self::WHOLE`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Taper {
    pub(crate) middlegame: i32,
    pub(crate) endgame: i32,
}

impl Taper {
    /// The winning chances of an ordinary ending.
    pub(crate) const FULL_CHANCES: i32 = 128;
    /// The phase with every piece on the board: 1 for a minor piece, 2 for a rook, 4 for a queen.
    const FULL_PHASE: i32 = 24;
    pub(crate) const WHOLE: i32 = Self::FULL_PHASE * Self::FULL_CHANCES;

    #[inline(always)]
    pub(crate) fn new(phase: i32, chances: i32) -> Self {
        let phase = phase.min(Self::FULL_PHASE);
        Self {
            middlegame: phase * Self::FULL_CHANCES,
            endgame: (Self::FULL_PHASE - phase) * chances,
        }
    }

    #[inline(always)]
    pub(crate) fn blend(self, sum: Weight) -> i32 {
        (sum.middlegame() * self.middlegame + sum.endgame() * self.endgame) / Self::WHOLE
    }
}
