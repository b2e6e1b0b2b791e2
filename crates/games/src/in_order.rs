//! A parallel map that keeps its order, in bounded memory.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// Runs `work` on each item, and passes the results to `take` in the order of the items.
///
/// Each thread draws an item, works on it and hands in the result. So an item stays in one core's
/// cache, and no thread has to be woken for it.
pub(crate) fn map<Item, Done: Send, E: Send>(
    threads: usize,
    items: impl Iterator<Item = Item> + Send,
    work: impl Fn(Item) -> Done + Sync,
    take: impl FnMut(Done) -> Result<(), E> + Send,
) -> Result<(), E> {
    let items = Mutex::new(items.enumerate());
    let queue = Mutex::new(Queue { early: BTreeMap::new(), next: 0, take, end: None });
    let has_room = Condvar::new();
    let step = || {
        let (index, item) = lock_soon(&items)?.next()?;
        let done = panic::catch_unwind(AssertUnwindSafe(|| work(item)));
        let mut queue = queue.lock().ok()?;
        // The others cannot go on until the lock is free, by when they will see what has changed.
        has_room.notify_all();
        queue.hand_in(index, done.unwrap_or_else(|panic| panic::resume_unwind(panic)));
        let is_full =
            |queue: &mut Queue<_, _, _>| queue.end.is_none() && queue.early.len() > threads + 8;
        has_room.wait_while(queue, is_full).ok()?.end.is_none().then_some(())
    };
    let worker = || while step().is_some() {};
    thread::scope(|scope| {
        // If the system has fewer threads to give, those do the work.
        for _ in 1..threads {
            let _ = thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).end.map_or(Ok(()), Err)
}

/// Drawing an item takes little longer than waking a thread that slept, so stay awake for a while.
fn lock_soon<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    let start = Instant::now();
    while start.elapsed() < Duration::from_micros(300) {
        if let Ok(guard) = mutex.try_lock() {
            return Some(guard);
        }
        thread::yield_now();
    }
    mutex.lock().ok()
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
