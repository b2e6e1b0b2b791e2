//! Finding out how a generator asks and answers, or why it cannot be used.

mod trial;

use std::time::{Duration, Instant};

use crate::{ErrorKind, Process};
use plyforge_movegen::{Position, UciMove};

use self::trial::{Outcome, Trial};
use super::dialect::{Dialect, SAMPLE_DEPTH, SAMPLE_NODES};
use super::exchange::ask_for_line;
use super::{Failure, Generator, MAX_LINES, Overrides, Protocol, Running};
use crate::perft::Result;
use crate::perft::{Error, Query};

const COMMANDS: [&str; 3] = ["go perft", "perft", "divide"];
/// An unknown command may get no reply at all, so each is first given only a moment.
const MOMENT: Duration = Duration::from_millis(300);

const UCI_ADVICE: &str =
    "A program that does not speak UCI can be checked with --no-handshake, --script or --lines.";
const PERFT_ADVICE: &str =
    "Name its command with --perft-command and its total with --total-label, or use --lines.";
const SCRIPT_ADVICE: &str =
    "A script gets DEPTH FEN [MOVES], and prints `move count` lines, an empty line and the total.";
const LINES_ADVICE: &str =
    "It must answer each FEN with one line of UCI moves, flush its output, and read on.";

impl Generator {
    pub(super) fn detect(&mut self) -> Result<()> {
        match self.protocol.clone() {
            Protocol::Engine(given) => self.detect_command(&given)?,
            Protocol::Script => self.detect_script()?,
            Protocol::Lines => return self.detect_lines(),
        }
        self.detect_move_forms()
    }

    fn detect_command(&mut self, given: &Overrides) -> Result<()> {
        let commands = given.command.as_deref().map_or(COMMANDS.to_vec(), |command| vec![command]);
        let timeout = self.pace.timeout();
        let mut trials = self.try_commands(&commands, given, MOMENT.min(timeout / 10))?;
        if !trials.iter().any(|trial| trial.outcome == Outcome::Counts && !trial.is_cut_short) {
            let is_any_cut_short = trials.iter().any(|trial| trial.is_cut_short);
            let needs_longer = |trial: &&Trial<'_>| {
                trial.is_cut_short || !is_any_cut_short && trial.outcome == Outcome::Silent
            };
            let again: Vec<_> =
                trials.iter().filter(needs_longer).map(|trial| trial.command).collect();
            let wait = timeout / 2 / again.len().max(1) as u32;
            for retried in self.try_commands(&again, given, wait)? {
                let first = trials.iter().position(|trial| trial.command == retried.command);
                trials[first.expect("only tried commands are retried")] = retried;
            }
        }
        let counting = trials.iter().enumerate().filter_map(|(index, trial)| {
            let dialect = trial.dialect.as_ref()?;
            Some((!dialect.lists_moves, !dialect.is_certain, index))
        });
        let Some((.., best)) = counting.min() else {
            let (problem, evidence) = trial::complaint(&trials);
            let mut error = self.unusable(problem, evidence, PERFT_ADVICE);
            if let Error::Unusable { lacks_perft, .. } = &mut error {
                *lacks_perft = trials.iter().all(|trial| trial.outcome <= Outcome::Busy);
            }
            return Err(error);
        };
        let Trial { command, dialect, process, time, .. } = trials.swap_remove(best);
        self.dialect = dialect.unwrap_or_default();
        self.dialect.command = command.to_owned();
        self.dialect.lists_moves &= !given.totals_only;
        self.running = process.map(Running::new);
        self.pace.record(SAMPLE_NODES, time);
        Ok(())
    }

    /// Tries each command on a process of its own, until one lists the moves.
    fn try_commands<'a>(
        &mut self,
        commands: &[&'a str],
        given: &Overrides,
        wait: Duration,
    ) -> Result<Vec<Trial<'a>>> {
        let mut trials = Vec::new();
        for command in commands {
            let process = self.spawn().map_err(|error| self.handshake_error(error))?;
            let trial = Trial::run(process, command, given, wait)?;
            let suffices = |dialect: &Dialect| dialect.lists_moves || given.totals_only;
            let is_last = trial.dialect.as_ref().is_some_and(suffices);
            trials.push(trial);
            if is_last {
                break;
            }
        }
        Ok(trials)
    }

    fn handshake_error(&self, error: crate::Error) -> Error {
        let evidence = error.evidence();
        let is_greeting = |line: &String| line.starts_with("id ") || line.starts_with("option ");
        let problem = match error.kind() {
            ErrorKind::Timeout if evidence.command != "uci" => "did not answer `isready` in time",
            ErrorKind::Timeout if evidence.stdout.iter().all(is_greeting) => {
                "did not answer `uci` with `uciok` in time"
            }
            ErrorKind::Timeout => "prints garbage: it does not answer `uci` with `uciok`",
            _ => return error.into(),
        };
        self.unusable(problem, evidence, UCI_ADVICE)
    }

    fn detect_script(&mut self) -> Result<()> {
        let (began, mut lines) = (Instant::now(), Vec::new());
        let sample = Query::new(Position::START, SAMPLE_DEPTH);
        let mut process = Process::spawn(&self.script(&sample, None))?;
        let deadline = began + self.pace.timeout();
        let ended = process.read_to_end(deadline, MAX_LINES, |line| lines.push(line.to_owned()));
        self.require(ended.map(Ok), SCRIPT_ADVICE)?;
        self.pace.record(SAMPLE_NODES, began.elapsed());
        let problem = if lines.is_empty() {
            "exited without printing anything"
        } else {
            "prints garbage: no count can be read from its output"
        };
        let dialect = Dialect::learn(&lines, None);
        self.dialect =
            dialect.ok_or_else(|| self.unusable(problem, process.evidence(), SCRIPT_ADVICE))?;
        Ok(())
    }

    fn detect_lines(&mut self) -> Result<()> {
        let mut process = self.spawn()?;
        let deadline = Instant::now() + self.pace.timeout();
        let sample = Query::new(Position::START, 1);
        let answer = ask_for_line(&mut process, &sample, deadline);
        if answer.is_ok() {
            let soon = deadline.min(Instant::now() + MOMENT / 10);
            let surplus = (0..MAX_LINES).take_while(|_| process.read_line(soon).is_ok()).count();
            let problem = match surplus {
                MAX_LINES => "floods its output",
                _ => "prints garbage: more than one line for one FEN",
            };
            if surplus > 0 {
                return Err(self.unusable(problem, process.evidence(), LINES_ADVICE));
            }
        }
        self.require(answer, LINES_ADVICE)?;
        let began = Instant::now();
        let again = ask_for_line(&mut process, &sample, began + self.pace.timeout());
        self.pace.record(self.require(again, LINES_ADVICE)?.total, began.elapsed());
        self.running = Some(Running::new(process));
        Ok(())
    }

    /// Takes up another way to send moves only where ours fails and the other works.
    fn detect_move_forms(&mut self) -> Result<()> {
        let query = |moves: &[&str]| {
            let start = "3k4/8/8/8/8/8/8/R3K3 w Q - 0 1".parse().ok();
            let moves = moves.iter().filter_map(|mv| mv.parse::<UciMove>().ok());
            start.and_then(|start| Query::replay(start, moves, 1)).expect("the moves are legal")
        };
        self.adopt_if_needed(&query(&["e1c1"]), |dialect| dialect.king_takes_rook ^= true)?;
        if self.protocol == Protocol::Script {
            self.adopt_if_needed(&query(&["a1a2", "d8d7"]), |dialect| {
                dialect.splits_moves ^= true;
            })?;
        }
        Ok(())
    }

    fn adopt_if_needed(&mut self, query: &Query, toggle: fn(&mut Dialect)) -> Result<()> {
        let nodes = query.end().count_legal_moves() as u128;
        for _ in 0..2 {
            let answer = self.ask(query, nodes, self.pace.patience(nodes, 3 * MOMENT))?;
            if answer.is_ok_and(|count| count.total == nodes) {
                break;
            }
            toggle(&mut self.dialect);
        }
        Ok(())
    }

    fn require<T>(
        &self,
        answer: Result<Result<T, Failure>, crate::Error>,
        advice: &'static str,
    ) -> Result<T> {
        let answer = answer.or_else(|error| Failure::of(error).map(Err))?;
        answer.map_err(|failure| self.unusable(failure.what, failure.evidence, advice))
    }

    fn unusable(
        &self,
        problem: impl ToString,
        evidence: impl ToString,
        advice: &'static str,
    ) -> Error {
        let program = crate::printable(&self.launch.to_string());
        Error::Unusable {
            program,
            problem: problem.to_string(),
            evidence: evidence.to_string(),
            advice,
            lacks_perft: false,
        }
    }
}
