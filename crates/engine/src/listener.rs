//! Reading commands. Nothing here waits for a search, until the input ends.

use std::io::{BufRead, Read};
use std::ops::ControlFlow;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Weak};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use plyforge_search::Control;
use plyforge_uci::protocol::{Command, CommandError, Go, Reply};

use crate::bench;
use crate::genfens::Genfens;
use crate::output::Output;
use crate::session::Job;

/// Ten times the `position` command of the longest possible game.
const LONGEST_LINE: u64 = 1 << 20;
/// How long a search with a limit may outlast the input, so that `echo go depth 9 | engine` works.
const GRACE_AT_END_OF_INPUT: Duration = Duration::from_secs(1);

pub(crate) struct Listener<'a> {
    output: &'a Output,
    jobs: Sender<Job>,
    worker: Thread,
    tasks: Vec<Task>,
}

/// A long job that has been handed over.
struct Task {
    /// The worker drops the control when the job is done.
    control: Weak<Control>,
    ending: Ending,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// A search that only a command ends.
    OnCommand,
    /// A search with a limit.
    AtLimit,
    /// Perft, bench or genfens. Half is of no use, and scripts send `quit` right behind it.
    WhenCounted,
}

impl<'a> Listener<'a> {
    pub(crate) fn new(output: &'a Output, jobs: Sender<Job>, worker: Thread) -> Self {
        Self { output, jobs, worker, tasks: Vec::new() }
    }

    pub(crate) fn listen(mut self, mut input: impl BufRead) {
        let mut line = Vec::new();
        let grace = loop {
            line.clear();
            let read = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
            if !matches!(read, Ok(1..)) || self.output.is_closed() {
                break GRACE_AT_END_OF_INPUT;
            }
            self.tasks.retain(|task| task.control.strong_count() > 0);
            if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
                // An error here is met again by the next read.
                let _ = input.skip_until(b'\n');
                self.send(Job::BadPosition("the line is longer than 1 MiB".into()));
            } else if self.hear(&String::from_utf8_lossy(&line)).is_break() {
                break Duration::ZERO;
            }
        };
        self.wind_down(grace);
    }

    fn hear(&mut self, line: &str) -> ControlFlow<()> {
        match Command::parse(line) {
            Ok(Some(Command::Quit)) => return ControlFlow::Break(()),
            Ok(Some(Command::Stop)) => self.signal(|_| true, Control::stop),
            Ok(Some(Command::PonderHit)) => self.signal(|_| true, Control::ponder_hit),
            Ok(Some(Command::IsReady)) if self.is_busy() => self.output.line(Reply::ReadyOk),
            Ok(Some(Command::Go(go))) => self.go(go),
            Ok(Some(command)) => self.send(Job::Command(command)),
            Ok(None) => {
                if let Err(usage) = self.hear_extension(line) {
                    self.send(Job::Remark(usage.into()));
                }
            }
            Err(error @ CommandError::NoOptionName) => self.send(Job::Remark(error.to_string())),
            Err(error) => self.send(Job::BadPosition(error.to_string())),
        }
        ControlFlow::Continue(())
    }

    /// The commands that are not UCI's.
    fn hear_extension(&mut self, line: &str) -> Result<(), &'static str> {
        let ending = Ending::WhenCounted;
        if let Some(depth) = bench::parse(line).transpose()? {
            self.start(Control::new(), ending, |control| Job::Bench(depth, control));
        } else if let Some(genfens) = Genfens::parse(line).transpose()? {
            self.start(Control::new(), ending, |control| Job::Genfens(genfens, control));
        }
        Ok(())
    }

    fn go(&mut self, go: Go) {
        // Such a search would keep this one waiting for ever.
        self.signal(Task::is_endless, Control::stop);
        let counts = [go.depth, go.mate].iter().any(Option::is_some) || go.nodes.is_some();
        let is_timed = go.move_time.is_some() || go.time.iter().any(Option::is_some);
        let ending = match go.perft {
            Some(_) => Ending::WhenCounted,
            None if (counts || is_timed) && !go.infinite => Ending::AtLimit,
            None => Ending::OnCommand,
        };
        let control = if go.ponder { Control::pondering() } else { Control::new() };
        self.start(control, ending, |control| Job::Go(go, control));
    }

    fn start(&mut self, control: Control, ending: Ending, job: impl FnOnce(Arc<Control>) -> Job) {
        let control = Arc::new(control);
        self.tasks.push(Task { control: Arc::downgrade(&control), ending });
        self.send(job(control));
    }

    fn send(&self, job: Job) {
        // The worker is gone only if it has panicked, which the end of the scope reports.
        let _ = self.jobs.send(job);
    }

    /// Whether a search would hold up a job that was sent now. A count is waited for, so that
    /// `readyok` marks the end of its output.
    fn is_busy(&self) -> bool {
        let searches = self.tasks.iter().filter(|task| task.ending != Ending::WhenCounted);
        searches.filter_map(|task| task.control.upgrade()).any(|control| !control.is_stopped())
    }

    fn signal(&self, is_meant: impl Fn(&Task) -> bool, signal: fn(&Control)) {
        let meant = self.tasks.iter().filter(|task| is_meant(task));
        meant.filter_map(|task| task.control.upgrade()).for_each(|control| signal(&control));
        self.worker.unpark();
    }

    fn wind_down(self, grace: Duration) {
        self.signal(Task::is_endless, Control::stop);
        let started = Instant::now();
        while self.is_busy() && started.elapsed() < grace {
            thread::sleep(Duration::from_millis(1));
        }
        self.signal(|task| task.ending != Ending::WhenCounted, Control::stop);
    }
}

impl Task {
    fn is_endless(&self) -> bool {
        let is_pondering = self.control.upgrade().is_some_and(|control| control.is_pondering());
        self.ending == Ending::OnCommand || is_pondering
    }
}
