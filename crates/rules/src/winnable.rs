//! Whether a side can still mate by any series of legal moves.

mod explore;
mod geometry;
mod material;
mod narrow;
mod playout;
mod reach;

use plyforge_movegen::{Color, Move, Position};

/// Decides whether `winner` can mate by any series of legal moves, with the opponent's help.
///
/// A yes or a no is always right, and the same on every run. The move counters and repetitions
/// play no part.
///
/// ```
/// use plyforge_movegen::Color;
/// use plyforge_rules::{Effort, Winnability, can_mate};
///
/// let wall = "8/4k3/8/p2p2p1/P2P2P1/8/4K3/8 w - - 0 1".parse()?;
/// assert_eq!(can_mate(&wall, Color::White, Effort::Quick), Winnability::Unwinnable);
///
/// let knight_and_pawn = "8/8/8/8/3N4/p7/8/k1K5 b - - 0 1".parse()?;
/// assert!(can_mate(&knight_and_pawn, Color::White, Effort::Full).line().is_some());
/// # Ok::<(), plyforge_movegen::FenError>(())
/// ```
pub fn can_mate(position: &Position, winner: Color, effort: Effort) -> Winnability {
    if is_won(position, winner) {
        Winnability::Winnable(Vec::new())
    } else if narrow::every_line_dies(position, winner) {
        Winnability::Unwinnable
    } else if effort == Effort::Quick {
        Winnability::Undetermined
    } else if let Some(line) = playout::find_mate(position, winner) {
        Winnability::Winnable(line)
    } else {
        explore::decide(position, winner)
    }
}

/// How hard [`can_mate`] tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effort {
    /// Cheap enough for every move of a match. It looks for a proof that there is no mate, and
    /// leaves nearly every winnable position undetermined.
    Quick,
    /// Also searches for a mate, within a fixed budget of positions.
    Full,
}

/// The answer of [`can_mate`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Winnability {
    /// These moves, which need not be the fewest, end in mate. There are none if it is on the board.
    Winnable(Vec<Move>),
    /// No series of legal moves ends in mate.
    Unwinnable,
    /// The budget was spent first.
    Undetermined,
}

impl Winnability {
    /// Yes, no, or `None` if undetermined.
    pub fn decided(&self) -> Option<bool> {
        match self {
            Self::Winnable(_) => Some(true),
            Self::Unwinnable => Some(false),
            Self::Undetermined => None,
        }
    }

    /// The mating line, if one was found.
    pub fn line(&self) -> Option<&[Move]> {
        match self {
            Self::Winnable(line) => Some(line),
            Self::Unwinnable | Self::Undetermined => None,
        }
    }
}

#[inline]
fn is_won(position: &Position, winner: Color) -> bool {
    position.side_to_move() != winner && position.is_checkmate()
}
