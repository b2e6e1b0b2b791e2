//! An engine as a person's opponent.

use std::ops::ControlFlow;
use std::time::Duration;

use plyforge_movegen::{Color, Move, Position};
use plyforge_rules::{Clock, Game};
use plyforge_uci::protocol::Score;
use plyforge_uci::{Clocks, Engine, Error, ErrorKind, Launch, Limits, Patience, Root};

/// With no clock and no other limit.
const USUAL_MOVE_TIME: Duration = Duration::from_secs(1);
/// How far past its time for a move an engine with no clock may go.
const OVERRUN: Duration = Duration::from_secs(30);

/// An engine that plays one side.
#[derive(Debug)]
pub struct Opponent {
    pub(crate) color: Color,
    /// Its last word on how it stands.
    pub(crate) score: Option<Score>,
    engine: Engine,
    limits: Limits,
}

impl Opponent {
    /// Starts the engine, for a game from `start`. `limits` hold it back, besides its clock.
    pub fn start(
        launch: &Launch,
        color: Color,
        limits: Limits,
        start: &Position,
    ) -> Result<Self, Error> {
        let mut engine = Engine::start(launch)?;
        engine.new_game_from(start)?;
        Ok(Self { color, score: None, engine, limits })
    }

    /// The name that it gave.
    pub fn name(&self) -> &str {
        self.engine.name().unwrap_or("Engine")
    }

    /// Its move, unless its flag falls first.
    pub(crate) fn think(&mut self, game: &Game, clock: &Clock) -> Result<Option<Move>, Error> {
        let (limits, time_to_flag) = (self.limits_under(clock), clock.time_to_flag(self.color));
        let allowed = time_to_flag.or(limits.move_time.map(|time| time.saturating_add(OVERRUN)));
        let patience = Patience::Within(allowed.unwrap_or(Duration::MAX));
        let root = Root::after(*game.start(), game.moves());
        let answer = self.engine.search(&root, &limits, patience, |_, info| {
            let best = info.filter(|info| info.multipv.is_none_or(|rank| rank == 1));
            self.score = best.and_then(|info| info.score).or(self.score);
            ControlFlow::Continue(())
        });
        let is_late = |error: &Error| matches!(error.kind(), ErrorKind::Overdue { .. });
        match answer {
            Err(error) if is_late(&error) && time_to_flag.is_some() => Ok(None),
            answer => Ok(Some(answer?.best_move)),
        }
    }

    /// It takes a draw when it is clearly worse or, after the opening, no better.
    pub(crate) fn wants_draw(&self, game: &Game) -> bool {
        let at_most = if game.position().fullmove_number() < 30 { -100 } else { 0 };
        self.score.is_some_and(|score| match score {
            Score::Centipawns(score) => score <= at_most,
            Score::Mate(moves) => moves <= 0,
        })
    }

    /// It claims a draw unless it is better.
    pub(crate) fn wants_to_claim(&self) -> bool {
        matches!(self.score, Some(Score::Centipawns(..=0) | Score::Mate(..=0)))
    }

    fn limits_under(&self, clock: &Clock) -> Limits {
        let mut limits = self.limits;
        if let Some(fixed) = clock.control(self.color).move_time() {
            // The answer has to be back before the time is up.
            limits.move_time = Some(limits.move_time.unwrap_or(fixed).min(fixed.mul_f64(0.8)));
        } else if let Some(own) = clock.remaining(self.color) {
            limits.clocks = Some(Clocks {
                time: Color::ALL.map(|color| clock.remaining(color).unwrap_or(own)),
                increment: Color::ALL
                    .map(|color| clock.increment(color).saturating_add(clock.delay(color))),
                moves_to_go: clock.moves_to_go(self.color),
            });
        } else if limits == Limits::default() {
            limits.move_time = Some(USUAL_MOVE_TIME);
        }
        limits
    }
}
