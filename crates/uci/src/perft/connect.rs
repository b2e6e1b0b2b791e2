//! Finding out how a program asks and answers, or why it cannot be used.

use std::time::{Duration, Instant};

use plyforge_movegen::Position;

use super::answer::{Error, Failure, FailureKind, Result};
use super::dialect::{Dialect, Greeting, MoveForm, Overrides, Protocol};
use super::exchange::MAX_LINES;
use super::generator::Generator;
use super::layout::{Layout, SAMPLE_DEPTH, SAMPLE_NODES};
use super::proof::Disobedience;
use super::query::Query;
use super::trial::{Outcome, Trial};
use crate::{Engine, ErrorKind, Evidence, Launch, Process, printable};

/// An unknown command may get no reply at all, so each is first given only a moment.
const MOMENT: Duration = Duration::from_millis(300);
/// Most engines have answered `uci` by then. The others are asked what they speak.
const PROMPT_HANDSHAKE: Duration = Duration::from_secs(1);

const START_ADVICE: &str = "--timeout gives it longer. A program that is no engine can be checked \
                            with --script or --lines.";
const FLUSH_ADVICE: &str = "It must flush its output after each line.";
const PERFT_ADVICE: &str = "Name its command with --perft-command and its total with --total-label, \
                            or use --script or --lines.";
const NO_PERFT_ADVICE: &str = "Name its command with --perft-command.\n  `plyforge check` tests an \
                               engine that has none, by the moves that it plays.";
const SCRIPT_ADVICE: &str =
    "A script gets DEPTH FEN [MOVES], and prints `move count` lines, an empty line and the total.";
const LINES_ADVICE: &str =
    "It must answer each FEN with one line of UCI moves, flush its output, and read on.";

/// The search for an engine's dialect.
struct Search<'a> {
    generator: &'a mut Generator,
    given: &'a Overrides,
    /// How long it took to read its first commands, if no ping can show when it has.
    time_to_start: Duration,
    /// What it printed, if it has not been seen to read any command.
    deaf: Option<Evidence>,
}

/// What came of one perft command, with the best way found to give it a position.
struct Attempt {
    trial: Trial,
    dialect: Dialect,
    disobedience: Option<Disobedience>,
}

impl Generator {
    /// Starts the program, finds out how it asks and answers, and proves that it obeys. The
    /// time-out limits each answer, with an allowance for the size of the count; the start gets six
    /// times as long.
    pub fn connect(launch: &Launch, protocol: Protocol) -> Result<Self> {
        let mut generator = Self::new(launch, protocol.clone());
        match &protocol {
            Protocol::Engine(given) => generator.connect_engine(given)?,
            Protocol::Script => generator.connect_script()?,
            Protocol::Lines => generator.connect_lines()?,
        }
        Ok(generator)
    }

    fn connect_engine(&mut self, given: &Overrides) -> Result<()> {
        Search { generator: self, given, time_to_start: Duration::ZERO, deaf: None }.run()?;
        self.dialect.layout.lists_moves &= !given.totals_only;
        use MoveForm::{Lines, Together};
        let forms: &[_] = match self.dialect.greeting {
            _ if given.no_moves => &[],
            _ if self.dialect.has_slot_for_moves() || self.dialect.position.is_none() => {
                &[Together]
            }
            Greeting::Uci => &[Together],
            Greeting::Xboard { .. } => &[Lines("usermove "), Lines("")],
            Greeting::Console => &[Together, Lines(""), Lines("move ")],
        };
        self.find_move_form(forms)?;
        self.has_chess960 &= self.dialect.greeting == Greeting::Uci;
        if self.has_chess960 {
            self.find_chess960_form()?;
        }
        Ok(())
    }

    fn connect_script(&mut self) -> Result<()> {
        let (began, mut lines) = (Instant::now(), Vec::new());
        let sample = Query::new(Position::START, SAMPLE_DEPTH);
        let mut process = Process::spawn(&self.script(&sample, None))?;
        let deadline = process.deadline_from(began);
        let ended = process.read_to_end(deadline, MAX_LINES, |line| lines.push(line.to_owned()));
        if let Some(failure) = ended.err().map(Failure::of).transpose()? {
            return Err(self.unusable(failure.what, failure.evidence, SCRIPT_ADVICE));
        }
        self.pace.record(SAMPLE_NODES, began.elapsed());
        let problem = if lines.is_empty() {
            "exited without printing anything"
        } else {
            "prints garbage: no count can be read from its output"
        };
        self.dialect.layout = Layout::learn(&lines, None)
            .ok_or_else(|| self.unusable(problem, process.evidence(), SCRIPT_ADVICE))?;
        self.require_proof()?;
        self.find_move_form(&[MoveForm::Together, MoveForm::Arguments])
    }

    fn connect_lines(&mut self) -> Result<()> {
        let (sample, patience) = (Query::new(Position::START, 1), self.launch.time_allowed());
        if let Err(failure) = self.ask_after(&sample, None, patience)? {
            return Err(self.unusable(failure.what, failure.evidence, LINES_ADVICE));
        }
        let soon = Instant::now() + MOMENT / 10;
        let surplus = self.running.as_mut().map_or(0, |running| {
            (0..MAX_LINES).take_while(|_| running.process.read_line(soon).is_ok()).count()
        });
        let problem = match surplus {
            0 => {
                self.needs_warm_up = true;
                return self.require_proof();
            }
            MAX_LINES => "floods its output",
            _ => "prints garbage: more than one line for one FEN",
        };
        Err(self.unusable(problem, self.evidence(), LINES_ADVICE))
    }

    fn require_proof(&mut self) -> Result<()> {
        self.prove()?.map_or(Ok(()), |why| Err(self.unusable(why.problem, why.account, why.advice)))
    }
}

impl Search<'_> {
    /// Leaves the generator with the best dialect that is proved.
    fn run(&mut self) -> Result<()> {
        let greeting = if self.given.no_handshake { Greeting::Console } else { self.greet()? };
        let mut attempts = self.try_commands(greeting, true)?;
        if greeting != Greeting::Console && !attempts.iter().any(Attempt::is_proved) {
            // Many an engine counts only at its own prompt, before it is greeted.
            let at_prompt = self.try_commands(Greeting::Console, false)?;
            attempts.extend(at_prompt.into_iter().filter(|attempt| attempt.trial.layout.is_some()));
        }
        let proved = attempts.iter().filter(|attempt| attempt.is_proved());
        let rank = |layout: &Layout| (!layout.lists_moves, !layout.is_certain);
        let Some(best) = proved.min_by_key(|attempt| rank(&attempt.dialect.layout)) else {
            return Err(self.refusal(greeting, &attempts));
        };
        if !self.generator.dialect.layout.has_count()
            || self.generator.dialect.command != best.dialect.command
        {
            self.generator.restart();
        }
        self.adopt(best.dialect.clone(), &best.trial);
        Ok(())
    }

    /// Learns which protocol it speaks.
    fn greet(&mut self) -> Result<Greeting> {
        let generator = &mut *self.generator;
        generator.dialect.greeting = Greeting::Uci;
        let promptly = PROMPT_HANDSHAKE.min(generator.pace.timeout());
        match Engine::start(&generator.launch.clone().timeout(promptly)) {
            Ok(engine) => {
                let process = generator.adopt(engine);
                generator.running = Some(generator.open(process, false));
                Ok(Greeting::Uci)
            }
            Err(error) if error.is_timeout() => self.ask_what_it_speaks(),
            // It may be a console program that gives up on a word that it does not know.
            Err(error) if matches!(error.kind(), ErrorKind::Exited(_)) => {
                let attempts = self.try_commands(Greeting::Console, false)?;
                let counts = attempts.iter().any(|attempt| attempt.trial.layout.is_some());
                if counts { Ok(Greeting::Console) } else { Err(error.into()) }
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Greets it in both protocols and bids it quit, so that no guess is needed at whether it is
    /// still starting or has nothing to say.
    fn ask_what_it_speaks(&mut self) -> Result<Greeting> {
        let (generator, began) = (&mut *self.generator, Instant::now());
        let mut process = Process::spawn(&generator.launch)?;
        process.send("uci\nxboard\nprotover 2\nquit")?;
        process.close_input();
        let (deadline, mut features) = (process.deadline_from(began), String::new());
        for _ in 0..MAX_LINES {
            match process.read_line(deadline) {
                Ok(line) if line.ends_with("uciok") => {
                    self.time_to_start = began.elapsed();
                    return self.greet_patiently();
                }
                Ok(line) if line.contains("feature ") && line.contains('=') => features += line,
                Ok(_) => {}
                Err(error) => {
                    let Failure { kind, evidence, .. } = Failure::of(error)?;
                    self.deaf = (kind == FailureKind::Hang).then_some(evidence);
                    break;
                }
            }
            if features.contains("done=1") {
                break;
            }
        }
        if self.deaf.is_none() {
            self.time_to_start = began.elapsed();
        }
        let name = features.split_once("myname=\"").and_then(|(_, rest)| rest.split('"').next());
        generator.name = name.map(printable);
        let has_ping = features.contains("ping=1");
        Ok(if features.is_empty() { Greeting::Console } else { Greeting::Xboard { has_ping } })
    }

    fn greet_patiently(&mut self) -> Result<Greeting> {
        let generator = &mut *self.generator;
        match generator.spawn(false) {
            Ok(running) => generator.running = Some(running),
            Err(error) if error.is_timeout() => {
                let problem = match error.evidence().command.as_str() {
                    "uci" => "prints `uciok` only as it exits",
                    _ => "did not answer `isready` in time",
                };
                return Err(generator.unusable(problem, error.evidence(), FLUSH_ADVICE));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(Greeting::Uci)
    }

    /// Tries each command until one lists the moves. If it is the `last_hope` and none counts,
    /// those that may have been too slow get a longer wait.
    fn try_commands(&mut self, greeting: Greeting, last_hope: bool) -> Result<Vec<Attempt>> {
        let commands: &[_] = match greeting {
            _ if self.given.command.is_some() => {
                &[self.given.command.as_deref().unwrap_or_default()]
            }
            Greeting::Uci => &["go perft", "perft", "divide"],
            Greeting::Console if last_hope => &["perft", "divide", "go perft"],
            _ => &["perft", "divide"],
        };
        let timeout = self.generator.pace.timeout();
        let mut attempts: Vec<Attempt> = Vec::new();
        for command in commands {
            let known = attempts.iter().find(|attempt| attempt.is_proved());
            // To one that knows no `go perft`, that is a command to play.
            if known.is_some_and(|known| {
                known.dialect.layout.lists_moves || self.given.totals_only || *command == "go perft"
            }) {
                break;
            }
            let positions = match known {
                Some(known) => vec![known.dialect.position.clone()],
                None => self.position_commands(greeting, command),
            };
            attempts.push(self.try_positions(
                greeting,
                &positions,
                command,
                MOMENT.min(timeout / 10),
            )?);
        }
        let is_settled = |attempt: &Attempt| attempt.is_proved() && !attempt.trial.is_cut_short;
        if !last_hope || attempts.iter().any(is_settled) {
            return Ok(attempts);
        }
        // Silence is suspect only if nothing else gives hope or an explanation.
        let doubts_silence = attempts
            .iter()
            .all(|attempt| !attempt.trial.is_cut_short && attempt.trial.layout.is_none());
        let needs_longer = |attempt: &Attempt| {
            attempt.trial.is_cut_short || doubts_silence && attempt.trial.outcome == Outcome::Silent
        };
        let share = 2 * attempts.iter().filter(|attempt| needs_longer(attempt)).count() as u32;
        for (attempt, command) in
            attempts.iter_mut().zip(commands).filter(|(it, _)| needs_longer(it))
        {
            // One that has stopped answering pings is at work, perhaps on compiling itself.
            let is_at_work = attempt.trial.outcome == Outcome::Busy && greeting.ping().is_some();
            let time = if is_at_work { self.generator.launch.time_allowed() } else { timeout };
            let mut positions = self.position_commands(greeting, command);
            positions.truncate(if attempt.trial.outcome == Outcome::Silent {
                1
            } else {
                usize::MAX
            });
            *attempt = self.try_positions(greeting, &positions, command, time / share)?;
            if is_settled(attempt) {
                break;
            }
        }
        Ok(attempts)
    }

    /// The ways to send a position, the likeliest first. `None` puts it in the perft command.
    fn position_commands(&self, greeting: Greeting, command: &str) -> Vec<Option<String>> {
        let commands: &[_] = match greeting {
            _ if self.given.position_command.is_some() => &[self.given.position_command.as_deref()],
            _ if command.contains("{fen}") => &[None],
            Greeting::Uci => &[Some("position fen"), None, Some("setboard")],
            Greeting::Xboard { .. } => &[Some("setboard"), None],
            Greeting::Console => &[Some("setboard"), Some("position fen"), Some("fen"), None],
        };
        commands.iter().map(|command| command.map(str::to_owned)).collect()
    }

    /// The first attempt with one of `positions` that is proved, or else the most telling.
    fn try_positions(
        &mut self,
        greeting: Greeting,
        positions: &[Option<String>],
        command: &str,
        wait: Duration,
    ) -> Result<Attempt> {
        let dialect =
            |position: &Option<String>| Dialect::new(greeting, position.as_deref(), command);
        let first = self.attempt(dialect(&positions[0]), wait)?;
        for position in &positions[1..] {
            let is_worth_it = match first.trial.outcome {
                Outcome::Counts => first.disobedience.as_ref().is_some_and(|why| !why.has_hung),
                Outcome::Ends(_) | Outcome::Garbles => {
                    position.is_none() || greeting.ping().is_none()
                }
                // It may insist on a FEN.
                Outcome::Refuses | Outcome::Silent => position.is_none() && command != "go perft",
                Outcome::Searches | Outcome::Busy | Outcome::Floods => false,
            };
            if is_worth_it {
                let other =
                    self.attempt(dialect(position), wait.min(MOMENT + 2 * first.trial.time))?;
                if other.is_proved() {
                    return Ok(other);
                }
            }
        }
        Ok(first)
    }

    /// Tries a dialect on a process that has at most been asked what it does not know.
    fn attempt(&mut self, mut dialect: Dialect, mut wait: Duration) -> Result<Attempt> {
        let generator = &mut *self.generator;
        let is_new_talk = generator.dialect.greeting != dialect.greeting
            || generator.dialect.uses_stderr != dialect.uses_stderr;
        if is_new_talk || generator.dialect.layout.has_count() {
            generator.restart();
        }
        generator.dialect = dialect.clone();
        let mut running = generator.running.take().map_or_else(|| generator.spawn(false), Ok)?;
        if dialect.greeting.ping().is_none() {
            wait += 2 * self.time_to_start;
        }
        let label = self.given.total_label.as_deref();
        let trial =
            Trial::run(&mut running.process, &dialect, label, wait, generator.pace.timeout())?;
        let Some(layout) = trial.layout.clone() else {
            if trial.is_on_stderr && !dialect.uses_stderr {
                running.process.kill();
                return self.attempt(Dialect { uses_stderr: true, ..dialect }, wait);
            }
            match trial.outcome {
                Outcome::Silent | Outcome::Refuses if !trial.is_cut_short => {
                    generator.running = Some(running);
                }
                _ => running.process.kill(),
            }
            return Ok(Attempt { trial, dialect, disobedience: None });
        };
        generator.running = Some(running);
        generator.pace.record(SAMPLE_NODES, trial.time.min(MOMENT));
        dialect.layout = layout;
        self.adopt(dialect, &trial);

        let generator = &mut *self.generator;
        if !trial.came_unasked && generator.dialect.layout.has_total() {
            let sample = Query::new(Position::START, SAMPLE_DEPTH);
            let waits_for_pong = !generator.dialect.layout.ends_with_total;
            generator.dialect.needs_nudge =
                waits_for_pong || generator.ask_after(&sample, None, 2 * MOMENT)?.is_err();
        }
        let disobedience = generator.prove()?;
        Ok(Attempt { trial, dialect: generator.dialect.clone(), disobedience })
    }

    fn adopt(&mut self, dialect: Dialect, trial: &Trial) {
        self.generator.needs_warm_up = dialect.greeting != Greeting::Uci || trial.time > 2 * MOMENT;
        self.generator.dialect = dialect;
    }

    /// What is wrong with an engine on which nothing worked.
    fn refusal(&self, greeting: Greeting, attempts: &[Attempt]) -> Error {
        let mut error = self.describe_refusal(greeting, attempts);
        if let Error::Unusable { lacks_perft, .. } = &mut error {
            *lacks_perft = has_no_perft(greeting, attempts);
        }
        error
    }

    fn describe_refusal(&self, greeting: Greeting, attempts: &[Attempt]) -> Error {
        let generator = &*self.generator;
        if let Some(why) = attempts.iter().find_map(|attempt| attempt.disobedience.as_ref()) {
            return generator.unusable(why.problem, &why.account, why.advice);
        }
        let worst = attempts.iter().map(|attempt| &attempt.trial.outcome).max();
        let problem = match (worst, &self.deaf) {
            (Some(Outcome::Floods), _) => "floods its output".to_owned(),
            (Some(Outcome::Ends(how)), _) => format!("{how} when it was asked to count"),
            (_, Some(evidence)) => {
                let problem = "did not answer `uci` with `uciok`, nor any other command, in time";
                let evidence = Evidence { command: String::new(), ..evidence.clone() };
                return generator.unusable(problem, evidence, START_ADVICE);
            }
            _ if greeting == Greeting::Console => {
                "answers neither `uci` nor `xboard`, and has no perft command".to_owned()
            }
            (Some(Outcome::Garbles), _) => {
                "prints garbage: no count can be read from it".to_owned()
            }
            (Some(Outcome::Busy), _) => {
                "has no perft command, or none that answers in time".to_owned()
            }
            _ => "has no perft command".to_owned(),
        };
        let accounts: String = attempts.iter().map(|attempt| &*attempt.trial.account).collect();
        let advice = if has_no_perft(greeting, attempts) { NO_PERFT_ADVICE } else { PERFT_ADVICE };
        generator.unusable(problem, accounts, advice)
    }
}

/// Whether it is a UCI engine that, as one, neither counted nor broke.
fn has_no_perft(greeting: Greeting, attempts: &[Attempt]) -> bool {
    let mut as_engine = attempts.iter().filter(|attempt| attempt.dialect.greeting == Greeting::Uci);
    greeting == Greeting::Uci && as_engine.all(|attempt| attempt.trial.outcome <= Outcome::Busy)
}

impl Attempt {
    fn is_proved(&self) -> bool {
        self.trial.layout.is_some() && self.disobedience.is_none()
    }
}
