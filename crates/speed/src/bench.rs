//! One pass over a suite.

use serde::Serialize;

use crate::Error;
use crate::runner::{Runner, TakesTurns, Task, Turn, signature};

/// What an engine did on a suite.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Bench {
    /// The engine's name.
    pub engine: String,
    /// The nodes of all the searches: the signature.
    pub nodes: u64,
    /// The time of all the searches.
    pub seconds: f64,
    /// Nodes a second.
    pub nps: u64,
    /// The instructions of all the searches, if they were counted.
    pub instructions: Option<u64>,
    /// Each search. An engine's own bench command shows none.
    pub positions: Vec<Searched>,
}

/// One search of a [`Bench`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Searched {
    /// The task's name.
    pub name: String,
    /// Its position.
    pub fen: String,
    /// Its depth.
    pub depth: u32,
    /// The last node count that the engine gave.
    pub nodes: u64,
    /// The move that it chose.
    pub best_move: Option<String>,
    /// The time from `go` to `bestmove`.
    pub seconds: f64,
    /// Nodes a second.
    pub nps: u64,
}

impl Runner {
    /// Searches each task in one new process, and calls `on_done` after each.
    pub fn bench(&self, tasks: &[Task], mut on_done: impl FnMut()) -> Result<Bench, Error> {
        let mut session = self.start()?;
        let search = |task| Ok(Searched::new(task, session.turn(task).inspect(|_| on_done())?));
        let positions = tasks.iter().map(search).collect::<Result<Vec<_>, Error>>()?;
        let nodes = signature(positions.iter().map(|searched| searched.nodes));
        self.require_nodes(nodes)?;
        let seconds = positions.iter().map(|searched| searched.seconds).sum();
        Ok(Bench { positions, ..Bench::new(session.name(), nodes, seconds) })
    }
}

impl Bench {
    pub(crate) fn new(engine: String, nodes: u64, seconds: f64) -> Self {
        let nps = (nodes as f64 / seconds).round() as u64;
        Self { engine, nodes, seconds, nps, instructions: None, positions: Vec::new() }
    }
}

impl Searched {
    fn new(task: &Task, turn: Turn) -> Self {
        Self {
            name: task.name.clone(),
            fen: task.fen(),
            depth: task.depth,
            nodes: turn.nodes,
            seconds: turn.time.as_secs_f64(),
            nps: turn.speed().round() as u64,
            best_move: turn.best_move,
        }
    }
}
