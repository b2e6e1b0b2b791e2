//! What is said to an engine. Any step may be left out, and what remains still obeys the protocol.

use std::rc::Rc;
use std::time::Duration;

use plyforge_uci::Root;
use plyforge_uci::protocol::{Command, Go};

use crate::answer::Answer;
use crate::fault::Fault;

#[derive(Clone)]
pub(crate) enum Step {
    /// A line that asks for no answer.
    Send(String),
    /// A line that breaks the protocol. From here on, only a crash or a hang counts.
    Misuse(String),
    /// `ucinewgame`, and a wait until it is ready.
    NewGame,
    /// `isready`, and a wait for the answer.
    Ready,
    Stop,
    PonderHit,
    Pause(Duration),
    /// A pause in which the search gets under way, and then has this long to work.
    Think(Duration),
    Search(Box<Search>),
    /// Sets up a position by this command, and has the engine print its key.
    Key(String, Option<Expectation>),
    /// `quit`, and a wait until it has.
    Quit,
    /// The end of its input, and a wait until it has quit.
    HangUp,
    /// Gives up a process that cannot be stopped.
    Abandon,
}

/// A `position` and a `go`, up to the `bestmove`. A search that is still waiting after its last
/// step is stopped.
#[derive(Clone)]
pub(crate) struct Search {
    pub(crate) root: Root,
    pub(crate) go: String,
    pub(crate) during: Vec<Step>,
    /// If its time is judged: by how much it may be late.
    pub(crate) grace: Option<Duration>,
    pub(crate) expectation: Option<Expectation>,
}

/// Says what is wrong with an answer.
pub(crate) type Expectation = Rc<dyn Fn(&Answer) -> Option<Fault>>;

impl Step {
    pub(crate) fn send(line: impl Into<String>) -> Self {
        Self::Send(line.into())
    }

    pub(crate) fn set(name: &str, value: impl ToString) -> Self {
        Self::send(Command::set_option(name, value.to_string()).to_string())
    }

    /// The same commands, as the past of a later script.
    pub(crate) fn unjudged(&self) -> Self {
        match self.clone() {
            Self::Search(search) => Search { grace: None, expectation: None, ..*search }.into(),
            Self::Key(position, _) => Self::Key(position, None),
            step => step,
        }
    }
}

impl Search {
    pub(crate) fn new(root: &Root, go: impl Into<String>) -> Self {
        let (root, go) = (root.clone(), go.into());
        Self { root, go, during: Vec::new(), grace: None, expectation: None }
    }

    pub(crate) fn during(self, steps: impl Into<Vec<Step>>) -> Self {
        Self { during: steps.into(), ..self }
    }

    pub(crate) fn timed(self, grace: Duration) -> Self {
        Self { grace: Some(grace), ..self }
    }

    pub(crate) fn expect(self, judge: impl Fn(&Answer) -> Option<Fault> + 'static) -> Self {
        Self { expectation: Some(Rc::new(judge)), ..self }
    }

    pub(crate) fn limits(&self) -> Go {
        match Command::parse(&self.go) {
            Ok(Some(Command::Go(go))) => go,
            _ => unreachable!("`{}` is one of our own commands", self.go),
        }
    }

    /// The time within which the move is due, if there is one.
    pub(crate) fn time_allowed(&self) -> Option<Duration> {
        let go = self.limits();
        go.move_time.or(go.time[self.root.position().side_to_move().index()])
    }
}

impl From<Search> for Step {
    fn from(search: Search) -> Self {
        Self::Search(Box::new(search))
    }
}

pub(crate) const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}
