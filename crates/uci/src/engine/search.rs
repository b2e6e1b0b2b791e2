//! The one wait for a `bestmove`.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use plyforge_movegen::{Move, Position, UciMove};

use super::Engine;
use crate::process::after;
use crate::protocol::{Command, Go, Info, Reply};
use crate::{Error, ErrorKind, Limits, Root, printable};

/// An engine that takes this long to obey `stop` has hung.
const TIME_TO_STOP: Duration = Duration::from_secs(10);
/// The same, for one that is late already.
const TIME_TO_STOP_WHEN_OVERDUE: Duration = Duration::from_secs(2);
/// An engine that is still searching gives some sign of it within this time.
const TIME_TO_SHOW_LIFE: Duration = Duration::from_secs(2);
/// No real search goes deeper.
const MAX_DEPTH: u32 = 256;

/// How long a search may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// After this long it is stopped, and is [`ErrorKind::Overdue`].
    Within(Duration),
    /// After this long it is stopped, and its answer counts.
    StopAfter(Duration),
    /// For as long as it gets on towards its limits. This long without a greater depth or node
    /// count is an [`ErrorKind::Timeout`].
    Progress(Duration),
}

/// The end of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// It is legal.
    pub best_move: Move,
    /// The reply that it expects, which need not be legal.
    pub ponder_move: Option<UciMove>,
    /// The last node count that the engine gave.
    pub nodes: Option<u64>,
    /// From the `go` to the `bestmove`, by our own clock.
    pub elapsed: Duration,
    /// A `bestmove` line that answered nothing, such as a second one for the search before.
    pub stray_line: Option<String>,
}

/// What is known of a search while it runs.
struct Wait {
    patience: Patience,
    deadline: Instant,
    is_stopping: bool,
    depth: u32,
    nodes: Option<u64>,
    last_nodes: Option<u64>,
}

impl Engine {
    /// Searches a root that has a legal move. `on_line` sees each line before the `bestmove`,
    /// parsed if it is an `info`, and breaks to have the search stopped.
    ///
    /// A move that is not legal is an [`ErrorKind::IllegalMove`].
    pub fn search(
        &mut self,
        root: &Root,
        limits: &Limits,
        patience: Patience,
        mut on_line: impl FnMut(&str, Option<&Info<'_>>) -> ControlFlow<()>,
    ) -> Result<Answer, Error> {
        let (began, mut stray_line);
        if self.pondering.take_if(|command| command == root.command()).is_some() {
            (began, stray_line) = (Instant::now(), None);
            self.process.send(Command::PonderHit)?;
        } else {
            stray_line = self.queue_root(root)?;
            began = Instant::now();
            self.process.send(limits.to_go())?;
        }

        let mut ponder_move = None;
        let mut wait = Wait::new(patience, began);
        let mut is_first_line = true;
        // Our last search's move, heard again: either an echo of it, or an illegal answer.
        let mut echo: Option<(String, Instant, Duration)> = None;
        let (text, elapsed) = loop {
            let deadline = echo.as_ref().map_or(wait.deadline, |echo| echo.1.min(wait.deadline));
            let line = match self.process.read_line(deadline) {
                Ok(line) => line,
                Err(error) if !error.is_timeout() => return Err(error),
                Err(error) => match (echo.take(), patience) {
                    (Some((text, _, elapsed)), _) => break (text, elapsed),
                    (None, Patience::Within(_)) => return Err(self.overdue(began)),
                    (None, Patience::StopAfter(_)) if !wait.is_stopping => {
                        self.stop(&mut wait)?;
                        continue;
                    }
                    (None, _) => return Err(error),
                },
            };
            if let Some((text, ..)) = echo.take() {
                stray_line = Some(format!("bestmove {}", printable(&text)));
            }
            let flow = match Reply::parse(line) {
                Some(Reply::BestMove(answer)) => {
                    ponder_move = answer.ponder.and_then(|text| text.parse().ok());
                    let text = line.split_ascii_whitespace().nth(1).unwrap_or_default();
                    let is_echo = is_first_line && text == self.last_answer;
                    if !is_echo || legal_move(root.position(), text).is_some() {
                        break (text.to_owned(), began.elapsed());
                    }
                    let given_up = Instant::now() + TIME_TO_SHOW_LIFE;
                    echo = Some((text.to_owned(), given_up, began.elapsed()));
                    ControlFlow::Continue(())
                }
                Some(Reply::Info(info)) => {
                    wait.take_in(&info, limits);
                    on_line(line, Some(&info))
                }
                _ => on_line(line, None),
            };
            is_first_line = false;
            if flow.is_break() && !wait.is_stopping {
                self.stop(&mut wait)?;
            }
        };

        let Some(best_move) = legal_move(root.position(), &text) else {
            let (answer, fen) = (printable(&text), root.position().to_string());
            return Err(self.process.error(ErrorKind::IllegalMove { answer, fen, elapsed }));
        };
        self.last_answer = text;
        Ok(Answer { best_move, ponder_move, nodes: wait.last_nodes, elapsed, stray_line })
    }

    /// Has it think on the opponent's time, about a root that has a legal move. A search of that
    /// very root then goes on from there; any other begins afresh.
    pub fn ponder(&mut self, root: &Root, limits: &Limits) -> Result<(), Error> {
        self.queue_root(root)?;
        self.pondering = Some(root.command().to_owned());
        self.process.send(Go { ponder: true, ..limits.to_go() })
    }

    /// Stops any pondering, and passes over its answer.
    pub fn stop_pondering(&mut self) -> Result<(), Error> {
        if self.pondering.take().is_some() {
            self.process.send(Command::Stop)?;
            let deadline = Instant::now() + TIME_TO_STOP;
            while !is_best_move(self.process.read_line(deadline)?) {}
        }
        Ok(())
    }

    /// Makes all ready for a `go`, and gives any stray `bestmove`.
    fn queue_root(&mut self, root: &Root) -> Result<Option<String>, Error> {
        self.stop_pondering()?;
        if self.choose_variant(root.position())? {
            self.sync()?;
        }
        let stray_line = self.pass_over_stray_lines()?;
        let told = if self.is_chess960 { root.in_chess960() } else { Cow::Borrowed(root) };
        self.process.queue(told.command());
        Ok(stray_line)
    }

    /// What was printed before a `go` is no answer to it. Gives the last `bestmove` among that.
    fn pass_over_stray_lines(&mut self) -> Result<Option<String>, Error> {
        let mut stray = None;
        self.process.read_waiting_lines(|line| {
            if is_best_move(line) {
                stray = Some(printable(line));
            }
        })?;
        Ok(stray)
    }

    fn stop(&mut self, wait: &mut Wait) -> Result<(), Error> {
        wait.is_stopping = true;
        if !matches!(wait.patience, Patience::Within(_)) {
            wait.deadline = Instant::now() + TIME_TO_STOP;
        }
        self.process.send(Command::Stop)
    }

    /// Stops a late search, to learn how late it is and whether the engine is fit for another.
    fn overdue(&mut self, began: Instant) -> Error {
        let (allowed, deadline) = (began.elapsed(), Instant::now() + TIME_TO_STOP_WHEN_OVERDUE);
        let evidence = self.process.evidence();
        let stopped = self.process.send(Command::Stop).and_then(|()| {
            while !is_best_move(self.process.read_line(deadline)?) {}
            Ok(())
        });
        match stopped {
            Err(error) if matches!(error.kind(), ErrorKind::Interrupted) => error,
            _ => {
                let (elapsed, has_answered) = (began.elapsed(), stopped.is_ok());
                let kind = ErrorKind::Overdue { stopped_at: allowed, elapsed, has_answered };
                Error::new(self.launch(), kind, evidence)
            }
        }
    }
}

impl Wait {
    fn new(patience: Patience, began: Instant) -> Self {
        let (Patience::Within(time) | Patience::StopAfter(time) | Patience::Progress(time)) =
            patience;
        let deadline = after(began, time);
        Self { patience, deadline, is_stopping: false, depth: 0, nodes: None, last_nodes: None }
    }

    /// Only a search that gets on, and still has some way to go, earns more time. An engine that
    /// repeats itself, or runs past its limit, would otherwise be waited for without end.
    fn take_in(&mut self, info: &Info<'_>, limits: &Limits) {
        self.last_nodes = info.nodes.or(self.last_nodes);
        let (Patience::Progress(time), false) = (self.patience, self.is_stopping) else { return };
        let depth = info.depth.unwrap_or(0);
        let is_further = depth > self.depth || info.nodes > self.nodes;
        (self.depth, self.nodes) = (self.depth.max(depth), self.nodes.max(info.nodes));
        let has_way_to_go = self.depth <= limits.depth.unwrap_or(MAX_DEPTH)
            && self.nodes <= Some(limits.nodes.unwrap_or(u64::MAX));
        if is_further && has_way_to_go {
            self.deadline = after(Instant::now(), time);
        }
    }
}

fn is_best_move(line: &str) -> bool {
    line.split_ascii_whitespace().next() == Some("bestmove")
}

fn legal_move(position: &Position, text: &str) -> Option<Move> {
    position.find_uci(text.parse().ok()?)
}
