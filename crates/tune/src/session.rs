//! One run of a tune: from its request or its journal, through its games, to its result.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;

use plyforge_io::{ClaimError, Claims};
use plyforge_tournament::{
    self as tournament, GameRecord, LogLevel, MatchConfig, MatchLog, Notice, Outputs, Runner,
    warnings,
};

use crate::journal::{self, Journal};
use crate::{Error, Pairing, Request, Setup, TuneResult, Tuning};

/// A tune that is ready to start: a new one, or one that goes on from its journal.
#[derive(Debug)]
pub struct Tune {
    request: Request,
    config: MatchConfig,
    path: PathBuf,
    saved: Option<(Journal, Setup)>,
}

/// A tune whose engines have started, and whose files are open.
#[derive(Debug)]
pub struct Session {
    setup: Setup,
    runner: Runner,
    /// Makes the runner give up the games in play.
    halt: Arc<AtomicBool>,
    ledger: Ledger,
    notices: Vec<Notice>,
}

/// Hands out the pairs, and takes them back.
#[derive(Debug)]
struct Ledger {
    tuning: Tuning,
    /// Every pair before this one has been handed out.
    next: u64,
    /// The later ones that an earlier run played.
    played: BTreeSet<u64>,
    journal: Journal,
    outputs: Outputs,
    log: MatchLog,
    replays: usize,
    /// The first reason to stop early.
    error: Option<Error>,
}

impl Tune {
    /// The tune that is saved in `journal`, which is then locked. If there is no such file, it is
    /// a new tune that will be saved there, or by default under a free name.
    pub fn new(request: Request, journal: Option<&Path>) -> Result<Self, Error> {
        let saved = journal.filter(|path| path.exists()).map(Journal::open).transpose()?;
        if let (Some(path), None, None) = (journal, &saved, &request.engine) {
            return Err(Error::Resume(path.to_owned(), "there is no such file".into()));
        }
        let config = request.config(saved.as_ref().map(|(_, setup)| setup))?;
        let path = journal.map_or_else(Journal::free_name, Path::to_owned);
        Ok(Self { request, config, path, saved })
    }

    /// The terms of its games.
    pub fn config(&self) -> &MatchConfig {
        &self.config
    }

    /// Claims the files that it reads, runs and writes, but for its page.
    pub fn claim_files(&self, claims: &mut Claims) -> Result<(), ClaimError> {
        self.request.claim_files(claims)?;
        self.config.claim_files(claims)?;
        claims.output("--resume", &self.path, journal::KIND)
    }

    /// Does all that can fail before the first game. Once `should_stop` is true, any wait ends.
    pub fn start(
        self,
        should_stop: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Result<Session, Error> {
        let (journal, saved) = self.saved.unzip();
        let (halt, log) =
            (Arc::<AtomicBool>::default(), MatchLog::open(&self.config, saved.is_none())?);
        let is_halted = Arc::clone(&halt);
        let should_stop = Arc::new(move || is_halted.load(Ordering::Relaxed) || should_stop());
        let exchange = log.for_exchange(&self.config);
        let (setup, runner, notices) =
            Setup::start(&self.request, self.config, saved.as_ref(), exchange, should_stop)?;
        let (mut tuning, outputs) = (Tuning::new(&setup), Outputs::open(&setup.config)?);
        let (mut next, mut played) = (0, BTreeSet::new());
        let journal = if let Some(mut journal) = journal {
            journal.replay(|games| {
                let fits =
                    tuning.record(games).is_some_and(|pair| pair >= next && played.insert(pair));
                pass_over(&mut played, &mut next);
                fits
            })?;
            journal
        } else {
            let journal = Journal::create(&self.path, &setup)?;
            outputs.begin(&setup.config)?;
            journal
        };
        let ledger =
            Ledger { tuning, next, played, journal, outputs, log, replays: 0, error: None };
        Ok(Session { setup, runner, halt, ledger, notices })
    }
}

impl Session {
    /// Its settings.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// What came up while it started.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The tune so far.
    pub fn tuning(&self) -> &Tuning {
        &self.ledger.tuning
    }

    /// What it shows.
    pub fn result(&self) -> TuneResult {
        self.tuning().result()
    }

    /// Where it is saved.
    pub fn journal(&self) -> &Path {
        &self.ledger.journal.path
    }

    /// Plays the pairs that are left. Each is on disk before `listener` hears of it, and of what
    /// the engines did wrong in it.
    pub fn play(&mut self, listener: impl FnMut(&Tuning, &[String]) + Send) -> Result<(), Error> {
        let Self { setup, runner, halt, ledger, .. } = self;
        let (shared, news) = (Mutex::new((&mut *ledger, listener)), Condvar::new());
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let conclude = |ledger: &mut Ledger, outcome: Result<(), Error>| {
            ledger.error = ledger.error.take().or(outcome.err());
            halt.store(ledger.is_over(), Ordering::Relaxed);
            news.notify_all();
        };
        let work = || {
            let mut guard = lock();
            while !guard.0.is_over() && guard.0.next < setup.pairs() {
                // A pair that is not ready waits for one in play, whose thread will give word.
                let Some((pair, Pairing { opening, options })) = guard.0.hand_out() else {
                    guard = news.wait(guard).unwrap_or_else(PoisonError::into_inner);
                    continue;
                };
                drop(guard);
                let games = runner.play_encounter(pair, opening, &options);
                guard = lock();
                let (ledger, listener) = &mut *guard;
                if !ledger.is_over() {
                    let games = games.map_err(Error::from);
                    let taken =
                        games.and_then(|games| ledger.take(&setup.config, &games, listener));
                    conclude(ledger, taken);
                }
            }
        };
        thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).map(drop);
            if let Err(error) = (1..setup.config.concurrency).try_for_each(spawn) {
                conclude(lock().0, Err(tournament::Error::Thread(error).into()));
            }
            work();
        });
        drop(shared);
        let outcome = ledger.error.take().map_or(Ok(()), Err);
        outcome.inspect_err(|error| ledger.log.write(LogLevel::Errors, &error.to_string()))
    }
}

impl Ledger {
    fn is_over(&self) -> bool {
        self.error.is_some() || self.tuning.is_finished()
    }

    fn hand_out(&mut self) -> Option<(u64, Pairing)> {
        let (pair, pairing) = (self.next, self.tuning.pairing(self.next)?);
        self.next += 1;
        pass_over(&mut self.played, &mut self.next);
        Some((pair, pairing))
    }

    /// The games go to their files first: a kill may then repeat a pair there, but loses none.
    fn take(
        &mut self,
        config: &MatchConfig,
        games: &[GameRecord],
        listener: &mut impl FnMut(&Tuning, &[String]),
    ) -> Result<(), Error> {
        games.iter().try_for_each(|game| self.outputs.append(game))?;
        let summaries = [games[0].summary, games[1].summary];
        self.journal.append(summaries)?;
        self.tuning.record(summaries);
        let warnings = games.iter().flat_map(|game| warnings(config, game, &mut self.replays));
        let warnings: Vec<_> = warnings.collect();
        warnings.iter().for_each(|warning| self.log.write(LogLevel::Warnings, warning));
        listener(&self.tuning, &warnings);
        if config.is_strict && !warnings.is_empty() {
            return Err(tournament::Error::Strict.into());
        }
        Ok(())
    }
}

/// Moves `next` past the pairs that have been played.
fn pass_over(played: &mut BTreeSet<u64>, next: &mut u64) {
    while played.remove(next) {
        *next += 1;
    }
}
