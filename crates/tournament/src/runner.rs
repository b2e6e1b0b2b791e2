//! Playing many games at once.
//!
//! Each game has a thread of its own, which waits on one engine at a time. While a clock runs it
//! takes no lock and does no other work, so neither other games nor slow output cost an engine time.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use plyforge_movegen::Color;
use plyforge_uci::{Launch, printable};

use crate::seat::{Seat, is_interruption};
use crate::{Batch, Fixture, Introduction, Plan, Record, game};

/// A match whose engines have all started and taken their options.
#[derive(Debug)]
pub struct Runner<'a> {
    plan: &'a Plan,
    launches: Vec<Launch>,
    /// The caller's request to stop.
    stop: Arc<AtomicBool>,
    /// Our own, once the match needs no more games.
    halt: Arc<AtomicBool>,
    introductions: Vec<Introduction>,
    seats: Vec<Seat<'a>>,
}

/// News from a match.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A game begins.
    Started(Fixture),
    /// A game has ended.
    Finished(Fixture, &'a Record),
}

/// Why a match did not run to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The engine with this name did not start or take its options, or could not be logged.
    #[error("engine {}: {}", printable(.0), .1)]
    Engine(String, plyforge_uci::Error),
    /// The engine with this name crashed, hung or flooded in this game, and the plan does not
    /// recover.
    #[error("engine {} failed in game {}; with -recover it would be restarted", printable(.0), .1)]
    Fault(String, u64),
    /// The caller asked it to stop.
    #[error("interrupted before the end")]
    Interrupted,
    /// The system gave no more threads.
    #[error("cannot start a thread for each game: {0}; lower the concurrency")]
    Thread(io::Error),
}

/// What the threads share.
struct Desk<Games, Listener> {
    games: Games,
    /// Gone once it has asked to stop.
    listener: Option<Listener>,
    error: Option<Error>,
}

/// The most engines that a thread keeps waiting for a later game.
const MAX_IDLE_SEATS: usize = 4;

impl Plan {
    /// Starts each engine once, so that one that cannot play is found before the first game.
    /// Setting `stop` ends any wait, now or later.
    pub fn start(&self, stop: &Arc<AtomicBool>) -> Result<Runner<'_>, Error> {
        let (stop, halt) = (Arc::clone(stop), Arc::<AtomicBool>::default());
        let launches = self.players.iter().map(|player| {
            let flags = [&stop, &halt].map(Arc::clone);
            let should_stop = move || flags.iter().any(|flag| flag.load(Ordering::Relaxed));
            player.launch.clone().label(&player.name).stop_when(should_stop)
        });
        let (launches, introductions, seats) = (launches.collect(), Vec::new(), Vec::new());
        let mut runner = Runner { plan: self, launches, stop, halt, introductions, seats };
        for player in 0..self.players.len() {
            let seat = runner.seat(player, &mut Vec::new())?;
            runner.introductions.push(seat.introduction());
            put_by(seat, &mut runner.seats);
        }
        Ok(runner)
    }
}

impl<'a> Runner<'a> {
    /// One for each player.
    pub fn introductions(&self) -> &[Introduction] {
        &self.introductions
    }

    /// Plays these encounters on the calling thread, whatever an SPRT would say. The engines stay
    /// for the next batch.
    pub fn play_batch(&mut self, encounters: Range<u64>) -> Result<Batch, Error> {
        let (schedule, games) = (&self.plan.schedule, RefCell::new(Vec::new()));
        let keep = |event: Event<'_>| {
            if let Event::Finished(_, record) = event {
                games.borrow_mut().push(record.clone());
            }
        };
        let mut idle = std::mem::take(&mut self.seats);
        for game in schedule.games_of(encounters) {
            self.play_game(schedule.fixture(game), &mut idle, keep)?;
            self.pause();
        }
        self.seats = idle;
        Ok(Batch { games: games.into_inner() })
    }

    /// Plays the games with these numbers, as many at once as the plan says. `listener` hears of one
    /// event at a time; if it breaks, the games in play are given up and it hears no more.
    pub fn play(
        mut self,
        games: impl Iterator<Item = u64> + Send,
        listener: impl FnMut(Event<'_>) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let threads = self.plan.concurrency.min(games.size_hint().1.unwrap_or(usize::MAX));
        let desk = Mutex::new(Desk { games, listener: Some(listener), error: None });
        let seats = std::mem::take(&mut self.seats);
        thread::scope(|scope| {
            for _ in 1..threads {
                let work = || self.work(&desk, Vec::new());
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                    self.fail(&desk, Error::Thread(error));
                    break;
                }
            }
            self.work(&desk, seats);
        });
        let desk = desk.into_inner().unwrap_or_else(PoisonError::into_inner);
        desk.error.filter(|_| desk.listener.is_some()).map_or(Ok(()), Err)
    }

    fn work<Games, Listener>(&self, desk: &Mutex<Desk<Games, Listener>>, mut idle: Vec<Seat<'a>>)
    where
        Games: Iterator<Item = u64>,
        Listener: FnMut(Event<'_>) -> ControlFlow<()>,
    {
        let tell = |event: Event<'_>| {
            let listener = &mut lock(desk).listener;
            if listener.as_mut().is_some_and(|listener| listener(event).is_break()) {
                *listener = None;
                self.halt.store(true, Ordering::Relaxed);
            }
        };
        for game in std::iter::from_fn(|| lock(desk).games.next()) {
            if let Err(error) = self.play_game(self.plan.schedule.fixture(game), &mut idle, tell) {
                self.fail(desk, error);
                break;
            }
            self.pause();
        }
        idle.into_iter().for_each(|seat| seat.engine.quit());
    }

    fn play_game(
        &self,
        fixture: Fixture,
        idle: &mut Vec<Seat<'a>>,
        tell: impl Fn(Event<'_>),
    ) -> Result<(), Error> {
        if self.is_stopping() {
            return Err(Error::Interrupted);
        }
        let mut seats =
            [self.seat(fixture.players[0], idle)?, self.seat(fixture.players[1], idle)?];
        tell(Event::Started(fixture));
        let played = game::play(self.plan, fixture, &mut seats);
        let unfit = played.as_ref().ok().and_then(|played| played.1);
        for (side, seat) in Color::ALL.into_iter().zip(seats) {
            if Some(side) != unfit {
                put_by(seat, idle);
            }
        }
        let (record, _) = played.map_err(|error| self.blame(fixture.players[0], error))?;
        // A batch system's signal reaches the engines too, and their end is then no crash.
        if record.fault.is_some() && self.stop.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        tell(Event::Finished(fixture, &record));
        match record.fault {
            Some(fault) if record.summary.ending.is_fatal() && !self.plan.recover => {
                Err(Error::Fault(self.plan.players[fault.player].name.clone(), fixture.game))
            }
            _ => Ok(()),
        }
    }

    fn seat(&self, player: usize, idle: &mut Vec<Seat<'a>>) -> Result<Seat<'a>, Error> {
        if let Some(at) = idle.iter().position(|seat| seat.index == player) {
            return Ok(idle.remove(at));
        }
        let seat = Seat::take(self.plan, player, &self.launches[player]);
        seat.map_err(|error| self.blame(player, error))
    }

    fn blame(&self, player: usize, error: plyforge_uci::Error) -> Error {
        if is_interruption(&error) {
            return Error::Interrupted;
        }
        Error::Engine(self.plan.players[player].name.clone(), error)
    }

    fn fail<Games, Listener>(&self, desk: &Mutex<Desk<Games, Listener>>, error: Error) {
        lock(desk).error.get_or_insert(error);
        self.halt.store(true, Ordering::Relaxed);
    }

    fn is_stopping(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.halt.load(Ordering::Relaxed)
    }

    fn pause(&self) {
        let began = Instant::now();
        while let Some(left) = self.plan.pause.checked_sub(began.elapsed())
            && !self.is_stopping()
        {
            thread::sleep(left.min(Duration::from_millis(20)));
        }
    }
}

/// Keeps an engine for a later game, unless it is to start afresh.
fn put_by<'a>(seat: Seat<'a>, idle: &mut Vec<Seat<'a>>) {
    if seat.player().restarts {
        return seat.engine.quit();
    }
    if idle.len() == MAX_IDLE_SEATS {
        idle.remove(0).engine.quit();
    }
    idle.push(seat);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
