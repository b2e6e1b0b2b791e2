//! The engine as an opponent.

use std::time::{Duration, Instant};

use anyhow::anyhow;
use plyforge_movegen::{Color, Move};
use plyforge_rules::{Clock, Game};
use plyforge_uci::protocol::{Command, Go, Reply, Score};
use plyforge_uci::{Engine, ErrorKind, Launch, printable};

use crate::exit::Failure;
use crate::options::{duration, engine};

/// With no clock and no other limit.
const USUAL_MOVE_TIME: Duration = Duration::from_secs(1);
/// How far past its time for a move an engine with no clock may go.
const PATIENCE: Duration = Duration::from_secs(30);
const NO_DEADLINE: Duration = Duration::from_hours(24);

/// Limits on the engine's search, besides its clock.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct Strength {
    /// Let the engine search only this many plies deep
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,

    /// Let the engine search only this many nodes a move
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Let the engine think this long about each move [default: 1s, if nothing else limits it]
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    time: Option<Duration>,
}

pub(super) struct Machine {
    pub(super) color: Color,
    engine: Engine,
    strength: Strength,
    /// Its last word on how it stands.
    score: Option<Score>,
}

/// Why the engine gave no move.
pub(super) enum NoMove {
    OutOfTime,
    Interrupted,
    Broken(Failure),
}

impl Machine {
    pub(super) fn start(
        launch: &Launch,
        color: Color,
        strength: Strength,
        game: &Game,
    ) -> Result<Self, Failure> {
        let mut engine = Engine::start(launch).map_err(engine::failure)?;
        if game.start().is_chess960() {
            engine.set_option("UCI_Chess960", "true").map_err(engine::failure)?;
        }
        engine.new_game().map_err(engine::failure)?;
        Ok(Self { color, engine, strength, score: None })
    }

    pub(super) fn name(&self) -> &str {
        self.engine.name().unwrap_or("Engine")
    }

    pub(super) fn think(&mut self, game: &Game, clock: &Clock) -> Result<Move, NoMove> {
        let (go, time_to_flag) = (self.go(clock), clock.time_to_flag(self.color));
        let allowed = time_to_flag.or(go.move_time.map(|time| time + PATIENCE));
        let deadline = Instant::now() + allowed.unwrap_or(NO_DEADLINE).min(NO_DEADLINE);
        let moves = game.moves().iter().map(|&mv| game.start().uci(mv));
        let position = Command::position(game.start(), moves);
        let answer = self.engine.search_text(position, go, deadline, |line| {
            if let Some(Reply::Info(info)) = Reply::parse(line)
                && info.multipv.is_none_or(|rank| rank == 1)
            {
                self.score = info.score.or(self.score);
            }
        });
        let answer = answer.map_err(|error| match error.kind() {
            ErrorKind::Timeout if time_to_flag.is_some() => NoMove::OutOfTime,
            ErrorKind::Interrupted => NoMove::Interrupted,
            _ => NoMove::Broken(engine::failure(error)),
        })?;
        let named = answer.split_whitespace().nth(1).and_then(|text| text.parse().ok());
        named.and_then(|mv| game.position().find_uci(mv)).ok_or_else(|| {
            let (answer, position) = (printable(answer), game.position());
            NoMove::Broken(Failure::CannotRun(anyhow!(
                "the engine's `{answer}` is no legal move in {position}"
            )))
        })
    }

    /// It takes a draw when it is clearly worse or, after the opening, no better.
    pub(super) fn wants_draw(&self, game: &Game) -> bool {
        let at_most = if game.position().fullmove_number() < 30 { -100 } else { 0 };
        self.score.is_some_and(|score| match score {
            Score::Centipawns(score) => score <= at_most,
            Score::Mate(moves) => moves <= 0,
        })
    }

    /// It claims a draw unless it is better.
    pub(super) fn wants_to_claim(&self) -> bool {
        matches!(self.score, Some(Score::Centipawns(..=0) | Score::Mate(..=0)))
    }

    /// After a take-back, its score is for a position that is gone.
    pub(super) fn forget(&mut self) {
        self.score = None;
    }

    pub(super) fn quit(self) {
        self.engine.quit();
    }

    fn go(&self, clock: &Clock) -> Go {
        let (Strength { depth, nodes, time }, mut go) = (self.strength, Go::default());
        (go.depth, go.nodes, go.move_time) = (depth, nodes, time);
        if let Some(fixed) = clock.control(self.color).move_time() {
            // The answer has to be back before the time is up.
            go.move_time = Some(time.unwrap_or(fixed).min(fixed.mul_f64(0.8)));
        } else if let Some(own) = clock.remaining(self.color) {
            // To some engines, no time means no limit.
            let shown = |color| clock.remaining(color).unwrap_or(own).max(Duration::from_millis(1));
            go.time = Color::ALL.map(|color| Some(shown(color)));
            go.increment = Color::ALL
                .map(|color| Some(clock.increment(color).saturating_add(clock.delay(color))));
            go.moves_to_go = clock.moves_to_go(self.color);
        } else if go == Go::default() {
            go.move_time = Some(USUAL_MOVE_TIME);
        }
        go
    }
}
