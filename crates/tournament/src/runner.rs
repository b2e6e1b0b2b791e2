//! Playing many games at once.
//!
//! Each game has a thread of its own, which waits on one engine at a time. While a clock runs it
//! takes no lock and does no other work, so neither other games nor slow output cost an engine time.

use std::fs::File;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use plyforge_movegen::Color;
use plyforge_system::OneCore;
use plyforge_tablebase::Tablebase;
use plyforge_uci::{Engine, Identity, Launch, Log, printable};

use crate::player::{Player, is_standard_default, options_to_set};
use crate::{Error, Fixture, GameRecord, MatchConfig, Openings, Schedule, game};

/// A match whose engines have all started and taken their options. An engine that is started again
/// must be what it was then.
pub struct Runner {
    config: MatchConfig,
    schedule: Schedule,
    openings: Openings,
    tables: Option<Tablebase>,
    /// Each with its engine's options and identity.
    launches: Vec<Launch>,
    identities: Vec<Identity>,
    /// The options that engines were to be given, and do without.
    missing_options: Vec<(usize, String)>,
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
    /// The PGN file has this CRC-32, once it holds the game that is about to be reported.
    Checksum(u32),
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
            tables: open_tables(&config)?,
            config,
            openings,
            launches: Vec::new(),
            identities: Vec::new(),
            missing_options: Vec::new(),
            conditions: String::new(),
            should_stop: Arc::new(should_stop),
            halt: Arc::default(),
            idle: Mutex::default(),
        };
        let (mut idle, mut threads_and_hash, mut declared) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..runner.config.engines.len() {
            let launch = runner.launch(index, log)?;
            let player = runner.enter(index, launch, identities.get(index));
            let player = player.map_err(|error| runner.blame(index, error))?;
            threads_and_hash.push(["Threads", "Hash"].map(|name| player.value_of(name)));
            declared.push(player.engine.options().iter().map(|it| it.name.clone()).collect());
            runner.put_by(player, &mut idle);
        }
        runner.missing_options = missing_options(&runner.config, &declared)?;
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

    /// The options that engines were to be given and do without, each with its engine's index.
    pub fn missing_options(&self) -> &[(usize, String)] {
        &self.missing_options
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
        let work = |slot| {
            let mut idle = lock(&self.idle).pop().unwrap_or_default();
            // Engines keep the cores of the thread that starts them.
            let _cores = self.pin(slot).inspect(|_| idle.clear());
            let mut games = std::iter::from_fn(|| lock(&shared).games.next());
            let play = |game| self.play_game(self.schedule.fixture(game), &[], &mut idle, tell);
            if let Err(error) = games.try_for_each(play) {
                end(Err(error), &mut lock(&shared));
            }
        };
        thread::scope(|scope| {
            let spawn =
                |slot| thread::Builder::new().spawn_scoped(scope, move || work(slot)).map(drop);
            if let Err(error) = (1..threads).try_for_each(spawn) {
                end(Err(Error::Thread(error)), &mut lock(&shared));
            }
            work(0);
        });
        shared.into_inner().unwrap_or_else(PoisonError::into_inner).outcome.unwrap_or(Ok(()))
    }

    /// Keeps this thread on the cores of one of the games that are played at once, if asked to.
    fn pin(&self, slot: usize) -> Option<OneCore> {
        let (cores, each) = (self.config.pinned_cores()?, self.config.cores_per_game());
        let each = each.min(cores.len());
        OneCore::among(&Vec::from_iter(cores.into_iter().cycle().skip(slot * each).take(each)))
    }

    fn launch(&self, index: usize, log: Option<&Log>) -> Result<Launch, Error> {
        let (halt, should_stop) = (Arc::clone(&self.halt), Arc::clone(&self.should_stop));
        let engine = &self.config.engines[index];
        let launch = log.cloned().into_iter().fold(self.config.launch(engine), Launch::log);
        let launch = launch.stop_when(move || halt.load(Ordering::Relaxed) || should_stop());
        let Some(path) = engine.stderr.as_ref().map(|path| self.config.path(path)) else {
            return Ok(launch);
        };
        let file = File::options().create(true).append(true).open(&path);
        Ok(launch.stderr(file.map_err(Error::writing(&path))?))
    }

    /// Starts an engine for the first time, and settles how it is started from then on.
    fn enter(
        &mut self,
        index: usize,
        mut launch: Launch,
        earlier: Option<&Identity>,
    ) -> Result<Player, plyforge_uci::Error> {
        let (config, timeouts) = (&self.config.engines[index], self.config.timeouts);
        let mut engine = Engine::start(&launch)?;
        for (name, value) in options_to_set(config, &engine, self.openings.is_chess960) {
            engine.set_option(&name, &value)?;
            launch = launch.option(name, value);
        }
        launch = launch.timeout(config.scaled(timeouts.startup.max(timeouts.new_game)));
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
        let mut players = [self.player(white, idle)?, self.player(black, idle)?];
        for player in &mut players {
            let set = player.set_options(options.get(player.index).map_or(&[], Vec::as_slice));
            set.map_err(|error| self.blame(player.index, error))?;
        }
        tell(Event::Started(fixture));
        let books = (&self.openings, self.tables.as_ref());
        let (record, unfit) = game::play(&self.config, fixture, books, &mut players)?;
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
        Error::of_engine(&self.config.engines[index].name, error)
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

fn open_tables(config: &MatchConfig) -> Result<Option<Tablebase>, Error> {
    let folders = &config.tablebases.folders;
    let list = env::join_paths(folders.iter().map(|folder| config.path(folder)));
    let list = list.map_err(|error| Error::Flags(format!("-tb: {error}")))?;
    (!folders.is_empty()).then(|| Tablebase::open(list).map_err(Error::Tablebase)).transpose()
}

/// An engine may do without an option that another has, or that asks for what it does anyway.
/// Any other is taken to be misspelt.
fn missing_options(
    config: &MatchConfig,
    declared: &[Vec<String>],
) -> Result<Vec<(usize, String)>, Error> {
    let mut missing = Vec::new();
    for (index, (engine, own)) in config.engines.iter().zip(declared).enumerate() {
        for (name, value) in &engine.options {
            let has_it =
                |names: &Vec<String>| names.iter().any(|it| it.eq_ignore_ascii_case(name.trim()));
            // OpenBench offers its tables to every engine.
            let is_offer = config.reporting.is_test_env && name.starts_with("Syzygy");
            if !declared.iter().any(has_it) && !is_standard_default(name, value) && !is_offer {
                let known = Vec::from_iter(own.iter().map(|name| printable(name))).join(", ");
                let known = if known.is_empty() { "none".to_owned() } else { known };
                return Err(Error::NoSuchOption(engine.name.clone(), name.clone(), known));
            }
            missing.extend((!has_it(own)).then(|| (index, name.clone())));
        }
    }
    Ok(missing)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
