//! A game that a person plays: turns, clocks, offers, claims and take-backs.

use std::time::{Duration, Instant};

use plyforge_movegen::{Color, Move};
use plyforge_notation::pgn;
use plyforge_notation::{Language, MoveError, MoveErrorKind, read_moves};
use plyforge_rules::{Clock, Game, GameError, Reason};
use plyforge_uci::ErrorKind;

use crate::Opponent;

/// A game under the Laws and on a running clock, in which moves may be taken back.
#[derive(Debug)]
pub struct CasualGame {
    game: Game,
    clock: Clock,
    /// For each move that was made here and stands, the clocks before it.
    earlier_clocks: Vec<Clock>,
    turn_began: Instant,
    opponent: Option<Opponent>,
}

/// What the person to move may do. A move is text, as it was typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action<'a> {
    /// Make a move.
    Move(&'a str),
    /// Make a move, and offer a draw with it.
    MoveAndOfferDraw(&'a str),
    /// Offer a draw, or accept the one on offer. An engine answers at once.
    Draw,
    /// Accept the draw on offer.
    Accept,
    /// Decline it.
    Decline,
    /// Claim a draw, perhaps by announcing a move.
    Claim(Option<&'a str>),
    /// Take back the last move, and an engine's reply to it.
    Undo,
    /// Give up.
    Resign,
}

/// Why an [`Action`] is not allowed. It has changed nothing.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// The Laws forbid it.
    #[error(transparent)]
    Laws(#[from] GameError),
    /// The move is illegal or ambiguous.
    #[error(transparent)]
    Move(MoveError),
    /// The text is nothing like a move.
    #[error(transparent)]
    Unreadable(MoveError),
    /// The text holds no move, or several.
    #[error("type one move at a time")]
    NotOneMove,
    /// No draw can be claimed.
    #[error("there are no grounds to claim a draw")]
    NoGrounds,
    /// The person has made no move yet.
    #[error("there is no move to take back")]
    NothingToUndo,
}

/// What an engine did with its turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EngineTurn {
    /// Whether it turned down an offer.
    pub declined_draw: bool,
    /// Its move, unless it took a draw or its flag fell.
    pub played: Option<Move>,
}

impl CasualGame {
    /// Goes on with `game`. With no `opponent`, people play both sides.
    pub fn new(game: Game, clock: Clock, opponent: Option<Opponent>) -> Self {
        Self { game, clock, earlier_clocks: Vec::new(), turn_began: Instant::now(), opponent }
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The side to move.
    pub fn mover(&self) -> Color {
        self.game.position().side_to_move()
    }

    /// The side that an engine plays, if one does.
    pub fn engine_color(&self) -> Option<Color> {
        self.opponent.as_ref().map(|opponent| opponent.color)
    }

    /// Starts the mover's clock, and says when the flag will fall.
    pub fn begin_turn(&mut self) -> Option<Instant> {
        self.turn_began = Instant::now();
        self.turn_began.checked_add(self.clock.time_to_flag(self.mover())?)
    }

    /// What a side's clock shows at this moment.
    pub fn time_left(&self, color: Color) -> Option<Duration> {
        let running = self.turn_began.elapsed().saturating_sub(self.clock.delay(color));
        let used = if color == self.mover() { running } else { Duration::ZERO };
        Some(self.clock.remaining(color)?.saturating_sub(used))
    }

    /// The mover's flag falls, unless the game is over.
    pub fn flag(&mut self) {
        let _ = self.game.flag(self.mover());
    }

    /// Does as the person to move asks, whose moves are in `language`.
    pub fn act(&mut self, action: Action<'_>, language: Language) -> Result<(), Refusal> {
        let (mover, position) = (self.mover(), *self.game.position());
        let read = |text| match read_moves(&position, text, language) {
            Ok(moves) if moves.len() == 1 => Ok(moves[0]),
            Ok(_) => Err(Refusal::NotOneMove),
            Err(why) if why.kind() == MoveErrorKind::Unreadable => Err(Refusal::Unreadable(why)),
            Err(why) => Err(Refusal::Move(why)),
        };
        match action {
            Action::Move(text) => _ = self.make(read(text)?, Game::play)?,
            Action::MoveAndOfferDraw(text) => {
                _ = self.make(read(text)?, Game::play_and_offer_draw)?;
            }
            Action::Draw if self.game.draw_offer() != Some(!mover) => {
                self.game.offer_draw(mover)?;
                self.put_offer_to_engine();
            }
            Action::Draw | Action::Accept => _ = self.game.accept_draw(mover)?,
            Action::Decline => self.game.decline_draw(mover)?,
            Action::Claim(text) => self.claim(text.map(read).transpose()?)?,
            Action::Undo => self.take_back()?,
            Action::Resign => _ = self.game.resign(mover)?,
        }
        Ok(())
    }

    /// Lets the engine think. It takes a draw if it wants one and may have it, and otherwise moves.
    /// An engine that fails forfeits, unless it was only interrupted.
    pub fn engine_turn(&mut self) -> Result<EngineTurn, plyforge_uci::Error> {
        let Some(opponent) = &mut self.opponent else { return Ok(EngineTurn::default()) };
        let thought = opponent.think(&self.game, &self.clock).inspect_err(|error| {
            if !matches!(error.kind(), ErrorKind::Interrupted) {
                let _ = self.game.forfeit(opponent.color);
            }
        });
        let wants_to_claim = opponent.wants_to_claim();
        let Some(mv) = thought? else {
            self.flag();
            return Ok(EngineTurn::default());
        };
        let declined_draw = self.put_offer_to_engine();
        if wants_to_claim {
            let _ = self.claim(Some(mv));
        }
        let is_made = self.game.outcome().is_none() && self.make(mv, Game::play) == Ok(true);
        Ok(EngineTurn { declined_draw, played: is_made.then_some(mv) })
    }

    /// The game so far with its clock readings, result and time controls.
    pub fn to_pgn(&self) -> pgn::Game {
        let (game, mut record) = (&self.game, pgn::Game::new(*self.game.start()));
        let untimed = std::iter::repeat_n(None, game.moves().len() - self.earlier_clocks.len());
        let clocks_after = self.earlier_clocks.iter().chain([&self.clock]).skip(1).map(Some);
        for (&mv, clock) in game.moves().iter().zip(untimed.chain(clocks_after)) {
            let reading = clock.and_then(|clock| clock.remaining(record.end().side_to_move()));
            let node = record.push(mv).expect("a game's moves are legal");
            if let Some(time) = reading {
                node.set_clock(Duration::from_millis(time.as_millis() as u64 / 100 * 100));
            }
        }
        match Color::ALL.map(|color| self.clock.control(color)) {
            [white, black] if white == black => record.set_tag("TimeControl", white),
            [white, black] => {
                record.set_tag("WhiteTimeControl", white);
                record.set_tag("BlackTimeControl", black);
            }
        }
        if let Some(outcome) = game.outcome() {
            record.main_line_mut().add_comment(&outcome.to_string());
            record.set_result(
                pgn::GameResult::from_text(&outcome.result.to_string()).unwrap_or_default(),
            );
        }
        let termination = match game.outcome().map(|outcome| outcome.reason) {
            None => "unterminated",
            Some(Reason::Timeout) => "time forfeit",
            Some(Reason::Forfeit) => "rules infraction",
            Some(_) => "normal",
        };
        record.set_tag("Termination", termination);
        record
    }

    /// Has the engine answer the person's offer, if one stands. Says whether it declined.
    fn put_offer_to_engine(&mut self) -> bool {
        let Some(opponent) = &self.opponent else { return false };
        let color = opponent.color;
        let accepts = opponent.wants_draw(&self.game) && self.game.accept_draw(color).is_ok();
        !accepts && self.game.decline_draw(color).is_ok()
    }

    /// Makes a move and presses the clock. Says whether it was in time.
    fn make(
        &mut self,
        mv: Move,
        play: fn(&mut Game, Move) -> Result<(), GameError>,
    ) -> Result<bool, GameError> {
        let mut clock = self.clock.clone();
        if clock.press(self.mover(), self.turn_began.elapsed()).is_err() {
            self.flag();
            return Ok(false);
        }
        play(&mut self.game, mv)?;
        self.earlier_clocks.push(std::mem::replace(&mut self.clock, clock));
        Ok(true)
    }

    fn claim(&mut self, announced: Option<Move>) -> Result<(), Refusal> {
        let mut claims = self.game.claims().into_iter();
        let claim = claims.find(|claim| claim.announced.is_none() || claim.announced == announced);
        self.game.claim(claim.ok_or(Refusal::NoGrounds)?)?;
        Ok(())
    }

    /// The clocks go back with the moves.
    fn take_back(&mut self) -> Result<(), Refusal> {
        let plies = if self.opponent.is_some() { 2 } else { 1 };
        let kept = self.earlier_clocks.len().checked_sub(plies).ok_or(Refusal::NothingToUndo)?;
        for clock in self.earlier_clocks.drain(kept..).rev() {
            self.game.undo();
            self.clock = clock;
        }
        // The engine's score is for a position that is gone.
        self.opponent.iter_mut().for_each(|opponent| opponent.score = None);
        Ok(())
    }
}
