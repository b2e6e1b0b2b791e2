//! Timing one search at a time.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use plyforge_movegen::Position;
use plyforge_system::CpuClock;
use plyforge_uci::protocol::OptionKind;
use plyforge_uci::{Engine, ErrorKind, Evidence, Launch, Limits, Patience, Process, Root};

use crate::{Error, IllegalMove, Tool};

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

/// A running engine that does tasks.
pub(crate) trait TakesTurns {
    /// The name that it gave, or else its command line.
    fn name(&self) -> String;

    /// Does the task afresh. Only the work itself is timed.
    fn turn(&mut self, task: &Task) -> Result<Turn, Error>;
}

/// A running engine that searches.
#[derive(Debug)]
pub(crate) struct Session {
    pub(crate) engine: Engine,
    cpu: CpuClock,
    timeout: Duration,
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
    pub(crate) fn start(&self) -> Result<Session, Error> {
        let mut engine = Engine::start(&self.launch.clone().timeout(self.timeout))?;
        for (name, value) in steady_options(&engine) {
            if !self.launch.options().iter().any(|(set, _)| set.eq_ignore_ascii_case(name)) {
                engine.set_option(name, &value)?;
            }
        }
        let cpu = CpuClock::of_group(engine.id());
        let mut session = Session { engine, cpu, timeout: self.timeout };
        session.turn(&Task::new("the start position", Position::START, 2))?;
        Ok(session)
    }

    /// The same engine under `tool`. The tool is first tried on nothing, so that its failures are
    /// not taken for the engine's.
    pub(crate) fn under(&self, tool: Tool, args: &[&str]) -> Result<Self, Error> {
        if !cfg!(target_os = "linux") {
            return Err(Error::NeedsLinux(tool));
        }
        let trial = Launch::new("/bin/sh").args(["-c", ":"]).under(tool.name(), args);
        let deadline = Instant::now() + self.timeout;
        let ran =
            Process::spawn(&trial).and_then(|mut it| it.read_to_end(deadline, usize::MAX, |_| {}));
        ran.map_err(|error| tool.explain(&error))?;
        Ok(Self::new(self.launch.clone().under(tool.name(), args), self.timeout))
    }

    /// One search may need no nodes, as with only one legal move. A whole suite cannot.
    pub(crate) fn require_nodes(&self, total: u64) -> Result<(), Error> {
        match total {
            0 => Err(Error::NoNodes(self.launch.to_string(), Evidence::default())),
            _ => Ok(()),
        }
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

impl TakesTurns for Session {
    fn name(&self) -> String {
        self.engine.name().map_or_else(|| self.engine.launch().to_string(), str::to_owned)
    }

    fn turn(&mut self, task: &Task) -> Result<Turn, Error> {
        self.prepare(task)?;
        self.go(task, |_| {})
    }
}

impl Session {
    /// Makes the engine forget its earlier searches.
    pub(crate) fn prepare(&mut self, task: &Task) -> Result<(), Error> {
        Ok(self.engine.new_game_from(&task.position)?)
    }

    /// Times the search, and shows `on_line` each line before the best move.
    pub(crate) fn go(&mut self, task: &Task, mut on_line: impl FnMut(&str)) -> Result<Turn, Error> {
        let (root, limits) = (Root::new(task.position), Limits::depth(task.depth));
        let (answer, turn) = timed(Some(&self.cpu), || {
            self.engine.search(&root, &limits, Patience::Within(self.timeout), |line, _| {
                on_line(line);
                ControlFlow::Continue(())
            })
        });
        let answer = answer.map_err(|error| self.explain(error, task))?;
        let no_nodes = || Error::NoNodes(self.engine.launch().to_string(), self.engine.evidence());
        let nodes = answer.nodes.ok_or_else(no_nodes)?;
        // A baseline holds a move as the engine spells it.
        let is_on = |(name, value): &(String, String)| name == "UCI_Chess960" && value == "true";
        let is_chess960 = self.engine.settings().iter().any(is_on);
        let position = if is_chess960 { task.position.into_chess960() } else { task.position };
        Ok(Turn { nodes, best_move: Some(position.uci(answer.best_move).to_string()), ..turn })
    }

    /// Asks the engine to quit, and waits for a tool that runs it to write its findings.
    pub(crate) fn finish(self) -> Result<(), Error> {
        Ok(self.engine.quit_within(self.timeout)?)
    }

    fn explain(&self, error: plyforge_uci::Error, task: &Task) -> Error {
        let (name, depth) = (task.name.clone(), task.depth);
        match error.kind() {
            ErrorKind::IllegalMove { answer, .. } => {
                let best_move = answer.clone();
                Error::IllegalMove(IllegalMove { name, fen: task.fen(), depth, best_move })
            }
            ErrorKind::Overdue { .. } => {
                let engine = self.engine.launch().to_string();
                Error::Unfinished { engine, depth, task: name, timeout: self.timeout }
            }
            _ => error.into(),
        }
    }
}

/// What `work` gives, and a turn that holds only its times.
pub(crate) fn timed<T>(cpu: Option<&CpuClock>, work: impl FnOnce() -> T) -> (T, Turn) {
    let used = || cpu.map(CpuClock::now).unwrap_or_default();
    let (used_before, start) = (used(), Instant::now());
    let result = work();
    let (time, cpu_time) = (start.elapsed(), used().saturating_sub(used_before));
    (result, Turn { nodes: 0, best_move: None, time, cpu_time })
}

/// The sum of node counts, which an engine may make as large as it likes.
pub(crate) fn signature(nodes: impl Iterator<Item = u64>) -> u64 {
    nodes.fold(0, u64::saturating_add)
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
