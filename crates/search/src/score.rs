use std::ops::{Add, Neg, Sub};

use plyforge_tablebase::Wdl;

use crate::depth::MAX_PLY;

/// The worth of a position for the side to move: centipawns or, beyond all of those, a mate. A
/// quicker mate is worth more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

impl Score {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(Self::MATE + 1);
    const MATE: i32 = 32_000;
    const SLOWEST_MATE: i32 = 31_000;
    const TABLEBASE_WIN: i32 = 25_000;
    const LARGEST_EVALUATION: i32 = 20_000;

    /// The number of moves in which the side to move mates or, if it is not positive, is mated.
    pub fn moves_to_mate(self) -> Option<i32> {
        let plies = Self::MATE - self.0.abs();
        self.is_mate().then_some(self.0.signum() * ((plies + 1) / 2))
    }

    /// The score in hundredths of a pawn. For a mate it is over 30,000, either way.
    pub const fn centipawns(self) -> i32 {
        self.0
    }

    /// An evaluation, held well away from the mates.
    pub(crate) fn evaluation(centipawns: i32) -> Self {
        Self(centipawns.clamp(-Self::LARGEST_EVALUATION, Self::LARGEST_EVALUATION))
    }

    /// A tablebase's result, which lies between the evaluations and the mates.
    pub(crate) const fn of_tablebase(wdl: Wdl, ply: usize) -> Self {
        match wdl {
            Wdl::Win => Self(Self::TABLEBASE_WIN - ply as i32),
            Wdl::Loss => Self(ply as i32 - Self::TABLEBASE_WIN),
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => Self::DRAW,
        }
    }

    pub(crate) const fn mating_at(ply: usize) -> Self {
        Self(Self::MATE - ply as i32)
    }

    pub(crate) const fn mated_at(ply: usize) -> Self {
        Self(ply as i32 - Self::MATE)
    }

    pub(crate) const fn is_mate(self) -> bool {
        self.0.abs() >= Self::SLOWEST_MATE
    }

    /// Whether it is a mate, or a tablebase's win or loss.
    pub(crate) const fn is_decisive(self) -> bool {
        self.0.abs() >= Self::TABLEBASE_WIN - MAX_PLY as i32
    }

    pub(crate) const fn is_loss(self) -> bool {
        self.0 <= -Self::SLOWEST_MATE
    }

    /// The same score with its mate, if it is one, so many plies further off.
    pub(crate) const fn delayed_by(self, plies: i32) -> Self {
        if self.is_mate() { Self(self.0 - self.0.signum() * plies) } else { self }
    }

    pub(crate) const fn midpoint(self, other: Self) -> Self {
        Self(self.0.midpoint(other.0))
    }
}

impl Add for Score {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Score {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// The scores that matter: the side to move is sure of `alpha`, and its opponent will not allow
/// `beta`. A search is exact only between the two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub(crate) alpha: Score,
    pub(crate) beta: Score,
}

impl Window {
    pub(crate) const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// Asks only whether the score is above `alpha`.
    pub(crate) fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + Score(1) }
    }

    /// Asks only whether the score reaches `beta`.
    pub(crate) fn reaching(beta: Score) -> Self {
        Self { alpha: beta - Score(1), beta }
    }

    /// What a search in this window has shown by returning `score`.
    pub(crate) fn bound(self, score: Score) -> Bound {
        match score {
            _ if score >= self.beta => Bound::Lower,
            _ if score <= self.alpha => Bound::Upper,
            _ => Bound::Exact,
        }
    }
}

/// The window as the opponent sees it.
impl Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// How a score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    /// It says nothing.
    Unknown = 0,
    /// The true score is at least this.
    Lower = 1,
    /// The true score is at most this.
    Upper = 2,
    Exact = 3,
}

impl Bound {
    /// Whether `score`, with this bound, tells on which side of `threshold` the true score lies.
    pub(crate) fn decides(self, score: Score, threshold: Score) -> bool {
        let needed = if score >= threshold { Self::Lower } else { Self::Upper };
        self as u8 & needed as u8 != 0
    }
}
