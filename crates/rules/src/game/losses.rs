//! Losses away from the board.

use plyforge_movegen::Color;

use crate::{Effort, Game, GameError, GameResult, Outcome, Reason, Winnability, can_mate};

impl Game {
    /// `color` resigns: a loss, or a draw if the opponent cannot mate (Article 5.1.2).
    pub fn resign(&mut self, color: Color) -> Result<Outcome, GameError> {
        self.lose_if_mate_is_possible(color, Reason::Resignation)
    }

    /// `color`'s flag falls: a loss, or a draw if the opponent cannot mate (Article 6.9).
    pub fn flag(&mut self, color: Color) -> Result<Outcome, GameError> {
        self.lose_if_mate_is_possible(color, Reason::Timeout)
    }

    /// `color` completes a second illegal move: a loss, or a draw if the opponent cannot mate
    /// (Article 7.5.5).
    pub fn second_illegal_move(&mut self, color: Color) -> Result<Outcome, GameError> {
        self.lose_if_mate_is_possible(color, Reason::IllegalMove)
    }

    /// `color` forfeits, and loses whatever stands on the board (Articles 6.7 and 11.7).
    pub fn forfeit(&mut self, color: Color) -> Result<Outcome, GameError> {
        self.end(Outcome::win(!color, Reason::Forfeit))
    }

    /// Both players forfeit, and both lose (Article 11.8).
    pub fn forfeit_both(&mut self) -> Result<Outcome, GameError> {
        self.end(Outcome { result: GameResult::BothLose, reason: Reason::DoubleForfeit })
    }

    /// The draw is the exception, so it takes a proof: an undetermined answer leaves the loss.
    fn lose_if_mate_is_possible(
        &mut self,
        loser: Color,
        reason: Reason,
    ) -> Result<Outcome, GameError> {
        self.ensure_in_play()?;
        let cannot_mate =
            |color| can_mate(self.position(), color, Effort::Full) == Winnability::Unwinnable;
        let outcome = if !cannot_mate(!loser) {
            Outcome::win(!loser, reason)
        } else if cannot_mate(loser) {
            Outcome::draw(Reason::DeadPosition)
        } else {
            Outcome::draw(reason)
        };
        self.end(outcome)
    }
}
