//! A parallel map that keeps its order, in bounded memory.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// What is done to each item. The first and the third stage run on all threads at once; the others
/// see the items one at a time, in their order. Each thread has a buffer that the former may use.
pub(crate) struct Stages<Load, Join, Work, Take> {
    pub(crate) load: Load,
    pub(crate) join: Join,
    pub(crate) work: Work,
    pub(crate) take: Take,
}

/// Passes each item through the stages, up to the first error.
///
/// One thread takes an item all the way. So it stays in one core's cache, and no thread has to be
/// woken for it.
pub(crate) fn map<Item, Loaded, Joined, Done: Send, E: Send>(
    threads: usize,
    items: impl Iterator<Item = Item> + Send,
    Stages { load, join, work, take }: Stages<
        impl Fn(Item, &mut Vec<u8>) -> Loaded + Sync,
        impl FnMut(Loaded) -> Joined + Send,
        impl Fn(Joined, &mut Vec<u8>) -> Done + Sync,
        impl FnMut(Done) -> Result<(), E> + Send,
    >,
) -> Result<(), E> {
    let items = Mutex::new(items.enumerate());
    let (turn, joiner, has_turned) = (AtomicUsize::new(0), Mutex::new(join), Condvar::new());
    let queue = Mutex::new(Queue { early: BTreeMap::new(), next: 0, take, end: None });
    let has_room = Condvar::new();
    // In both stages that are in order, the others are woken first: they cannot go on until the
    // lock is free, by when they will see what has changed, or that a panic has poisoned it.
    let step = |buffer: &mut Vec<u8>| {
        let (index, item) = lock_soon(&items)?.next()?;
        let loaded = panic::catch_unwind(AssertUnwindSafe(|| load(item, buffer)));
        let is_due = || turn.load(Ordering::Relaxed) == index;
        let join = soon(|| is_due().then(|| joiner.try_lock().ok())?);
        let mut join =
            join.or_else(|| has_turned.wait_while(joiner.lock().ok()?, |_| !is_due()).ok())?;
        has_turned.notify_all();
        let joined = join(loaded.unwrap_or_else(|panic| panic::resume_unwind(panic)));
        turn.store(index + 1, Ordering::Relaxed);
        drop(join);

        let done = panic::catch_unwind(AssertUnwindSafe(|| work(joined, buffer)));
        let mut queue = lock_soon(&queue)?;
        has_room.notify_all();
        queue.hand_in(index, done.unwrap_or_else(|panic| panic::resume_unwind(panic)));
        let is_full =
            |queue: &mut Queue<_, _, _>| queue.end.is_none() && queue.early.len() > threads + 8;
        has_room.wait_while(queue, is_full).ok()?.end.is_none().then_some(())
    };
    let worker = || {
        let mut buffer = Vec::new();
        while step(&mut buffer).is_some() {}
    };
    thread::scope(|scope| {
        // If the system has fewer threads to give, those do the work.
        for _ in 1..threads {
            let _ = thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).end.map_or(Ok(()), Err)
}

fn lock_soon<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    soon(|| mutex.try_lock().ok()).or_else(|| mutex.lock().ok())
}

/// Most waits are shorter than waking a thread that slept, so stay awake for a while.
fn soon<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            None if start.elapsed() < Duration::from_micros(300) => thread::yield_now(),
            outcome => return outcome,
        }
    }
}

/// A panic poisons its lock, which stops the other threads.
struct Queue<Done, Take, E> {
    /// Results that wait for an earlier one.
    early: BTreeMap<usize, Done>,
    next: usize,
    take: Take,
    end: Option<E>,
}

impl<Done, E, Take: FnMut(Done) -> Result<(), E>> Queue<Done, Take, E> {
    fn hand_in(&mut self, index: usize, done: Done) {
        self.early.insert(index, done);
        while self.end.is_none()
            && let Some(done) = self.early.remove(&self.next)
        {
            self.end = (self.take)(done).err();
            self.next += 1;
        }
    }
}
