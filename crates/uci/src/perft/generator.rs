//! A generator and its processes.

use std::mem;
use std::time::{Duration, Instant};

use plyforge_movegen::{Bitboard, Position, UciMove};

use super::answer::{Answer, Error, Failure, Result};
use super::dialect::{Dialect, Greeting, MoveForm, Protocol};
use super::exchange::Running;
use super::pace::{Pace, TIMEOUTS_TO_START};
use super::query::Query;
use crate::process::after;
use crate::protocol::Command;
use crate::{Engine, Evidence, Identity, Launch, Process, printable};

const CHESS960: &str = "UCI_Chess960";

/// A move generator that has shown that it counts what it is asked to. It is restarted whenever
/// it fails.
#[derive(Debug)]
pub struct Generator {
    /// Its time-out is the time to start.
    pub(super) launch: Launch,
    pub(super) protocol: Protocol,
    pub(super) dialect: Dialect,
    pub(super) name: Option<String>,
    pub(super) has_chess960: bool,
    /// Whether a new process must give one answer before it can be held to the usual time.
    pub(super) needs_warm_up: bool,
    pub(super) pace: Pace,
    /// The process that was asked last.
    pub(super) running: Option<Running>,
    /// Chess960 and standard chess have a process each, as not every engine can switch back.
    resting: Option<Running>,
}

impl Generator {
    pub(super) fn new(launch: &Launch, protocol: Protocol) -> Self {
        let timeout = match &protocol {
            Protocol::Engine(given) => given.timeout.unwrap_or(launch.time_allowed()),
            _ => launch.time_allowed(),
        };
        Self {
            launch: launch.clone().timeout(timeout.saturating_mul(TIMEOUTS_TO_START)),
            has_chess960: !matches!(protocol, Protocol::Engine(_)),
            protocol,
            dialect: Dialect::default(),
            name: None,
            needs_warm_up: false,
            pace: Pace::new(timeout),
            running: None,
            resting: None,
        }
    }

    /// The name that it gave, or else its command line.
    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| printable(&self.launch.to_string()))
    }

    /// How it is asked, in a few words.
    pub fn dialect(&self) -> String {
        let way = match self.protocol {
            Protocol::Engine(_) => self.dialect.outline(),
            Protocol::Script => "perftree script".to_owned(),
            Protocol::Lines => return "a FEN a line".to_owned(),
        };
        let totals = if self.dialect.layout.lists_moves { "" } else { ", totals only" };
        format!("{way}{totals}{}", if self.takes_moves() { "" } else { ", no moves" })
    }

    /// False for an engine that does not declare `UCI_Chess960`.
    pub fn has_chess960(&self) -> bool {
        self.has_chess960
    }

    /// Whether it is an engine that declares `UCI_Chess960`.
    pub fn declares_chess960(&self) -> bool {
        self.has_chess960 && self.dialect.greeting == Greeting::Uci
    }

    /// Whether it can be sent moves to make. If not, a query is set up from its last position.
    pub fn takes_moves(&self) -> bool {
        self.dialect.moves != MoveForm::Unsent
    }

    /// Whether it counts deeper than one ply.
    pub fn counts_deeper(&self) -> bool {
        self.protocol != Protocol::Lines
    }

    /// How long it has been seen to take.
    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// The id of the process that was asked last, if that still runs.
    pub fn process_id(&self) -> Option<u32> {
        self.running.as_ref().map(|running| running.process.id())
    }

    /// The files that it consists of.
    pub fn identity(&mut self) -> Result<Identity> {
        if self.protocol == Protocol::Script {
            return Ok(Process::spawn(&self.launch)?.identity());
        }
        Ok(self.start(false)?.process.identity())
    }

    /// The same generator, to be run as another process.
    pub fn twin(&self) -> Self {
        Self {
            launch: self.launch.clone(),
            protocol: self.protocol.clone(),
            dialect: self.dialect.clone(),
            name: self.name.clone(),
            running: None,
            resting: None,
            ..*self
        }
    }

    /// Has the next question go to a new process.
    pub fn restart(&mut self) {
        let processes = [self.running.take(), self.resting.take()];
        processes.into_iter().flatten().for_each(|running| running.process.kill());
    }

    /// Sets whether a new game is announced before every position, and tells whether that is a
    /// change. An engine may rightly need it, but most are slow to begin a game.
    pub fn announce_every_game(&mut self, announces: bool) -> bool {
        let announces = announces && !self.dialect.greeting.new_game().is_empty();
        mem::replace(&mut self.dialect.renews, announces) != announces
    }

    /// What was last sent and heard.
    pub fn evidence(&self) -> Evidence {
        let evidence = self.running.as_ref().map(|running| running.process.evidence());
        self.without_pongs(evidence.unwrap_or_default())
    }

    /// What it said against the last position that it was sent, if anything.
    pub fn complaint(&self) -> Option<&str> {
        self.running.as_ref()?.complaint.as_deref()
    }

    /// What a person types to ask these questions of a new process.
    pub fn commands(&self, queries: &[Query]) -> Vec<String> {
        let mut lines = Vec::new();
        if let Protocol::Engine(_) = self.protocol {
            lines = self.opening_lines(queries.iter().any(|query| query.start.is_chess960()), true);
        }
        for query in queries {
            match self.protocol {
                Protocol::Engine(_) => {
                    let (set_up, count) = self.dialect.lines(query, None);
                    lines.extend(set_up.into_iter().chain([count]));
                }
                Protocol::Script => lines.push(self.script(query, None).to_string()),
                Protocol::Lines => lines.push(query.set_up().fen()),
            }
        }
        lines
    }

    /// Asks for a count of about so many `nodes`, and waits as long as that may take.
    pub fn count(&mut self, query: &Query, nodes: u128) -> Result<Answer> {
        self.ask(query, nodes, self.pace.full_patience(nodes))
    }

    /// As [`Self::count`], but it hangs if it takes longer than `patience`.
    pub fn ask(&mut self, query: &Query, nodes: u128, patience: Duration) -> Result<Answer> {
        if self.protocol != Protocol::Script {
            self.start(query.start.is_chess960())?;
        }
        let asked = Instant::now();
        let answer = self.ask_after(query, None, patience)?;
        if answer.is_ok() {
            self.pace.record(nodes, asked.elapsed());
        }
        Ok(answer)
    }

    /// Asks for the count after one `more` move, which need not be legal. It must
    /// [take moves](Self::takes_moves).
    pub fn ask_after(
        &mut self,
        query: &Query,
        more: Option<UciMove>,
        patience: Duration,
    ) -> Result<Answer> {
        if self.protocol == Protocol::Script {
            self.running = Some(Running::new(Process::spawn(&self.script(query, more))?, false));
        } else {
            self.start(query.start.is_chess960())?;
        }
        let answer = self.exchange(query, more, after(Instant::now(), patience))?;
        // It may take no moves after a repetition or a dead draw, and no position after that.
        if self.running.as_ref().is_some_and(|running| running.has_ended_game) {
            self.restart();
            return self.ask_after(&query.set_up(), None, patience);
        }
        Ok(answer)
    }

    /// Starts a process, and says what comes before the first position.
    pub(super) fn spawn(&mut self, is_chess960: bool) -> Result<Running, crate::Error> {
        let process = match self.dialect.greeting {
            Greeting::Uci => self.adopt(Engine::start(&self.launch)?),
            _ => Process::spawn(&self.launch)?,
        };
        Ok(self.open(process, is_chess960))
    }

    pub(super) fn adopt(&mut self, engine: Engine) -> Process {
        self.name = engine.name().map(str::to_owned);
        self.has_chess960 = engine.option(CHESS960).is_some();
        engine.into()
    }

    pub(super) fn open(&self, mut process: Process, is_chess960: bool) -> Running {
        if let Protocol::Engine(_) = self.protocol {
            let has_options = self.dialect.greeting == Greeting::Uci;
            self.opening_lines(is_chess960, !has_options)
                .iter()
                .for_each(|line| process.queue(line));
            (process.obeys_quit, process.hears_stderr) = (true, self.dialect.uses_stderr);
        }
        Running::new(process, is_chess960)
    }

    pub(super) fn script(&self, query: &Query, more: Option<UciMove>) -> Launch {
        self.launch.clone().args(self.dialect.arguments(query, more))
    }

    pub(super) fn unusable(
        &self,
        problem: impl ToString,
        evidence: impl ToString,
        advice: &'static str,
    ) -> Error {
        Error::Unusable {
            program: printable(&self.launch.to_string()),
            problem: problem.to_string(),
            evidence: evidence.to_string(),
            advice,
            lacks_perft: false,
        }
    }

    /// Makes [`Self::running`] a process that is ready for this variant.
    fn start(&mut self, is_chess960: bool) -> Result<&mut Running> {
        let suits = |running: &Running| running.is_chess960 == is_chess960;
        if !self.running.as_ref().is_some_and(suits) {
            let wanted = self.resting.take_if(|running| suits(running));
            let other = mem::replace(&mut self.running, wanted);
            self.resting = other.or(self.resting.take());
        }
        if self.running.is_none() {
            self.running = Some(self.spawn(is_chess960)?);
            self.warm_up()?;
        }
        Ok(self.running.as_mut().expect("a failed warm-up is an error"))
    }

    /// The time to start must not count against the first answer.
    fn warm_up(&mut self) -> Result<()> {
        let deadline = after(Instant::now(), self.launch.time_allowed());
        if let Some(running) = &mut self.running {
            running.catch_up(self.dialect.greeting, deadline)?;
        }
        if self.needs_warm_up {
            // With no rights, so that none can be left over for the next position.
            let mut setup = Position::START.to_setup();
            setup.castling_rooks = Bitboard::EMPTY;
            let query = Query::new(setup.to_position().expect("it is a legal position"), 1);
            if let Err(failure) = self.exchange(&query, None, deadline)? {
                let advice = "It answered before, so see whether it can be started twice.";
                return Err(self.unusable(failure.what, failure.evidence, advice));
            }
        }
        // An engine's handshake has seen to this.
        let unchecked = self.running.as_ref().filter(|_| self.dialect.greeting != Greeting::Uci);
        Ok(unchecked.map_or(Ok(()), |running| running.process.check_identity())?)
    }

    fn opening_lines(&self, is_chess960: bool, with_options: bool) -> Vec<String> {
        let (greeting, mut lines) = (self.dialect.greeting, Vec::new());
        let options = self.launch.options().iter().filter(|_| with_options);
        if let Greeting::Xboard { .. } = greeting {
            lines.extend(["xboard", "protover 2"].map(str::to_owned));
            lines.extend(options.map(|(name, value)| format!("option {name}={value}")));
        } else {
            lines.extend(options.map(|(name, value)| Command::set_option(name, value).to_string()));
            lines.extend(is_chess960.then(|| Command::set_option(CHESS960, true).to_string()));
        }
        if !self.dialect.renews {
            lines.extend(greeting.new_game().iter().map(|&line| line.to_owned()));
        }
        if let Protocol::Engine(given) = &self.protocol {
            lines.extend_from_slice(&given.init);
        }
        lines
    }

    /// Asks the running process, which is ended if it gives no count.
    fn exchange(
        &mut self,
        query: &Query,
        more: Option<UciMove>,
        deadline: Instant,
    ) -> Result<Answer> {
        let mut running = self.running.take().expect("a process has been started");
        let answer = match self.protocol {
            Protocol::Engine(_) => running.ask_engine(&self.dialect, query, more, deadline),
            Protocol::Script => running.hear_script(&self.dialect, query, deadline),
            Protocol::Lines => running.ask_for_line(query, deadline),
        };
        match answer.or_else(|error| Failure::of(error).map(Err))? {
            Err(mut failure) if !running.has_ended_game => {
                running.process.kill();
                failure.evidence = self.without_pongs(failure.evidence);
                if let Protocol::Engine(_) = self.protocol {
                    failure.evidence.command = printable(&self.dialect.lines(query, more).1);
                }
                Ok(Err(failure))
            }
            answer => {
                self.running = Some(running);
                Ok(answer)
            }
        }
    }

    fn without_pongs(&self, mut evidence: Evidence) -> Evidence {
        evidence.stdout.retain(|line| self.dialect.greeting.before_pong(line).is_none());
        evidence
    }
}
