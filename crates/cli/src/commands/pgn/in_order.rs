//! A parallel map that keeps its order, in bounded memory.

use std::sync::{Mutex, mpsc};
use std::thread;

use anyhow::Context;

use crate::exit::{Blame, Failure};

/// Runs `work` on each item, and passes the results to `take` in the order of the items.
///
/// The workers draw the items themselves, so each is still in cache when it is worked on.
pub(super) fn map<Item, Done: Send>(
    threads: usize,
    items: impl Iterator<Item = Item> + Send,
    work: impl Fn(Item) -> Done + Sync,
    take: impl FnMut(Done) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if threads == 1 {
        return items.map(work).try_for_each(take);
    }
    let (items, work) = (&Mutex::new(items), &work);
    thread::scope(|scope| {
        // Each item books its place in the queue as it is drawn. A full queue holds the workers up.
        let (queue, places) = mpsc::sync_channel(threads + 8);
        for queue in vec![queue; threads] {
            let draw = move || {
                let mut items = items.lock().ok()?;
                let item = items.next()?;
                let (result, place) = mpsc::sync_channel(1);
                queue.send(place).ok().map(|()| (item, result))
            };
            let worker = move || {
                while let Some((item, result)) = draw() {
                    let _ = result.send(work(item));
                }
            };
            let started = thread::Builder::new().spawn_scoped(scope, worker);
            started.with_context(|| format!("cannot start {threads} threads")).cannot_run()?;
        }
        places.into_iter().map_while(|place| place.recv().ok()).try_for_each(take)
    })
}
