use std::ops::Neg;

/// The result with best play, for the side to move. A better one is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wdl {
    /// It is mated.
    Loss,
    /// It would be mated, but the 50-move rule saves it.
    BlessedLoss,
    /// Neither side can force mate.
    Draw,
    /// It could force mate, but for the 50-move rule.
    CursedWin,
    /// It mates.
    Win,
}

impl Wdl {
    /// In the order in which the tables number them.
    pub(crate) const ALL: [Self; 5] =
        [Self::Loss, Self::BlessedLoss, Self::Draw, Self::CursedWin, Self::Win];

    /// A name for scripts, such as `cursed_win`.
    pub const fn name(self) -> &'static str {
        ["loss", "blessed_loss", "draw", "cursed_win", "win"][self as usize]
    }

    /// The DTZ of a position whose best move is a capture or a pawn's.
    pub(crate) const fn dtz_before_zeroing(self) -> i32 {
        [-1, -101, 0, 101, 1][self as usize]
    }
}

/// The same result, for the other side.
impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ALL[4 - self as usize]
    }
}
