//! A game: its moves, its draw offers and claims, and every way in which it ends.

use plyforge_movegen::{Color, Move, Position};

use crate::{Effort, GameResult, Outcome, Reason, Winnability, can_mate};

/// A game under the FIDE Laws, with its history. A call that fails leaves it unchanged.
///
/// After each move it looks for mate, stalemate, a dead position (with [`Effort::Quick`]),
/// fivefold repetition and 75 moves. All other endings are calls.
///
/// ```
/// use plyforge_movegen::Position;
/// use plyforge_rules::{ClaimKind, Game, Reason};
///
/// let mut game = Game::new(Position::START);
/// for text in ["g1f3", "g8f6", "f3g1", "f6g8"].repeat(2) {
///     game.play(game.position().find_uci(text.parse()?).ok_or("illegal move")?)?;
/// }
/// assert_eq!(game.outcome(), None);
/// assert_eq!(game.claim(ClaimKind::Threefold.into())?.reason, Reason::Threefold);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    moves: Vec<Move>,
    /// The start, then the position after each move.
    positions: Vec<Position>,
    /// How often each of `positions` had stood by then.
    occurrences: Vec<u32>,
    outcome: Option<Outcome>,
    /// Whether each side's draw offer stands.
    offers: [bool; 2],
    first_move_with_offers: u32,
}

const FIVEFOLD: u32 = 5;
const SEVENTY_FIVE_MOVES: u32 = 150;

impl Game {
    /// A game from this position, which may already end it. Its halfmove clock counts.
    pub fn new(start: Position) -> Self {
        let mut game = Self {
            moves: Vec::new(),
            positions: vec![start],
            occurrences: vec![1],
            outcome: None,
            offers: [false; 2],
            first_move_with_offers: 0,
        };
        game.outcome = game.ending_on_the_board();
        game
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// The position on the board.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The start, then the position after each move.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// How often the position on the board has stood, this time included.
    pub fn occurrences(&self) -> u32 {
        self.occurrences[self.moves.len()]
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Makes a move. The opponent's draw offer lapses.
    pub fn play(&mut self, mv: Move) -> Result<(), GameError> {
        self.ensure_in_play()?;
        self.play_on(mv)
    }

    /// Makes a move even if the game has ended, as players do who miss a dead position or a
    /// fivefold repetition. The outcome becomes that of the new position.
    pub fn play_on(&mut self, mv: Move) -> Result<(), GameError> {
        let next = self.position_after(mv)?;
        self.offers[next.side_to_move().index()] = false;
        self.occurrences.push(self.occurrences_of_next(&next));
        self.positions.push(next);
        self.moves.push(mv);
        self.outcome = self.ending_on_the_board();
        Ok(())
    }

    /// Takes back the last move, and with it any draw offer and whatever ended the game since.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        self.occurrences.pop();
        self.offers = [false; 2];
        self.outcome = self.ending_on_the_board();
        Some(mv)
    }

    /// Asks with [`Effort::Full`] whether White and whether Black can mate, and ends a game in
    /// play if neither can.
    pub fn examine(&mut self) -> [Winnability; 2] {
        let answers = Color::ALL.map(|color| can_mate(self.position(), color, Effort::Full));
        if answers.iter().all(|answer| *answer == Winnability::Unwinnable) {
            self.outcome.get_or_insert(Outcome::draw(Reason::DeadPosition));
        }
        answers
    }

    fn ensure_in_play(&self) -> Result<(), GameError> {
        self.outcome.map_or(Ok(()), |outcome| Err(GameError::Over(outcome)))
    }

    fn end(&mut self, outcome: Outcome) -> Result<Outcome, GameError> {
        self.ensure_in_play()?;
        self.outcome = Some(outcome);
        Ok(outcome)
    }

    fn position_after(&self, mv: Move) -> Result<Position, GameError> {
        let position = self.position();
        if position.is_legal(mv) { Ok(position.after(mv)) } else { Err(GameError::IllegalMove) }
    }

    /// How often `next`, one move ahead of the board, would have stood.
    fn occurrences_of_next(&self, next: &Position) -> u32 {
        let reversible = self.positions.iter().zip(&self.occurrences).rev();
        let mut same_side = reversible.take(next.halfmove_clock() as usize).skip(1).step_by(2);
        same_side.find(|(earlier, _)| earlier.repeats(next)).map_or(1, |(_, count)| count + 1)
    }

    fn ending_on_the_board(&self) -> Option<Outcome> {
        let position = self.position();
        let cannot_mate =
            |color| can_mate(position, color, Effort::Quick) == Winnability::Unwinnable;
        if !position.has_legal_move() {
            let mate = Outcome::win(!position.side_to_move(), Reason::Checkmate);
            Some(if position.is_check() { mate } else { Outcome::draw(Reason::Stalemate) })
        } else if Color::ALL.into_iter().all(cannot_mate) {
            Some(Outcome::draw(Reason::DeadPosition))
        } else if self.occurrences() >= FIVEFOLD {
            Some(Outcome::draw(Reason::Fivefold))
        } else if position.halfmove_clock() >= SEVENTY_FIVE_MOVES {
            Some(Outcome::draw(Reason::SeventyFiveMoves))
        } else {
            None
        }
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::START)
    }
}

/// Draw offers (Articles 5.2.3 and 9.1).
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

/// Losses away from the board.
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

/// A claim of a draw by the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    /// Its grounds.
    pub kind: ClaimKind,
    /// The move that would bring the grounds about; `None` if they are on the board.
    pub announced: Option<Move>,
}

/// The grounds of a [`Claim`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClaimKind {
    /// The same position for the third time.
    Threefold,
    /// Fifty moves each with no capture or pawn move.
    FiftyMoves,
}

impl Game {
    /// The grounds on which a draw can be claimed for the position on the board, if there are any.
    pub fn claimable(&self) -> Option<ClaimKind> {
        let mut grounds = ClaimKind::grounds(self.position(), self.occurrences());
        grounds.next().filter(|_| self.outcome.is_none())
    }

    /// Every claim that would succeed: those on the board, then those by an announced move.
    pub fn claims(&self) -> Vec<Claim> {
        if self.outcome.is_some() {
            return Vec::new();
        }
        let position = self.position();
        let mut claims: Vec<_> =
            ClaimKind::grounds(position, self.occurrences()).map(Claim::from).collect();
        for mv in position.legal_moves() {
            let next = position.after(mv);
            let grounds = ClaimKind::grounds(&next, self.occurrences_of_next(&next));
            claims.extend(grounds.map(|kind| Claim { kind, announced: Some(mv) }));
        }
        claims
    }

    /// Ends the game as a draw if the claim is correct. An announced move is never played, so it
    /// supports the claim even if it would mate.
    pub fn claim(&mut self, claim: Claim) -> Result<Outcome, GameError> {
        self.ensure_in_play()?;
        if let Some(mv) = claim.announced {
            self.position_after(mv)?;
        }
        if !self.claims().contains(&claim) {
            return Err(GameError::WrongClaim(claim.kind));
        }
        self.end(Outcome::draw(claim.kind.into()))
    }
}

impl ClaimKind {
    fn grounds(position: &Position, occurrences: u32) -> impl Iterator<Item = Self> + use<> {
        let threefold = (occurrences >= 3).then_some(Self::Threefold);
        let fifty_moves = (position.halfmove_clock() >= 100).then_some(Self::FiftyMoves);
        threefold.into_iter().chain(fifty_moves)
    }
}

impl From<ClaimKind> for Claim {
    /// The claim for the position on the board.
    fn from(kind: ClaimKind) -> Self {
        Self { kind, announced: None }
    }
}

impl From<ClaimKind> for Reason {
    fn from(kind: ClaimKind) -> Self {
        match kind {
            ClaimKind::Threefold => Self::Threefold,
            ClaimKind::FiftyMoves => Self::FiftyMoves,
        }
    }
}

/// Why the Laws do not allow something in a [`Game`].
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
