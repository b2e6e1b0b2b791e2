//! Playing a job's batches.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use plyforge_jobs::{Error, Finished, Maker, Stop, Worker};
use plyforge_tournament::{self as matches, Batch, Plan, Runner, Summary};

use super::Games;
use crate::commands::job::blamed;
use crate::commands::matches::session;

/// A table for each thread that asks, whose engines stay alive from one batch to the next.
pub(super) struct Tables<'a> {
    plan: &'a Plan,
    idle: Mutex<Vec<Runner<'a>>>,
    halt: Arc<AtomicBool>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        Self { plan, idle: Mutex::default(), halt: Arc::default() }
    }

    fn play(&self, pairs: Range<u64>) -> Result<Batch, matches::Error> {
        let idle = self.idle().pop();
        let mut runner = idle.map_or_else(|| self.plan.start(&self.halt), Ok)?;
        let batch = runner.play_batch(pairs)?;
        self.idle().push(runner);
        Ok(batch)
    }

    /// Passes a stop on to the games while `play` runs.
    fn relaying<T>(&self, stop: Stop<'_>, play: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            let (_playing, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                let look = Duration::from_millis(50);
                while ended.recv_timeout(look) == Err(RecvTimeoutError::Timeout) {
                    self.halt.fetch_or(stop(), Ordering::Relaxed);
                }
            });
            play()
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Runner<'a>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Worker<Games> for Tables<'_> {
    fn maker(&self) -> Maker {
        Maker::new("engines", 0)
    }

    fn work(&self, pairs: &Range<u64>, stop: Stop<'_>) -> Result<Finished<Vec<Summary>>, Error> {
        let played = self.relaying(stop, || self.play(pairs.clone()));
        let batch = played.map_err(|error| match stop() {
            true => Error::Stopped,
            false => blamed(session::failure(error)),
        })?;
        let summaries: Vec<_> = batch.games.iter().map(|game| game.summary).collect();
        let mut finished = Finished::from(summaries);
        finished.has_fault = batch.games.iter().any(|game| game.fault.is_some());
        if self.plan.pgn.is_some() || self.plan.epd {
            finished.attachment = Some(serde_json::to_string(&batch).map_err(Error::work)?);
        }
        Ok(finished)
    }
}
