//! A game: its moves, and the endings that the board itself brings about.

mod claims;
mod error;
mod losses;
mod offers;

pub use claims::{Claim, ClaimKind};
pub use error::GameError;
use plyforge_movegen::{Color, Move, Position};

use crate::{Effort, Outcome, Reason, Winnability, can_mate};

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
