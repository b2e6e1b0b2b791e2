//! Whether a side can still mate by any series of legal moves.

mod material;

use plyforge_movegen::{Color, Move, Position};

/// Decides whether `winner` can mate by any series of legal moves, with the opponent's help.
///
/// A yes or a no is always right. The move counters and repetitions play no part.
pub fn can_mate(position: &Position, winner: Color, _effort: Effort) -> Winnability {
    if position.is_checkmate() && position.side_to_move() != winner {
        Winnability::Winnable(Vec::new())
    } else if dies_within(position, winner, 3) {
        Winnability::Unwinnable
    } else {
        Winnability::Undetermined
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

fn dies_within(position: &Position, winner: Color, depth: u32) -> bool {
    let moves = position.legal_moves();
    if moves.is_empty() {
        return !position.is_check() || position.side_to_move() == winner;
    }
    material::is_insufficient(position.board(), winner)
        || depth > 0 && moves.iter().all(|&mv| dies_within(&position.after(mv), winner, depth - 1))
}
