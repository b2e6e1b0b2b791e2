//! A generator's processes, and one question with its answer in each protocol.

use std::time::{Duration, Instant};
use std::{mem, thread};

use plyforge_movegen::{Bitboard, Position, UciMove};

use super::answer::{Answer, Count, Error, Failure, Result};
use super::dialect::{Dialect, Greeting, MoveForm, Protocol};
use super::layout::Reading;
use super::pace::Pace;
use super::query::Query;
use super::tokens::{Token, is_refusal, tokens};
use crate::process::after;
use crate::protocol::Command;
use crate::{Engine, ErrorKind, Evidence, Flood, Identity, Launch, Process, printable};

const CHESS960: &str = "UCI_Chess960";
/// No answer has more lines than this.
pub(super) const MAX_LINES: usize = 10_000;
/// A program may take so many time-outs to start: it may load a network, or compile itself.
pub(super) const TIMEOUTS_TO_START: u32 = 6;
/// `setboard` need not clear an engine's record of the game, and `new` is slow. So that is sent
/// before the record would grow past this.
const PLIES_IN_GAME: usize = 200;
/// The first and the longest pause before an engine that does not flush is nudged again.
const NUDGES: [Duration; 2] = [Duration::from_micros(20), Duration::from_millis(10)];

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

#[derive(Debug)]
pub(super) struct Running {
    pub(super) process: Process,
    is_chess960: bool,
    /// The pings that it has yet to answer.
    owed_pongs: usize,
    /// The moves that it has been sent one by one since it was told of a new game.
    plies_in_game: usize,
    /// What it said against the last position or its moves.
    complaint: Option<String>,
    /// Whether it has declared the game over, as xboard engines do.
    has_ended_game: bool,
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

impl Running {
    pub(super) fn new(process: Process, is_chess960: bool) -> Self {
        Self {
            process,
            is_chess960,
            owed_pongs: 0,
            plies_in_game: 0,
            complaint: None,
            has_ended_game: false,
        }
    }

    /// Waits until it has read all that was sent, if a ping can tell.
    fn catch_up(&mut self, greeting: Greeting, deadline: Instant) -> Result<(), crate::Error> {
        let Some(ping) = greeting.ping() else { return Ok(()) };
        self.process.send(ping)?;
        for _ in 0..=mem::take(&mut self.owed_pongs) {
            while greeting.before_pong(self.process.read_line(deadline)?).is_none() {}
        }
        Ok(())
    }

    fn ask_engine(
        &mut self,
        dialect: &Dialect,
        query: &Query,
        more: Option<UciMove>,
        deadline: Instant,
    ) -> Result<Answer, crate::Error> {
        let Dialect { greeting, layout, needs_nudge, .. } = dialect;
        let (set_up, count) = dialect.lines(query, more);
        let may_end_game = matches!(dialect.moves, MoveForm::Lines(_)) && !query.moves.is_empty();
        self.plies_in_game += if may_end_game { query.moves.len() } else { 0 };
        if self.plies_in_game > PLIES_IN_GAME {
            greeting.new_game().iter().for_each(|line| self.process.queue(line));
            self.plies_in_game = query.moves.len();
        }
        set_up.iter().for_each(|line| self.process.queue(line));
        // Two streams keep no order between them.
        if dialect.uses_stderr {
            self.catch_up(*greeting, deadline)?;
        }
        // A ping before the count sweeps up all that is not the answer. One after it would
        // overtake a count that runs on a thread of its own, so that is sent only if it must be.
        let ping = greeting.ping();
        let last_ping = ping.filter(|_| !layout.ends_with_total || *needs_nudge);
        let first_ping = ping.filter(|_| !dialect.uses_stderr);
        first_ping.inspect(|ping| self.process.queue(ping));
        let mut pongs_before = mem::take(&mut self.owed_pongs) + usize::from(first_ping.is_some());
        match last_ping {
            Some(ping) => {
                self.process.queue(count);
                self.process.send(ping)?;
            }
            None => self.process.send(count)?,
        }

        self.complaint = None;
        let mut reading = Reading::new(layout, query.end());
        let (mut cut_off, mut pause, mut lines) = (String::new(), NUDGES[0], 0);
        while lines < MAX_LINES {
            let line = self.process.read_line(deadline)?;
            self.has_ended_game |= may_end_game && declares_result(line);
            match greeting.before_pong(line).filter(|_| ping.is_some()) {
                Some(_) if pongs_before > 0 => pongs_before -= 1,
                None if pongs_before > 0 => {
                    let complaint = is_refusal(line).then(|| printable(line));
                    self.complaint = self.complaint.take().or(complaint);
                }
                Some(beginning) if *needs_nudge && !reading.has_total(query.depth) => {
                    cut_off += beginning;
                    thread::sleep(pause);
                    pause = NUDGES[1].min(2 * pause);
                    self.process.send(ping.unwrap_or_default())?;
                }
                Some(unfinished) => {
                    reading.take(&(cut_off + unfinished));
                    return Ok(self.finish(reading));
                }
                None => {
                    reading.take(&(mem::take(&mut cut_off) + line));
                    lines += 1;
                    if layout.ends_with_total && reading.has_total(query.depth) {
                        self.owed_pongs = usize::from(last_ping.is_some());
                        return Ok(self.finish(reading));
                    }
                }
            }
        }
        Err(self.process.error(ErrorKind::Flood(Flood::Lines(MAX_LINES))))
    }

    fn hear_script(
        &mut self,
        dialect: &Dialect,
        query: &Query,
        deadline: Instant,
    ) -> Result<Answer, crate::Error> {
        let mut reading = Reading::new(&dialect.layout, query.end());
        self.process.read_to_end(deadline, MAX_LINES, |line| reading.take(line))?;
        Ok(self.finish(reading))
    }

    fn ask_for_line(&mut self, query: &Query, deadline: Instant) -> Result<Answer, crate::Error> {
        let query = query.set_up();
        self.process.send(query.fen())?;
        let moves: Result<Vec<_>, _> = tokens(self.process.read_line(deadline)?, &query.start)
            .into_iter()
            .map(|token| match token {
                Token::Move(mv) => Ok((mv, 1)),
                Token::Number(number) => Err(number.to_string()),
                Token::Word(word) => Err(printable(word)),
            })
            .collect();
        Ok(match moves {
            Ok(moves) => Ok(Count { total: moves.len() as u128, moves: Some(moves) }),
            Err(word) => {
                let what = format!("prints garbage: `{word}` is not a move");
                Err(Failure::malformed(what, self.process.evidence()))
            }
        })
    }

    fn finish(&self, reading: Reading<'_>) -> Answer {
        reading
            .finish()
            .ok_or_else(|| Failure::malformed("prints no total", self.process.evidence()))
    }
}

fn declares_result(line: &str) -> bool {
    line.split_ascii_whitespace().any(|word| matches!(word, "1-0" | "0-1" | "1/2-1/2"))
}
