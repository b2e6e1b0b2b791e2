//! Playing many games at once.
//!
//! Each game has a thread of its own, which waits on one engine at a time. While a clock runs it
//! takes no lock and does no other work, so neither other games nor slow output cost an engine time.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use plyforge_movegen::Color;
use plyforge_uci::{Engine, ErrorKind, Identity, Launch, Log};

use crate::player::{Player, options_to_set};
use crate::{Error, Fixture, GameRecord, MatchConfig, Openings, Schedule, game};

/// A match whose engines have all started and taken their options. An engine that is started again
/// must be what it was then.
pub struct Runner {
    config: MatchConfig,
    schedule: Schedule,
    openings: Openings,
    /// Each with its engine's options and identity.
    launches: Vec<Launch>,
    identities: Vec<Identity>,
    conditions: String,
    /// The caller's request to stop.
    should_stop: Arc<dyn Fn() -> bool + Send + Sync>,
    /// Our own, once the match needs no more games.
    halt: Arc<AtomicBool>,
    /// The engines that threads have left running, for the next to take.
    idle: Mutex<Vec<Vec<Player>>>,
}

/// News from a match.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A game begins.
    Started(Fixture),
    /// An engine did wrong in the game that is about to be reported.
    Warning(&'a str),
    /// A game has ended.
    Finished(Fixture, &'a GameRecord),
}

/// What the threads share.
struct Shared<Games, Listener> {
    games: Games,
    /// Gone once it has asked to stop.
    listener: Option<Listener>,
    /// The first reason to stop.
    outcome: Option<Result<(), Error>>,
}

/// The most engines that a thread keeps waiting for a later game.
const MAX_IDLE_PLAYERS: usize = 4;

impl Runner {
    /// Starts each engine once, so that one that cannot play is found before the first game.
    ///
    /// `identities` are those that the engines had for earlier games, or none. `log` records the
    /// whole exchange. Once `should_stop` is true any wait ends, now or later.
    pub fn start(
        config: MatchConfig,
        openings: Openings,
        identities: &[Identity],
        log: Option<&Log>,
        should_stop: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        config.check()?;
        let mut runner = Self {
            schedule: config.schedule(),
            config,
            openings,
            launches: Vec::new(),
            identities: Vec::new(),
            conditions: String::new(),
            should_stop: Arc::new(should_stop),
            halt: Arc::default(),
            idle: Mutex::default(),
        };
        let (mut idle, mut threads_and_hash) = (Vec::new(), Vec::new());
        for index in 0..runner.config.engines.len() {
            let player = runner.enter(index, identities.get(index), log);
            let player = player.map_err(|error| runner.blame(index, error))?;
            threads_and_hash.push(["Threads", "Hash"].map(|name| player.value_of(name)));
            runner.put_by(player, &mut idle);
        }
        runner.conditions = runner.config.conditions_with(&threads_and_hash);
        lock(&runner.idle).push(idle);
        Ok(runner)
    }

    /// Its settings.
    pub fn config(&self) -> &MatchConfig {
        &self.config
    }

    /// What each engine is made of.
    pub fn identities(&self) -> &[Identity] {
        &self.identities
    }

    /// The limits, threads, hash and book, as in `8+0.08, 1t, 16MB, book.epd`.
    pub fn conditions(&self) -> &str {
        &self.conditions
    }

    /// Plays these encounters on the calling thread, whatever an SPRT would say. Any number of
    /// threads may call it at once; the engines stay for the next batch.
    pub fn play_batch(&self, encounters: Range<u64>) -> Result<Vec<GameRecord>, Error> {
        self.play_each(self.schedule.games_of(encounters).map(|it| self.schedule.fixture(it)), &[])
    }

    /// As [`Self::play_batch`] for one encounter, but from the opening with this index, and with
    /// further options for each engine. They stay set afterwards.
    pub fn play_encounter(
        &self,
        encounter: u64,
        opening: u64,
        options: &[Vec<(String, String)>],
    ) -> Result<Vec<GameRecord>, Error> {
        let games = self.schedule.games_of(encounter..encounter + 1);
        self.play_each(games.map(|it| Fixture { opening, ..self.schedule.fixture(it) }), options)
    }

    fn play_each(
        &self,
        fixtures: impl Iterator<Item = Fixture>,
        options: &[Vec<(String, String)>],
    ) -> Result<Vec<GameRecord>, Error> {
        let (mut idle, mut games) = (lock(&self.idle).pop().unwrap_or_default(), Vec::new());
        for fixture in fixtures {
            self.play_game(fixture, options, &mut idle, |event| {
                if let Event::Finished(_, record) = event {
                    games.push(record.clone());
                }
            })?;
        }
        lock(&self.idle).push(idle);
        Ok(games)
    }

    /// Plays the games with these numbers, as many at once as the match says. `listener` hears of
    /// one event at a time; if it breaks or fails, the games in play are given up.
    pub(crate) fn play(
        &self,
        games: impl Iterator<Item = u64> + Send,
        listener: impl FnMut(Event<'_>) -> Result<ControlFlow<()>, Error> + Send,
    ) -> Result<(), Error> {
        let threads = self.config.concurrency.min(games.size_hint().1.unwrap_or(usize::MAX));
        let shared = Mutex::new(Shared { games, listener: Some(listener), outcome: None });
        let end = |outcome, shared: &mut Shared<_, _>| {
            shared.outcome.get_or_insert(outcome);
            self.halt.store(true, Ordering::Relaxed);
        };
        let tell = |event: Event<'_>| {
            let shared = &mut *lock(&shared);
            let flow = shared.listener.as_mut().map(|listener| listener(event));
            if let Some(flow @ (Ok(ControlFlow::Break(())) | Err(_))) = flow {
                (shared.listener, shared.outcome) = (None, None);
                end(flow.map(drop), shared);
            }
        };
        let work = || {
            let mut idle = lock(&self.idle).pop().unwrap_or_default();
            let mut games = std::iter::from_fn(|| lock(&shared).games.next());
            let play = |game| self.play_game(self.schedule.fixture(game), &[], &mut idle, tell);
            if let Err(error) = games.try_for_each(play) {
                end(Err(error), &mut lock(&shared));
            }
        };
        thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).map(drop);
            if let Err(error) = (1..threads).try_for_each(spawn) {
                end(Err(Error::Thread(error)), &mut lock(&shared));
            }
            work();
        });
        shared.into_inner().unwrap_or_else(PoisonError::into_inner).outcome.unwrap_or(Ok(()))
    }

    /// Starts an engine for the first time, and settles how it is started from then on.
    fn enter(
        &mut self,
        index: usize,
        earlier: Option<&Identity>,
        log: Option<&Log>,
    ) -> Result<Player, plyforge_uci::Error> {
        let (config, halt, should_stop) =
            (&self.config, Arc::clone(&self.halt), Arc::clone(&self.should_stop));
        let launch = config.launch(&config.engines[index]);
        let launch = launch.stop_when(move || halt.load(Ordering::Relaxed) || should_stop());
        let mut launch = log.cloned().into_iter().fold(launch, Launch::log);

        let mut engine = Engine::start(&launch)?;
        for (name, value) in
            options_to_set(&config.engines[index], &engine, self.openings.is_chess960)
        {
            engine.set_option(&name, &value)?;
            launch = launch.option(name, value);
        }
        launch = launch.timeout(config.timeouts.startup.max(config.timeouts.new_game));
        engine.sync()?;
        let identity = earlier.cloned().unwrap_or_else(|| engine.identity());
        launch = launch.identity(identity.clone());
        if earlier.is_some() {
            drop(engine);
            engine = Engine::start(&launch)?;
        }
        self.launches.push(launch);
        self.identities.push(identity);
        Ok(Player::new(index, engine))
    }

    fn play_game(
        &self,
        fixture: Fixture,
        options: &[Vec<(String, String)>],
        idle: &mut Vec<Player>,
        mut tell: impl FnMut(Event<'_>),
    ) -> Result<(), Error> {
        if self.is_stopping() {
            return Err(Error::Interrupted);
        }
        let Fixture { game, players: [white, black], .. } = fixture;
        let opening = self.openings.get(fixture.opening);
        let mut players = [self.player(white, idle)?, self.player(black, idle)?];
        for player in &mut players {
            let set = player.set_options(options.get(player.index).map_or(&[], Vec::as_slice));
            set.map_err(|error| self.blame(player.index, error))?;
        }
        tell(Event::Started(fixture));
        let played = game::play(&self.config, fixture, &opening, &mut players);
        let (record, unfit) =
            played.map_err(|(side, error)| self.blame(fixture.players[side.index()], error))?;
        // A batch system's signal reaches the engines too, and their end is then no crash.
        if record.fault.is_some() && (self.should_stop)() {
            return Err(Error::Interrupted);
        }
        tell(Event::Finished(fixture, &record));
        if let Some(fault) = record.fault
            && record.summary.ending.is_fatal()
            && !self.config.recovers
        {
            return Err(Error::Fault(self.config.engines[fault.player].name.clone(), game));
        }
        let fit = Color::ALL.into_iter().zip(players).filter(|(side, _)| Some(*side) != unfit);
        fit.for_each(|(_, player)| self.put_by(player, idle));
        self.pause();
        Ok(())
    }

    fn player(&self, index: usize, idle: &mut Vec<Player>) -> Result<Player, Error> {
        if let Some(at) = idle.iter().position(|player| player.index == index) {
            return Ok(idle.remove(at));
        }
        let engine = Engine::start(&self.launches[index]);
        Ok(Player::new(index, engine.map_err(|error| self.blame(index, error))?))
    }

    /// Keeps an engine for a later game, unless it is to start afresh.
    fn put_by(&self, player: Player, idle: &mut Vec<Player>) {
        if !self.config.engines[player.index].restarts {
            idle.push(player);
            idle.drain(..idle.len().saturating_sub(MAX_IDLE_PLAYERS));
        }
    }

    fn blame(&self, index: usize, error: plyforge_uci::Error) -> Error {
        let name = self.config.engines[index].name.clone();
        match error.kind() {
            ErrorKind::Interrupted => Error::Interrupted,
            ErrorKind::Changed(change) => Error::EngineChanged(name, change.clone()),
            _ => Error::Engine(name, error),
        }
    }

    fn is_stopping(&self) -> bool {
        self.halt.load(Ordering::Relaxed) || (self.should_stop)()
    }

    fn pause(&self) {
        let began = Instant::now();
        while let Some(left) = self.config.wait.checked_sub(began.elapsed())
            && !self.is_stopping()
        {
            thread::sleep(left.min(Duration::from_millis(20)));
        }
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner").field("config", &self.config).finish_non_exhaustive()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
