//! Moves that go on past the end of their game.

use plyforge_movegen::{Move, Position};
use plyforge_rules::{Game, Outcome, Reason};

/// A move that is played when the game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LateMove {
    /// The position that ended the game.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// How the game had ended.
    pub outcome: Outcome,
}

/// The game of these legal moves. Unless it is to `play_on`, a late move is an error; but one in a
/// dead position, where no move can change the result, only comes back with the game.
pub fn replay(
    start: Position,
    moves: &[Move],
    play_on: bool,
) -> Result<(Game, Option<LateMove>), Box<LateMove>> {
    let (mut game, mut let_through) = (Game::new(start), None);
    for &mv in moves {
        if let Some(outcome) = game.outcome().filter(|_| !play_on && let_through.is_none()) {
            let late = LateMove { position: *game.position(), mv, outcome };
            if outcome.reason != Reason::DeadPosition {
                return Err(Box::new(late));
            }
            let_through = Some(late);
        }
        game.play_on(mv).expect("the moves are legal");
    }
    Ok((game, let_through))
}
