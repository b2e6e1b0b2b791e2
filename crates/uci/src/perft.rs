//! Asking another program for perft, whichever way it wants to be asked.

mod detect;
mod dialect;
mod exchange;
mod pace;
mod query;
mod tokens;

use std::time::{Duration, Instant};

use crate::{Engine, Evidence, Launch, Process, printable};
use plyforge_movegen::{Position, UciMove};

use self::dialect::Dialect;
pub use self::exchange::{Answer, Count, Failure, FailureKind};
use self::exchange::{ask_for_line, set_option};
pub use self::pace::Pace;
pub use self::query::Query;

const CHESS960: &str = "UCI_Chess960";
/// No answer has more lines than this.
const MAX_LINES: usize = 10_000;

/// Why a generator cannot be asked, or asked any further.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The program did not start, has gone, floods its output, or was interrupted.
    #[error(transparent)]
    Program(#[from] crate::Error),
    /// It runs, but gives no answer that can be used.
    #[error("`{program}` {problem}{evidence}\n  {advice}")]
    #[non_exhaustive]
    Unusable {
        /// Its command line.
        program: String,
        /// What is wrong with it.
        problem: String,
        /// What it was asked and what it printed, each line after a line break.
        evidence: String,
        /// The way out.
        advice: &'static str,
        /// See [`Error::lacks_perft`].
        lacks_perft: bool,
    },
}

impl Error {
    /// Whether the program is sound as far as can be told, and merely has no perft command.
    pub fn lacks_perft(&self) -> bool {
        matches!(self, Self::Unusable { lacks_perft: true, .. })
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;

/// How a generator is spoken to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// A UCI engine with a perft command.
    Engine(Overrides),
    /// perftree's: a process for each count, run as `CMD DEPTH FEN [MOVES]`.
    Script,
    /// One process, which reads a FEN a line and prints that position's moves on a line.
    Lines,
}

/// What need not be detected about a UCI engine. The default is to detect everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overrides {
    /// The command that counts. The depth replaces `{depth}`, or else follows it.
    pub command: Option<String>,
    /// The words that stand before the total.
    pub total_label: Option<String>,
    /// Whether to pass over the counts of single moves.
    pub totals_only: bool,
    /// Whether it knows neither `uci` nor `isready`.
    pub no_handshake: bool,
}

/// A move generator that has shown that it can answer. It is restarted whenever it fails.
#[derive(Debug)]
pub struct Generator {
    launch: Launch,
    protocol: Protocol,
    dialect: Dialect,
    name: Option<String>,
    has_chess960: bool,
    running: Option<Running>,
    pace: Pace,
}

#[derive(Debug)]
struct Running {
    process: Process,
    is_chess960: bool,
}

impl Generator {
    /// Starts the program, and finds out how it asks and answers. The launch's time-out limits
    /// this, and each later answer, with an allowance for the size of the count.
    pub fn connect(launch: &Launch, protocol: Protocol) -> Result<Self> {
        let mut generator = Self {
            launch: launch.clone(),
            has_chess960: true,
            protocol,
            dialect: Dialect::default(),
            name: None,
            running: None,
            pace: Pace::new(launch.time_allowed()),
        };
        generator.detect()?;
        Ok(generator)
    }

    /// The name that it gave, or else its command line.
    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| printable(&self.launch.to_string()))
    }

    /// How it is asked, in a few words.
    pub fn dialect(&self) -> String {
        let totals = if self.dialect.lists_moves { "" } else { ", totals only" };
        match self.protocol {
            Protocol::Engine(_) => format!("{}{totals}", self.dialect.command("N")),
            Protocol::Script => format!("perftree script{totals}"),
            Protocol::Lines => "a FEN a line".to_owned(),
        }
    }

    /// False for a UCI engine that does not declare `UCI_Chess960`.
    pub fn has_chess960(&self) -> bool {
        self.has_chess960
    }

    /// Whether it can be sent moves to make. If not, a query is set up from its last position.
    pub fn takes_moves(&self) -> bool {
        self.protocol != Protocol::Lines
    }

    /// Whether it counts deeper than one ply.
    pub fn counts_deeper(&self) -> bool {
        self.protocol != Protocol::Lines
    }

    /// How long it has been seen to take.
    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// Asks for a count of about so many `nodes`, and waits as long as that may take.
    pub fn count(&mut self, query: &Query, nodes: u128) -> Result<Answer> {
        self.ask(query, nodes, self.pace.full_patience(nodes))
    }

    /// The same generator, to be run as another process.
    pub fn twin(&self) -> Self {
        Self {
            launch: self.launch.clone(),
            protocol: self.protocol.clone(),
            dialect: self.dialect.clone(),
            name: self.name.clone(),
            running: None,
            ..*self
        }
    }

    /// Has the next question go to a new process.
    pub fn restart(&mut self) {
        self.running = None;
    }

    /// What was last sent and heard.
    pub fn evidence(&self) -> Evidence {
        self.running.as_ref().map(|running| running.process.evidence()).unwrap_or_default()
    }

    /// What a person types to ask these questions of a new process.
    pub fn commands(&self, queries: &[Query]) -> Vec<String> {
        let mut lines = Vec::new();
        if let Protocol::Engine(_) = self.protocol {
            let options = self.launch.options().iter();
            lines.extend(options.map(|(name, value)| set_option(name, value)));
            let is_chess960 = queries.iter().any(|query| query.start.is_chess960());
            lines.extend(is_chess960.then(|| set_option(CHESS960, true)));
        }
        for query in queries {
            match self.protocol {
                Protocol::Engine(_) => lines.extend(self.dialect.commands(query, None)),
                Protocol::Script => lines.push(self.script(query, None).to_string()),
                Protocol::Lines => lines.push(query.fen()),
            }
        }
        lines
    }

    /// Asks for a count of about so many `nodes`.
    pub fn ask(&mut self, query: &Query, nodes: u128, patience: Duration) -> Result<Answer> {
        self.start()?;
        let asked = Instant::now();
        let answer = self.ask_after(query, None, patience)?;
        if answer.is_ok() {
            self.pace.record(nodes, asked.elapsed());
        }
        Ok(answer)
    }

    /// Asks for the count after one `more` move, which need not be legal.
    pub fn ask_after(
        &mut self,
        query: &Query,
        more: Option<UciMove>,
        patience: Duration,
    ) -> Result<Answer> {
        self.start()?;
        let deadline = Instant::now() + patience;
        let mut running = match self.running.take() {
            Some(running) if self.protocol != Protocol::Script => running,
            _ => Running::new(Process::spawn(&self.script(query, more))?),
        };
        let answer = match self.protocol {
            Protocol::Engine(_) => self.ask_engine(&mut running, query, more, deadline),
            Protocol::Script => self.hear_script(&mut running.process, &query.end(), deadline),
            Protocol::Lines => ask_for_line(&mut running.process, query, deadline),
        };
        let answer = answer.or_else(|error| Failure::of(error).map(Err))?;
        self.running = answer.is_ok().then_some(running);
        Ok(answer)
    }

    fn shakes_hands(&self) -> bool {
        matches!(self.protocol, Protocol::Engine(Overrides { no_handshake: false, .. }))
    }

    fn start(&mut self) -> Result<(), crate::Error> {
        if self.running.is_none() && self.protocol != Protocol::Script {
            let mut process = self.spawn()?;
            // A restart must not count against the patience for the first answer.
            if self.protocol == Protocol::Lines {
                let deadline = Instant::now() + self.pace.timeout();
                let _ = ask_for_line(&mut process, &Query::new(Position::START, 1), deadline)?;
            }
            self.running = Some(Running::new(process));
        }
        Ok(())
    }

    fn spawn(&mut self) -> Result<Process, crate::Error> {
        if !self.shakes_hands() {
            let mut process = Process::spawn(&self.launch)?;
            self.launch
                .options()
                .iter()
                .for_each(|(name, value)| process.queue(set_option(name, value)));
            return Ok(process);
        }
        let engine = Engine::start(&self.launch)?;
        self.name = engine.name().map(str::to_owned);
        self.has_chess960 = engine.option(CHESS960).is_some();
        Ok(engine.into())
    }
}

impl Running {
    fn new(process: Process) -> Self {
        Self { process, is_chess960: false }
    }
}

impl Default for Protocol {
    fn default() -> Self {
        Self::Engine(Overrides::default())
    }
}
