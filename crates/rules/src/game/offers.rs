//! Draw offers (Articles 5.2.3 and 9.1).

use plyforge_movegen::{Color, Move};

use crate::{Game, GameError, Outcome, Reason};

impl Game {
    /// The same game, in which a player may offer a draw only with move `move_number` or later.
    /// `u32::MAX` bans offers altogether.
    #[must_use]
    pub fn ban_offers_before(self, move_number: u32) -> Self {
        Self { first_move_with_offers: move_number, ..self }
    }

    /// The side whose draw offer stands; if both sides' do, the one that has just moved.
    pub fn draw_offer(&self) -> Option<Color> {
        let to_move = self.position().side_to_move();
        let stands = |color: &Color| self.outcome.is_none() && self.offers[color.index()];
        [!to_move, to_move].into_iter().find(stands)
    }

    /// Makes a move and offers a draw with it, or does neither.
    pub fn play_and_offer_draw(&mut self, mv: Move) -> Result<(), GameError> {
        let color = self.position().side_to_move();
        self.ensure_may_offer(color)?;
        self.play(mv)?;
        self.offers[color.index()] = true;
        Ok(())
    }

    /// Offers a draw. The offer stands until the opponent answers it or moves.
    pub fn offer_draw(&mut self, color: Color) -> Result<(), GameError> {
        self.ensure_may_offer(color)?;
        self.offers[color.index()] = true;
        Ok(())
    }

    /// `color` accepts the opponent's offer.
    pub fn accept_draw(&mut self, color: Color) -> Result<Outcome, GameError> {
        self.ensure_offer_to(color)?;
        if self.moves.len() < 2 && self.start().fullmove_number() == 1 {
            return Err(GameError::AgreementTooEarly);
        }
        self.end(Outcome::draw(Reason::Agreement))
    }

    /// `color` declines the opponent's offer.
    pub fn decline_draw(&mut self, color: Color) -> Result<(), GameError> {
        self.ensure_offer_to(color)?;
        self.offers[(!color).index()] = false;
        Ok(())
    }

    fn ensure_may_offer(&self, color: Color) -> Result<(), GameError> {
        self.ensure_in_play()?;
        // An offer goes with the move being made or just made, and Black's ends its number.
        let position = self.position();
        let black_has_just_moved = color == Color::Black && position.side_to_move() != color;
        let move_number = position.fullmove_number() - u32::from(black_has_just_moved);
        if move_number < self.first_move_with_offers {
            return Err(GameError::OfferTooEarly(self.first_move_with_offers));
        }
        Ok(())
    }

    fn ensure_offer_to(&self, color: Color) -> Result<(), GameError> {
        self.ensure_in_play()?;
        if self.offers[(!color).index()] { Ok(()) } else { Err(GameError::NoOffer) }
    }
}
