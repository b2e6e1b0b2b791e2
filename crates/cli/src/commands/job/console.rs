//! What a run shows while it works.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plyforge_jobs::{Event, Watch};

use crate::exit::Failure;
use crate::interrupt;
use crate::report::output;
use crate::report::progress::Progress;
use crate::report::table::{counted, grouped};

/// A bar and remarks, on standard error.
#[derive(Debug)]
pub(super) struct Console {
    bar: Mutex<Option<Progress>>,
    /// Beside the bar there is room for the queue or for the standing, and not for both.
    shows_queue: AtomicBool,
}

impl Console {
    pub(super) fn new() -> Result<Arc<Self>, Failure> {
        interrupt::watch()?;
        Ok(Arc::new(Self { bar: Mutex::default(), shows_queue: true.into() }))
    }

    pub(super) fn clear(&self) {
        *self.bar() = None;
    }

    fn bar(&self) -> MutexGuard<'_, Option<Progress>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watch for Console {
    fn event(&self, event: Event<'_>) {
        match event {
            Event::Started(units) => *self.bar() = Some(Progress::items(units as u64, "units")),
            Event::Finished { units, standing } => self.bar().iter().for_each(|bar| {
                bar.advance(units as u64);
                self.shows_queue.store(standing.is_none(), Relaxed);
                standing.iter().for_each(|standing| bar.message(standing));
            }),
            Event::Queue { running, waiting } if self.shows_queue.load(Relaxed) => {
                let [running, waiting] = [running, waiting].map(grouped);
                let message = format!("{running} run, {waiting} wait");
                self.bar().iter().for_each(|bar| bar.message(&message));
            }
            Event::Waiting { unit, missing } => {
                output::note(format_args!("unit {unit} waits for the result of unit {missing}"));
            }
            Event::Rejected(rejected) => {
                output::warn(format_args!("{rejected}; it is set aside, and does not count"));
            }
            Event::Stalled(error) => output::warn(format_args!(
                "{error}\nThe finished unit is held until it can be written: make room."
            )),
            Event::Submitted { array, tasks } => {
                output::note(format_args!("submitted array {array}: {}", counted(tasks, "task")));
            }
            Event::Inherited(tasks) => {
                output::note(format_args!("awaiting {} of an earlier run", counted(tasks, "task")));
            }
            Event::Held(reason) => output::note(format_args!("tasks are waiting: {reason}")),
            Event::TaskFailed { task, units } => {
                let units = match units.len() {
                    1 => format!("unit {}", units.start),
                    _ => format!("all of units {} to {}", units.start, units.end - 1),
                };
                output::warn(format_args!("task {task} ended without finishing {units}"));
            }
            Event::Hiccup(error) => output::warn(error),
            _ => {}
        }
    }

    fn should_stop(&self) -> bool {
        interrupt::requested()
    }
}
