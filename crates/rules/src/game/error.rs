use crate::{ClaimKind, Outcome, Reason};

/// Why the Laws do not allow something in a [`Game`](crate::Game).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The game has already ended, like this.
    #[error("the game is over ({0})")]
    Over(Outcome),
    /// The move is not legal in the position on the board.
    #[error("the move is illegal in this position")]
    IllegalMove,
    /// The claim has no grounds.
    #[error("there are no grounds to claim a draw by {}", Reason::from(*.0))]
    WrongClaim(ClaimKind),
    /// The opponent has made no draw offer, or it has lapsed.
    #[error("no draw offer stands: an offer lapses when it is declined or answered by a move")]
    NoOffer,
    /// The event allows no draw offer before this move.
    #[error("a draw may not be offered before move {0}")]
    OfferTooEarly(u32),
    /// A draw may be agreed only once both players have moved.
    #[error("a draw may be agreed only once both players have moved")]
    AgreementTooEarly,
}
