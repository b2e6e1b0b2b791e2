//! Making a book: distinct openings that an engine scores within a window.

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::time::Duration;
use std::{panic, thread};

use plyforge_movegen::{Color, Position};
use plyforge_uci::protocol::Score;
use plyforge_uci::{Engine, Launch, Limits, Patience, Root};

use super::generate::random_line;
use super::{OpeningsConfig, read_book};
use crate::Error;

/// Where a book's openings come from, and which of them are kept.
#[derive(Clone, Debug)]
pub struct BookConfig {
    /// Games or positions to take them from, in place of random play.
    pub from: Option<PathBuf>,
    /// The moves to play, or to take from each game.
    pub plies: usize,
    /// Whether the openings are Chess960.
    pub is_chess960: bool,
    /// What decides the random play, or the order of the games.
    pub seed: u64,
    /// The scores that are kept, in centipawns for White.
    pub window: RangeInclusive<i32>,
    /// The engine that gives the scores.
    pub judge: Launch,
    /// How long it searches each.
    pub limits: Limits,
    /// How many copies of it work at once.
    pub threads: usize,
}

/// Gives a book's openings one at a time, each with its score for White, until no more can be
/// found. With a deterministic engine they are the same on any number of threads.
pub struct BookMaker {
    config: BookConfig,
    candidates: Box<dyn Iterator<Item = Position>>,
    seen: HashSet<u64>,
    engines: Vec<Engine>,
    /// Those that are found and not yet given, the next one last.
    found: Vec<(Position, i32)>,
    /// The candidates since the last that was kept.
    misses: usize,
    warnings: Vec<String>,
}

/// Random play has no end, so it is given up after this many candidates in a row are no use.
const MAX_MISSES: usize = 5000;
/// The candidates that each engine takes at a time.
const BATCH: usize = 8;

impl BookMaker {
    /// Reads the file, if there is one, and starts the engines.
    pub fn start(config: BookConfig) -> Result<Self, Error> {
        let BookConfig { plies, is_chess960, seed, .. } = config;
        let (candidates, warnings): (Box<dyn Iterator<Item = _>>, _) = match &config.from {
            Some(path) => {
                let reading =
                    OpeningsConfig { plies: Some(plies), is_chess960, ..Default::default() };
                let (mut openings, warnings) = read_book(path, &reading)?;
                // A shorter game has ended, or is cut off; a bare position is taken as it is.
                openings.retain(|opening| [0, plies].contains(&opening.moves.len()));
                fastrand::Rng::with_seed(seed).shuffle(&mut openings);
                (Box::new(openings.into_iter().map(|opening| opening.end())), warnings)
            }
            None => {
                let mut random = fastrand::Rng::with_seed(seed);
                let next = move || Some(random_line(plies, is_chess960, &mut random));
                (Box::new(std::iter::from_fn(next).flatten().map(|it| it.end())), Vec::new())
            }
        };
        let engines = (0..config.threads.max(1)).map(|_| start_judge(&config.judge));
        let engines = engines.collect::<Result<_, _>>().map_err(|error| blame(&config, error))?;
        let (seen, found) = Default::default();
        Ok(Self { config, candidates, seen, engines, found, misses: 0, warnings })
    }

    /// What was amiss in the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Judges some more candidates, and tells whether there were any.
    fn judge_batch(&mut self) -> Result<bool, plyforge_uci::Error> {
        let drawn = Vec::from_iter(self.candidates.by_ref().take(BATCH * self.engines.len()));
        let is_new = |position: &&Position| self.seen.insert(position.key());
        let batch = Vec::from_iter(drawn.iter().filter(is_new).copied());
        let (limits, share) =
            (&self.config.limits, batch.len().div_ceil(self.engines.len()).max(1));
        let scores = thread::scope(|scope| {
            let work =
                self.engines.iter_mut().zip(batch.chunks(share)).map(|(engine, positions)| {
                    scope.spawn(move || {
                        Vec::from_iter(positions.iter().map(|it| score(engine, it, limits)))
                    })
                });
            let results = Vec::from_iter(work).into_iter().map(|thread| thread.join());
            results
                .flat_map(|it| it.unwrap_or_else(|it| panic::resume_unwind(it)))
                .collect::<Result<Vec<_>, _>>()
        })?;
        let scored = batch.into_iter().zip(scores).filter_map(|(it, score)| Some((it, score?)));
        self.found = scored.filter(|(_, score)| self.config.window.contains(score)).rev().collect();
        self.misses = if self.found.is_empty() { self.misses + drawn.len() } else { 0 };
        Ok(!drawn.is_empty() && (self.config.from.is_some() || self.misses < MAX_MISSES))
    }
}

impl Iterator for BookMaker {
    type Item = Result<(Position, i32), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.found.is_empty() {
            match self.judge_batch() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(blame(&self.config, error))),
            }
        }
        self.found.pop().map(Ok)
    }
}

impl std::fmt::Debug for BookMaker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BookMaker").field("config", &self.config).finish_non_exhaustive()
    }
}

/// A move from its own book would come with no score, and more threads with a different one.
fn start_judge(launch: &Launch) -> Result<Engine, plyforge_uci::Error> {
    let mut engine = Engine::start(launch)?;
    for (name, value) in [("OwnBook", "false"), ("Threads", "1")] {
        let is_given = launch.options().iter().any(|option| option.0.eq_ignore_ascii_case(name));
        if engine.option(name).is_some() && !is_given {
            engine.set_option(name, value)?;
        }
    }
    Ok(engine)
}

/// For White, unless it is a mate or the engine gives none.
fn score(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
) -> Result<Option<i32>, plyforge_uci::Error> {
    let (mut score, patience) = (None, Patience::Progress(Duration::from_secs(60)));
    engine.new_game_from(position)?;
    engine.search(&Root::new(*position), limits, patience, |_, info| {
        let is_main = |info: &&plyforge_uci::protocol::Info| {
            info.bound.is_none() && info.multipv.is_none_or(|rank| rank <= 1)
        };
        score = info.filter(is_main).and_then(|info| info.score).or(score);
        match info.is_some_and(|info| limits.are_passed_by(info)) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    })?;
    let Some(Score::Centipawns(score)) = score else { return Ok(None) };
    Ok(Some(if position.side_to_move() == Color::White { score } else { score.saturating_neg() }))
}

fn blame(config: &BookConfig, error: plyforge_uci::Error) -> Error {
    Error::of_engine(&config.judge.to_string(), error)
}
