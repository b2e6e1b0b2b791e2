//! Telling the caller what a run does, and hearing when it wants to stop.

use std::ops::Range;
use std::thread;
use std::time::{Duration, Instant};

use crate::{Error, Rejected};

/// Follows a run, from any thread.
pub trait Watch: Send + Sync {
    /// Something has happened.
    fn event(&self, _event: Event<'_>) {}

    /// Whether to stop. It is asked often.
    fn should_stop(&self) -> bool {
        false
    }
}

/// Hears nothing, and never stops a run.
impl Watch for () {}

/// Something that a run has to tell.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// This many units are about to be done.
    Started(usize),
    /// Some more have been.
    Finished {
        /// How many.
        units: usize,
        /// The [standing](crate::Work::describe) after them.
        standing: Option<String>,
    },
    /// A unit [needs](crate::Work::needs) one that this run is not to do.
    Waiting {
        /// The unit.
        unit: usize,
        /// The first that it lacks.
        missing: usize,
    },
    /// A file among the results does not count.
    Rejected(&'a Rejected),
    /// A finished unit can be written nowhere. The run holds it, and tries until it can.
    Stalled(&'a Error),
    /// Slurm has taken a job array.
    Submitted {
        /// Slurm's number for it.
        array: u64,
        /// Its size.
        tasks: usize,
    },
    /// This many tasks of an earlier run are still queued. They are awaited.
    Inherited(usize),
    /// The state of the job's tasks.
    Queue {
        /// Those that have a node.
        running: usize,
        /// Those that wait for one.
        waiting: usize,
    },
    /// Slurm holds tasks back for this reason, which time alone may not mend.
    Held(&'a str),
    /// A task left the queue with units unfinished.
    TaskFailed {
        /// Slurm's name for it, such as `41_7`.
        task: String,
        /// All of its units.
        units: Range<usize>,
    },
    /// A call to Slurm failed, and will be made again.
    Hiccup(&'a Error),
}

/// Sleeps, but no longer than until `watch` wants to stop.
pub(crate) fn pause(time: Duration, watch: &dyn Watch) -> Result<(), Error> {
    let end = Instant::now() + time;
    while !watch.should_stop() {
        match end.checked_duration_since(Instant::now()) {
            Some(left) => thread::sleep(left.min(Duration::from_millis(50))),
            None => return Ok(()),
        }
    }
    Err(Error::Stopped)
}
