//! Timing one search at a time.

use std::time::{Duration, Instant};

use plyforge_movegen::Position;
use plyforge_system::CpuClock;
use plyforge_uci::protocol::{OptionKind, Reply};
use plyforge_uci::{Engine, ErrorKind, Launch};

use crate::Error;

/// A position to search to a fixed depth. Every engine obeys a depth; many ignore a node limit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Task {
    /// What reports call it.
    pub name: String,
    /// The root of the search.
    pub position: Position,
    /// The number of plies.
    pub depth: u32,
}

/// What an engine does with a task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work {
    /// `go depth`
    #[default]
    Search,
    /// `go perft`
    Perft,
}

/// An engine to be measured. Unless the launch sets them, it gets one thread, a 16 MiB table and
/// no book.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Runner {
    /// How to start it.
    pub launch: Launch,
    /// The longest that one search may take.
    pub timeout: Duration,
}

/// One search, as the engine and the clock saw it.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub(crate) nodes: u64,
    pub(crate) best_move: Option<String>,
    pub(crate) time: Duration,
    /// Zero if it cannot be read.
    pub(crate) cpu_time: Duration,
}

/// A running engine.
#[derive(Debug)]
pub(crate) struct Session {
    pub(crate) engine: Engine,
    cpu: CpuClock,
    work: Work,
    timeout: Duration,
    is_chess960: bool,
}

const THREAD_OPTIONS: [&str; 3] = ["Threads", "Number of Threads", "Cores"];
const HASH_MIB: i64 = 16;

impl Task {
    /// A task that reports call `name`.
    pub fn new(name: impl Into<String>, position: Position, depth: u32) -> Self {
        Self { name: name.into(), position, depth }
    }

    pub(crate) fn at_depth(&self, depth: u32) -> Self {
        Self { depth, ..self.clone() }
    }

    pub(crate) fn fen(&self) -> String {
        self.position.fen().file_letters(self.position.is_chess960()).to_string()
    }
}

impl Runner {
    /// A runner that gives each search `timeout`.
    pub fn new(launch: Launch, timeout: Duration) -> Self {
        Self { launch, timeout }
    }

    /// Starts the engine, and has it search once, so that what it sets up lazily is not measured.
    pub(crate) fn start(&self, work: Work) -> Result<Session, Error> {
        let mut engine = Engine::start(&self.launch.clone().timeout(self.timeout))?;
        for (name, value) in steady_options(&engine) {
            if !self.launch.options().iter().any(|(set, _)| set.eq_ignore_ascii_case(name)) {
                engine.set_option(name, &value)?;
            }
        }
        let (cpu, timeout) = (CpuClock::of_group(engine.id()), self.timeout);
        let mut session = Session { engine, cpu, work, timeout, is_chess960: false };
        session.turn(&Task::new("the start position", Position::START, 2))?;
        Ok(session)
    }

    pub(crate) fn has_many_threads(&self) -> bool {
        let counts_threads = |name| THREAD_OPTIONS.iter().any(|it| it.eq_ignore_ascii_case(name));
        self.launch.options().iter().any(|(name, value)| counts_threads(name) && value != "1")
    }
}

impl Turn {
    pub(crate) fn speed(&self) -> f64 {
        self.nodes.max(1) as f64 / self.time.as_secs_f64().max(1e-9)
    }

    pub(crate) fn repeats(&self, other: &Self) -> bool {
        self.nodes == other.nodes && self.best_move == other.best_move
    }
}

impl Session {
    /// The name that it gave, or else the command line of `runner`.
    pub(crate) fn name(&self, runner: &Runner) -> String {
        self.engine.name().map_or_else(|| runner.launch.to_string(), str::to_owned)
    }

    /// Does the task in a new game. Only the search is timed.
    pub(crate) fn turn(&mut self, task: &Task) -> Result<Turn, Error> {
        self.prepare(task)?;
        self.go(task, |_| {})
    }

    /// Makes the engine forget its earlier searches.
    pub(crate) fn prepare(&mut self, task: &Task) -> Result<(), Error> {
        if self.is_chess960 != task.position.is_chess960() {
            self.is_chess960 = task.position.is_chess960();
            self.engine.set_option("UCI_Chess960", &self.is_chess960.to_string())?;
        }
        Ok(self.engine.new_game()?)
    }

    /// Times the task, and shows `on_line` each line of the answer.
    pub(crate) fn go(&mut self, task: &Task, on_line: impl FnMut(&str)) -> Result<Turn, Error> {
        let go = match self.work {
            Work::Search => format!("go depth {}", task.depth),
            Work::Perft => format!("go perft {}", task.depth),
        };
        self.engine.queue(format_args!("position fen {}", task.fen()));
        let (cpu_start, start) = (self.cpu.now(), Instant::now());
        self.engine.send(&go)?;
        let answer = self.read_answer(start + self.timeout, on_line);
        let (time, cpu_time) = (start.elapsed(), self.cpu.now().saturating_sub(cpu_start));

        let engine = self.engine.launch().to_string();
        match (answer, self.work) {
            (Ok((Some(nodes), best_move)), _) => Ok(Turn { nodes, best_move, time, cpu_time }),
            (Ok(_), Work::Search) => Err(Error::NoNodes(engine, self.engine.evidence())),
            (Ok(_), Work::Perft) => Err(Error::NoPerft(engine, self.engine.evidence())),
            (Err(error), _) if matches!(error.kind(), ErrorKind::Timeout) => {
                let (task, timeout) = (task.name.clone(), self.timeout);
                Err(Error::Unfinished { engine, go, task, timeout })
            }
            (Err(error), _) => Err(error.into()),
        }
    }

    /// Asks the engine to quit, and waits for a tool that runs it to write its findings.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.engine.send("quit")?;
        match self.engine.read_to_end(Instant::now() + self.timeout, usize::MAX, |_| {}) {
            Err(error) if !matches!(error.kind(), ErrorKind::Exited(_)) => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// The last node count, and the best move.
    fn read_answer(
        &mut self,
        deadline: Instant,
        mut on_line: impl FnMut(&str),
    ) -> Result<(Option<u64>, Option<String>), plyforge_uci::Error> {
        let mut nodes = None;
        loop {
            let line = self.engine.read_line(deadline)?;
            on_line(line);
            match (self.work, Reply::parse(line)) {
                (Work::Search, Some(Reply::Info(info))) => nodes = info.nodes.or(nodes),
                (Work::Perft, Some(Reply::Info(info))) if info.pv.is_some() => {
                    return Ok((None, None));
                }
                (_, Some(Reply::BestMove(end))) => return Ok((nodes, end.best.map(Into::into))),
                (Work::Perft, _) if let Some(total) = line.strip_prefix("Nodes searched:") => {
                    return Ok((total.trim().parse().ok(), None));
                }
                _ => {}
            }
        }
    }
}

/// The options that make searches repeat, where the engine's defaults differ from them.
fn steady_options(engine: &Engine) -> Vec<(&'static str, String)> {
    let numbers = THREAD_OPTIONS.map(|name| (name, 1)).into_iter().chain([("Hash", HASH_MIB)]);
    let numbers = numbers.filter_map(|(name, wanted)| match engine.option(name)?.kind {
        OptionKind::Spin { default, min, max } if default != wanted && min <= max => {
            Some((name, wanted.clamp(min, max).to_string()))
        }
        _ => None,
    });
    let book = engine.option("OwnBook").filter(|it| it.kind == OptionKind::Check { default: true });
    numbers.chain(book.map(|_| ("OwnBook", "false".to_owned()))).collect()
}
