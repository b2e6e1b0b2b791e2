//! Having Slurm do the units, as job arrays.
//!
//! The run watches the queue and the results in turn, and keeps nothing that it cannot learn again
//! from those two. If it is killed, its tasks go on, and the next run waits for them.

mod backlog;
mod client;
mod options;
mod script;

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::ops::Range;
use std::time::{Duration, Instant};

use self::backlog::Backlog;
use self::client::{Client, Queued, TaskId};
use crate::watch::pause;
use crate::{Error, Event, Run, Work};

/// By default, tasks take on more units each rather than outnumber this.
const MANY_TASKS: usize = 10_000;

/// A controller that is restarting is given this many calls in a row to fail.
const HICCUPS: u32 = 30;

/// How to submit a job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slurm {
    /// What a task runs. Its units are added as one more argument, such as `16-31`.
    pub command: Vec<OsString>,
    /// Options for `sbatch`, such as `--partition=long`.
    pub options: Vec<OsString>,
    /// The CPUs of each task. The default is 1.
    pub cpus: usize,
    /// The default is one for each CPU, or more if there would be over 10,000 tasks.
    pub units_per_task: Option<usize>,
    /// The most tasks in the queue at once. The default is 2,000.
    pub max_tasks: usize,
    /// How often a unit is submitted again after a task that finished nothing. The default is 3.
    pub retries: u32,
}

impl Slurm {
    /// The default settings, for tasks that run `command`.
    pub fn new(command: Vec<OsString>) -> Self {
        let options = Vec::new();
        Self { command, options, cpus: 1, units_per_task: None, max_tasks: 2000, retries: 3 }
    }
}

impl<W: Work> Run<'_, W> {
    /// Submits the pending units, and waits until the job is complete. However it ends, whatever
    /// of the job is still queued is cancelled.
    pub fn on_slurm(&mut self, settings: &Slurm) -> Result<(), Error> {
        let client = Client::new(self.ledger.job.folder(), self.ledger.job.id(), settings)?;
        let pending: Vec<_> = self.pending().collect();
        self.watch.event(Event::Started(pending.len()));
        let outcome = match pending.first() {
            Some(&first) => {
                self.ledger.job.folder.check_writable(first)?;
                Supervisor::new(self, &client, settings, pending)?.supervise()
            }
            None => Ok(()),
        };
        if let Err(error) = client.cancel() {
            self.watch.event(Event::Hiccup(&error));
        }
        outcome
    }
}

struct Supervisor<'r, 'a, W: Work> {
    run: &'r mut Run<'a, W>,
    client: &'r Client<'r>,
    backlog: Backlog,
    /// The tasks that this run submitted and last saw in the queue.
    flying: BTreeMap<TaskId, Range<usize>>,
    units_per_task: usize,
    max_array: usize,
    max_tasks: usize,
    /// The first unit that ran out of tries.
    given_up: Option<Error>,
    has_inherited: bool,
    holds_told: HashSet<String>,
}

impl<'r, 'a, W: Work> Supervisor<'r, 'a, W> {
    fn new(
        run: &'r mut Run<'a, W>,
        client: &'r Client<'r>,
        settings: &Slurm,
        pending: Vec<usize>,
    ) -> Result<Self, Error> {
        // A verdict waits for the earliest task, so work that may end early has short ones.
        let is_sequential = run.ledger.job.work().may_end_early();
        let least = if is_sequential { 1 } else { pending.len().div_ceil(MANY_TASKS) };
        let usual = least.next_multiple_of(settings.cpus.max(1));
        Ok(Self {
            run,
            client,
            backlog: Backlog::new(pending, settings.retries),
            flying: BTreeMap::new(),
            units_per_task: settings.units_per_task.unwrap_or(usual).max(1),
            max_array: client.max_array_size()?,
            max_tasks: settings.max_tasks.max(1),
            given_up: None,
            has_inherited: false,
            holds_told: HashSet::new(),
        })
    }

    fn supervise(mut self) -> Result<(), Error> {
        let (start, mut hiccups) = (Instant::now(), 0);
        while !self.run.ledger.is_complete() {
            match self.step() {
                Ok(()) => hiccups = 0,
                // With tasks at work, giving up at once would throw their work away.
                Err(error @ Error::Slurm { .. }) if self.is_busy() && hiccups < HICCUPS => {
                    self.run.watch.event(Event::Hiccup(&error));
                    hiccups += 1;
                }
                Err(error) => return Err(error),
            }
            // A short job ends promptly, and a long one asks little of a shared controller.
            let wait = start.elapsed() / 20;
            pause(
                wait.clamp(Duration::from_millis(200), Duration::from_secs(30)),
                &*self.run.watch,
            )?;
        }
        Ok(())
    }

    fn is_busy(&self) -> bool {
        self.has_inherited || !self.flying.is_empty()
    }

    fn step(&mut self) -> Result<(), Error> {
        // The queue is read first: a task that has left it has written all that it ever will.
        let queue = self.client.queue()?;
        self.read_results()?;
        if self.run.ledger.is_complete() {
            return Ok(());
        }
        self.tell_of(&queue);
        self.settle(&queue);

        // Which units an earlier run's tasks have is unknown, so nothing joins them.
        let inherited = queue.iter().filter(|task| !self.flying.contains_key(&task.id)).count();
        if inherited > 0 && !self.has_inherited {
            self.run.watch.event(Event::Inherited(inherited));
        }
        self.has_inherited = inherited > 0;
        if !self.has_inherited {
            self.submit()?;
        }
        let is_idle = !self.is_busy();
        self.given_up.take_if(|_| is_idle).map_or(Ok(()), Err)
    }

    fn read_results(&mut self) -> Result<(), Error> {
        let before = self.run.ledger.done();
        let first = self.run.pending().next().unwrap_or(0);
        // If this fails, the folder is still full, and the tasks' own failures will say so.
        let _ = self.run.ledger.job.take_in_spares();
        self.run.ledger.refresh(first..self.run.scope.end)?;
        self.run.set_rejected_aside();
        let (units, standing) = (self.run.ledger.done() - before, self.run.ledger.standing());
        self.run.watch.event(Event::Finished { units, standing });
        Ok(())
    }

    fn tell_of(&mut self, queue: &[Queued]) {
        let waiting = queue.iter().filter(|task| task.is_waiting).count();
        self.run.watch.event(Event::Queue { running: queue.len() - waiting, waiting });
        for hold in queue.iter().filter_map(Queued::hold) {
            if self.holds_told.insert(hold.to_owned()) {
                self.run.watch.event(Event::Held(hold));
            }
        }
    }

    /// Takes back what the tasks that have left the queue did not finish.
    fn settle(&mut self, queue: &[Queued]) {
        let queued: HashSet<_> = queue.iter().map(|task| task.id).collect();
        let (flying, landed): (BTreeMap<_, _>, _) =
            std::mem::take(&mut self.flying).into_iter().partition(|it| queued.contains(&it.0));
        self.flying = flying;
        for (task, units) in landed {
            let missing: Vec<_> =
                units.clone().filter(|&unit| !self.run.ledger.has(unit)).collect();
            if missing.is_empty() {
                self.client.remove_log(task);
                continue;
            }
            let was_in_vain = missing.len() == units.len();
            self.run.watch.event(Event::TaskFailed { task: task.to_string(), units });
            if let Some((unit, tries)) = self.backlog.take_back(missing, was_in_vain) {
                let error = || Error::GaveUp { unit, tries, log: self.client.log_ending(task) };
                self.given_up.get_or_insert_with(error);
            }
        }
    }

    fn submit(&mut self) -> Result<(), Error> {
        self.backlog.retain(|unit| !self.run.ledger.has(unit));
        loop {
            let room = (self.max_tasks - self.flying.len()).min(self.max_array);
            let mut tasks = self.backlog.next_tasks(room, self.units_per_task);
            // A task that waited for another might hold the very node that the other needs.
            let (work, summed) = (self.run.ledger.job.work(), self.run.ledger.summed);
            tasks.retain(|task| task.start == summed || work.needs(task.end - 1) <= summed);
            // Waiting for room makes a few large arrays, and not a stream of small ones.
            let is_sliver = tasks.len() == room && room < (self.max_tasks / 4).min(self.max_array);
            if tasks.is_empty() || is_sliver {
                return Ok(());
            }
            let array = match self.client.submit(&tasks) {
                Ok(array) => array,
                Err(Error::QueueLimit(_)) if room > 1 => {
                    self.max_tasks = self.flying.len() + tasks.len().div_ceil(2).min(room - 1);
                    continue;
                }
                Err(Error::QueueLimit(_)) if self.is_busy() => return Ok(()),
                Err(error) => return Err(error),
            };
            self.run.watch.event(Event::Submitted { array, tasks: tasks.len() });
            self.backlog.hand_out(&tasks);
            self.flying.extend((0..).map(|index| TaskId { array, index }).zip(tasks));
        }
    }
}
