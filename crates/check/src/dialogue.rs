//! Playing a script to one process, as a referee who knows what each command is owed.
//!
//! An engine is blamed only for time that it had. Where the system tells its processor time, a
//! wait lasts until it has either worked for long enough or fallen idle.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use plyforge_system::{CpuClock, core_is_shared, resident_memory};
use plyforge_uci::protocol::{BestMove, Reply};
use plyforge_uci::{Engine, ErrorKind, Process, Root, printable};

use crate::answer::{Answer, read_move};
use crate::fault::{Fault, Symptom};
use crate::script::{Search, Step, ms};
use crate::syntax;

const LINES_KEPT: usize = 4;
/// What a move may be late by, beyond its grace, if only the wall clock says so.
const WALL_CLOCK_GRACE: Duration = ms(100);

/// Why a script was not played to its end.
#[derive(Debug)]
pub(crate) enum Halt {
    Fault(Fault),
    Error(plyforge_uci::Error),
}

/// What the referee is told beforehand.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    /// The wait for an answer that is owed at once.
    pub(crate) timeout: Duration,
    /// The cores that a search can keep busy.
    pub(crate) cores: u32,
    pub(crate) key_command: Option<String>,
    /// Whether it is known to obey `stop`, so that a search which does not has hung.
    pub(crate) obeys_stop: bool,
    /// Whether a `bestmove` too many has been reported already.
    pub(crate) forgives_strays: bool,
}

pub(crate) struct Dialogue {
    process: Process,
    cpu: CpuClock,
    pub(crate) terms: Terms,
    is_chess960: bool,
    is_misused: bool,
    /// Whether the process has quit, or is lost in a search.
    pub(crate) is_over: bool,
    owes_ready: bool,
    search: Option<Running>,
    answer: Answer,
    /// Faults that spoil no dialogue.
    pub(crate) blemishes: Vec<Fault>,
    pub(crate) sent: Vec<String>,
    /// The end of its answer to the last `go`.
    pub(crate) printed: VecDeque<String>,
    /// The root of the step that is being played.
    pub(crate) root: Option<Root>,
}

/// A search that owes its `bestmove`.
struct Running {
    began: Instant,
    /// The command that it must wait for.
    awaits: Option<&'static str>,
    has_spoken: bool,
    /// The depth and the node count at which it has plainly ignored its limit.
    too_far: (u32, u64),
}

impl Dialogue {
    pub(crate) fn new(engine: Engine, terms: Terms) -> Self {
        let settings = engine.settings().iter();
        let settings = settings.map(|(name, value)| match value.as_str() {
            "" => format!("setoption name {name}"),
            value => format!("setoption name {name} value {value}"),
        });
        let sent = ["uci".into()].into_iter().chain(settings).chain(["isready".into()]).collect();
        let is_on = |(name, value): &(String, String)| name == "UCI_Chess960" && value == "true";
        Self {
            is_chess960: engine.settings().iter().any(is_on),
            cpu: CpuClock::of_group(engine.id()),
            process: engine.into(),
            terms,
            is_misused: false,
            is_over: false,
            owes_ready: false,
            search: None,
            answer: Answer::default(),
            blemishes: Vec::new(),
            sent,
            printed: VecDeque::new(),
            root: None,
        }
    }

    /// It may have hung, so it is not asked to quit.
    pub(crate) fn end(self) {
        self.process.kill();
    }

    /// The answer to the last search or question.
    pub(crate) fn answer(&self) -> &Answer {
        &self.answer
    }

    pub(crate) fn play(&mut self, step: &Step) -> Result<(), Halt> {
        match step {
            Step::Send(line) => self.send(line),
            Step::Misuse(line) => {
                self.is_misused = true;
                self.send(line)
            }
            Step::NewGame => self.send("ucinewgame").and_then(|()| self.ready()),
            Step::Ready => self.ready(),
            Step::Stop => self.release("stop"),
            Step::PonderHit => self.release("ponderhit"),
            Step::Pause(time) => self.listen(Instant::now() + *time, |_| false).map(drop),
            Step::Think(time) => self.think(*time),
            Step::Search(search) => self.search(search),
            Step::Key(position, expectation) => {
                (self.answer, self.root) = (Answer::default(), None);
                self.printed.clear();
                self.choose_variant(false)?;
                self.send(position)?;
                self.send(&self.terms.key_command.clone().unwrap_or("d".to_owned()))?;
                self.ready()?;
                expectation.as_ref().and_then(|judge| judge(&self.answer)).map_or(Ok(()), blame)
            }
            Step::Quit => self.send("quit").and_then(|()| self.await_exit("`quit`")),
            Step::Abandon => {
                self.is_over = true;
                Ok(())
            }
            Step::HangUp => {
                self.process.close_input();
                self.await_exit("the end of its input")
            }
        }
    }

    fn search(&mut self, search: &Search) -> Result<(), Halt> {
        let (go, position) = (search.limits(), search.root.position());
        self.choose_variant(position.is_chess960())?;
        if self.terms.forgives_strays {
            self.ready()?;
        }
        (self.answer, self.root) = (Answer::default(), Some(search.root.clone()));
        self.printed.clear();
        self.sent.push(search.root.command().to_owned());
        self.process.queue(search.root.command());
        let (used, began) = (self.cpu.now(), Instant::now());
        self.send(&search.go)?;
        let awaits = go.infinite.then_some("`stop`");
        let awaits = awaits.or(go.ponder.then_some("`ponderhit` or `stop`"));
        let too_far = (
            go.depth.map_or(u32::MAX, |depth| depth + 3),
            go.nodes.map_or(u64::MAX, |nodes| 30 * nodes.max(10_000)),
        );
        self.search = Some(Running { began, awaits, has_spoken: false, too_far });

        search.during.iter().try_for_each(|step| self.play(step))?;
        if self.is_over {
            return Ok(());
        }
        if self.search.as_ref().is_some_and(|search| search.awaits.is_some()) {
            self.release("stop")?;
        }
        let used_in_time = self.await_move(search)?;
        let Answer { elapsed, .. } = self.answer;
        let work = (self.cpu.now().saturating_sub(used) / self.terms.cores).min(elapsed);
        self.answer.work = if self.knows_cpu() { work } else { elapsed };
        if let (Some(grace), Some(allowed)) = (search.grace, search.time_allowed()) {
            let since = used_in_time.map(|used| self.cpu.now().saturating_sub(used));
            let overtime = since.unwrap_or_default() / self.terms.cores;
            self.judge_time(work.saturating_sub(allowed).max(overtime), allowed, grace)?;
        }
        // A search that is cut short may end on a score that it has not proved.
        if self.answer.is_finished && go.depth.is_some() && search.during.is_empty() {
            let is_whole = position.has_legal_move() && go.search_moves.is_empty();
            self.blemishes.extend(is_whole.then(|| self.answer.false_mate(position)).flatten());
        }
        let Some(judge) = &search.expectation else { return Ok(()) };
        self.answer.memory = resident_memory(self.process.id());
        judge(&self.answer).map_or(Ok(()), blame)
    }

    /// Gives the processor time that it had used when its own clock had surely run out.
    fn await_move(&mut self, search: &Search) -> Result<Option<Duration>, Halt> {
        let has_moved = |dialogue: &Self| dialogue.search.is_none();
        let is_stopped = self.sent.iter().rev().take_while(|&line| *line != search.go);
        let is_stopped = is_stopped.into_iter().any(|line| line == "stop");
        let allowed = search.time_allowed().filter(|_| !is_stopped);
        let mut used_in_time = None;
        if let Some(allowed) = allowed {
            // It may be slow to get the `go`, but its clock runs by the time that it speaks.
            if self.listen(Instant::now() + allowed, Self::has_spoken)? {
                let has_moved = self.listen(Instant::now() + allowed, has_moved)?;
                used_in_time = (!has_moved).then(|| self.cpu.now());
            }
        }
        self.wait(
            self.terms.timeout,
            if is_stopped { has_moved } else { Self::has_gone_far_enough },
        )?;
        self.answer.is_finished = has_moved(self);
        if self.answer.is_finished {
            return Ok(used_in_time);
        }
        if is_stopped {
            blame(self.silence("`bestmove`", "`stop`"))?;
        }
        if allowed.is_some() {
            blame(self.silence("`bestmove`", "the end of its time"))?;
        }
        // A search with no limit of time may only be slow.
        self.release("stop")?;
        self.is_over = !self.wait(self.terms.timeout, has_moved)?;
        if self.is_over && self.terms.obeys_stop {
            // Many engines let nothing end the first iteration, which a wild position makes long.
            let fault = self.silence("`bestmove`", "`stop`");
            let is_first_iteration = !self.has_spoken() && self.is_working()?;
            blame(if is_first_iteration { fault.warning() } else { fault })?;
        }
        Ok(None)
    }

    fn judge_time(
        &mut self,
        proved: Duration,
        allowed: Duration,
        grace: Duration,
    ) -> Result<(), Halt> {
        let late = self.answer.elapsed.saturating_sub(allowed);
        self.answer.overrun = proved.min(late);
        if proved <= grace && late > grace + WALL_CLOCK_GRACE {
            self.answer.is_held_up = (0..3).any(|_| core_is_shared());
            if !self.answer.is_held_up {
                self.answer.overrun = late;
            }
        }
        if self.answer.overrun <= grace {
            return Ok(());
        }
        let (allowed, overrun) = (allowed.as_millis(), self.answer.overrun.as_millis());
        let explanation =
            format!("With {allowed} ms for its move, it is at least {overrun} ms late.");
        blame(Fault::new(Symptom::Late, explanation))
    }

    fn choose_variant(&mut self, is_chess960: bool) -> Result<(), Halt> {
        if std::mem::replace(&mut self.is_chess960, is_chess960) == is_chess960 {
            return Ok(());
        }
        self.send(&format!("setoption name UCI_Chess960 value {is_chess960}"))
    }

    fn ready(&mut self) -> Result<(), Halt> {
        self.send("isready")?;
        self.owes_ready = true;
        // An idle engine may take its time, as over a large table.
        let (patience, after) = match self.search {
            Some(_) => (1, "an `isready` during the search"),
            None => (3, "`isready`"),
        };
        let is_ready = self.wait(self.terms.timeout * patience, |it| !it.owes_ready)?;
        if is_ready { Ok(()) } else { blame(self.silence("`readyok`", after)) }
    }

    /// Sends a command after which the search may end.
    fn release(&mut self, command: &str) -> Result<(), Halt> {
        self.search.iter_mut().for_each(|search| search.awaits = None);
        self.send(command)
    }

    fn think(&mut self, time: Duration) -> Result<(), Halt> {
        self.listen(Instant::now() + self.terms.timeout / 10, Self::has_spoken)?;
        let began = self.cpu.now();
        for _ in 0..5 {
            let before = self.cpu.now();
            self.listen(Instant::now() + time, |it| it.search.is_none())?;
            let now = self.cpu.now();
            if now == before || now.saturating_sub(began) >= time / 2 {
                break;
            }
        }
        Ok(())
    }

    fn await_exit(&mut self, after: &str) -> Result<(), Halt> {
        (self.is_over, self.is_misused) = (true, true);
        match self.wait(self.terms.timeout, |_| false) {
            Ok(_) => blame(self.silence("exit", after)),
            Err(Halt::Error(error)) => match error.kind() {
                ErrorKind::Exited(Some(status)) if status.code().is_none() => {
                    let explanation = format!("After {after} it {}.", error.kind());
                    blame(Fault::new(Symptom::Crash, explanation).warning())
                }
                ErrorKind::Exited(_) => Ok(()),
                _ => Err(Halt::Error(error)),
            },
            Err(fault) => Err(fault),
        }
    }

    /// Listens until `is_done`, or until the engine has had its chance.
    fn wait(&mut self, timeout: Duration, is_done: fn(&Self) -> bool) -> Result<bool, Halt> {
        let (began, slice) = (self.cpu.now(), timeout / 3);
        for slices in 1..=20 {
            let before = self.cpu.now();
            if self.listen(Instant::now() + slice, is_done)? {
                return Ok(true);
            }
            let now = self.cpu.now();
            let is_idle = now.saturating_sub(before) < slice / 1000;
            if slices >= 3 && (is_idle || now.saturating_sub(began) >= slice) {
                break;
            }
        }
        Ok(false)
    }

    fn listen(&mut self, deadline: Instant, is_done: fn(&Self) -> bool) -> Result<bool, Halt> {
        while !is_done(self) {
            let line = match self.process.read_line(deadline) {
                Ok(line) => line.to_owned(),
                Err(error) if matches!(error.kind(), ErrorKind::Timeout) => return Ok(false),
                Err(error) => return Err(self.halt(error)),
            };
            self.keep(&line);
            self.hear(&line).map_or(Ok(()), blame)?;
        }
        Ok(true)
    }

    fn hear(&mut self, line: &str) -> Option<Fault> {
        let malformed = |why: &str| {
            Fault::new(Symptom::Malformed, format!("It prints `{}`: {why}.", printable(line)))
        };
        if let Some(reply) = syntax::intruder(line) {
            self.note(malformed("two replies are on one line"));
            return self.hear(reply.split("info ").next().unwrap_or_default());
        }
        if let Some(why) = syntax::reply_defect(line) {
            self.note(malformed(&why));
        }
        match Reply::parse(line) {
            Some(Reply::BestMove(reply)) => return self.hear_move(line, reply),
            Some(Reply::Info(info)) if info.string.is_none() || info.score.is_some() => {
                self.search.as_mut()?.has_spoken = true;
                let fault = self.answer.hear(self.root.as_ref()?.position(), &info)?;
                self.note(fault);
            }
            // A prompt may stand before it.
            _ if line.starts_with("readyok") || line.ends_with("readyok") => {
                self.owes_ready = false;
            }
            _ => self.answer.key = self.answer.key.take().or_else(|| syntax::key(line)),
        }
        None
    }

    fn hear_move(&mut self, line: &str, reply: BestMove<'_>) -> Option<Fault> {
        let (search, shown) = (self.search.take(), printable(line));
        let Some(search) = search.filter(|_| !self.is_misused) else {
            let explanation = format!("It says `{shown}` when no search is running.");
            let is_forgiven = self.is_misused || self.terms.forgives_strays;
            return (!is_forgiven).then(|| Fault::new(Symptom::Stray, explanation));
        };
        self.answer.elapsed = search.began.elapsed();
        if let Some(awaited) = search.awaits {
            let explanation = format!("It says `{shown}` without waiting for {awaited}.");
            return Some(Fault::new(Symptom::Early, explanation));
        }
        let position = *self.root.as_ref().map(Root::position).filter(|it| it.has_legal_move())?;
        let text = line.split_ascii_whitespace().nth(1).unwrap_or_default();
        let best = match read_move(&position, text) {
            Ok(best) => best,
            Err(why) => return Some(Fault::new(Symptom::IllegalMove, format!("Its move {why}."))),
        };
        (self.answer.best, self.answer.has_ponder_move) = (Some(best), reply.ponder.is_some());
        if let Some(Err(why)) = reply.ponder.map(|text| read_move(&position.after(best), text)) {
            self.note(Fault::new(Symptom::IllegalPonder, format!("Its ponder move {why}.")));
        }
        None
    }

    fn note(&mut self, fault: Fault) {
        if !self.is_misused && self.blemishes.iter().all(|it| it.symptom != fault.symptom) {
            self.blemishes.push(fault);
        }
    }

    fn keep(&mut self, line: &str) {
        if self.printed.len() == LINES_KEPT {
            self.printed.pop_front();
        }
        self.printed.extend((!line.is_empty()).then(|| printable(line)));
    }

    fn send(&mut self, line: &str) -> Result<(), Halt> {
        self.sent.extend(line.split('\n').map(str::to_owned));
        self.process.send(line).map_err(|error| self.halt(error))
    }

    fn halt(&mut self, error: plyforge_uci::Error) -> Halt {
        let (symptom, what) = match error.kind() {
            ErrorKind::Exited(_) if !self.is_over => (Symptom::Crash, error.kind().to_string()),
            ErrorKind::Flood(_) => (Symptom::Flood, error.kind().to_string()),
            ErrorKind::Timeout => (Symptom::Silence, "has stopped reading its input".to_owned()),
            _ => return Halt::Error(error),
        };
        error.evidence().stderr.iter().for_each(|line| self.keep(line));
        Halt::Fault(Fault::new(symptom, format!("The engine {what}.")))
    }

    fn silence(&self, owed: &str, after: &str) -> Fault {
        let seconds = self.terms.timeout.as_secs_f64();
        let explanation = format!("There is no {owed} within {seconds} s of {after}.");
        Fault::new(Symptom::Silence, explanation)
    }

    fn has_spoken(&self) -> bool {
        self.search.as_ref().is_none_or(|search| search.has_spoken)
    }

    fn has_gone_far_enough(&self) -> bool {
        let Answer { depth, nodes, .. } = self.answer;
        self.search.as_ref().is_none_or(|it| depth >= it.too_far.0 || nodes >= it.too_far.1)
    }

    fn is_working(&mut self) -> Result<bool, Halt> {
        let before = self.cpu.now();
        self.listen(Instant::now() + self.terms.timeout / 3, |_| false)?;
        Ok(!self.knows_cpu() || self.cpu.now() > before)
    }

    fn knows_cpu(&self) -> bool {
        !self.cpu.now().is_zero()
    }
}

fn blame(fault: Fault) -> Result<(), Halt> {
    Err(Halt::Fault(fault))
}
