//! A player's running engine.

use std::time::{Duration, Instant};

use plyforge_movegen::Position;
use plyforge_uci::protocol::{Command, Go, OptionKind, Reply};
use plyforge_uci::{Engine, Error, ErrorKind, Launch};

use crate::thought::{Headway, Thought};
use crate::{Plan, Player};

/// What an engine runs with, as far as it says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Introduction {
    /// The value of its option `Threads`.
    pub threads: Option<String>,
    /// The value of its option `Hash`.
    pub hash: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Seat<'a> {
    plan: &'a Plan,
    pub(crate) index: usize,
    pub(crate) engine: Engine,
    /// The options that were set, in order.
    pub(crate) settings: Vec<(String, String)>,
    longest_search: Duration,
    /// Rises with each quick search and falls with each slow one, within a few dozen.
    quickness: i8,
}

/// The time that an engine whose flag has fallen gets to obey `stop`.
const TIME_TO_STOP: Duration = Duration::from_secs(2);
const QUICK: Duration = Duration::from_millis(2);
/// Keeps every deadline within what an `Instant` can hold.
const LONGEST_WAIT: Duration = Duration::from_hours(10 * 365 * 24);

impl<'a> Seat<'a> {
    pub(crate) fn take(plan: &'a Plan, index: usize, launch: &Launch) -> Result<Self, Error> {
        let mut engine = Engine::start(launch)?;
        let mut settings = launch.options().to_vec();
        for (name, value) in options_to_set(plan, &plan.players[index], &engine) {
            engine.set_option(&name, &value)?;
            settings.push((name, value));
        }
        let mut seat =
            Self { plan, index, engine, settings, longest_search: Duration::ZERO, quickness: 0 };
        seat.ask_if_ready()?;
        seat.await_ready()?;
        Ok(seat)
    }

    pub(crate) fn player(&self) -> &'a Player {
        &self.plan.players[self.index]
    }

    pub(crate) fn introduction(&self) -> Introduction {
        let value = |name: &str| {
            let set = self.settings.iter().rfind(|setting| setting.0.eq_ignore_ascii_case(name));
            match (set, &self.engine.option(name)?.kind) {
                (Some((_, value)), _) => Some(value.clone()),
                (None, OptionKind::Spin { default, .. }) => Some(default.to_string()),
                (None, _) => None,
            }
        };
        Introduction { threads: value("Threads"), hash: value("Hash") }
    }

    /// Whether it has no clock, one thread, and searches so short that waking up for them counts.
    pub(crate) fn is_quick(&self) -> bool {
        self.quickness > 0
            && !self.player().limits.is_timed()
            && self.introduction().threads.is_none_or(|threads| threads == "1")
    }

    /// Sends `ucinewgame`. The answer is awaited apart, so that both engines get ready at once.
    pub(crate) fn announce_game(&mut self) -> Result<(), Error> {
        self.engine.queue(Command::NewGame);
        self.ask_if_ready()
    }

    pub(crate) fn await_ready(&mut self) -> Result<(), Error> {
        let deadline = Instant::now() + self.plan.timeouts.new_game.min(LONGEST_WAIT);
        while !self.engine.read_line(deadline)?.ends_with("readyok") {}
        Ok(())
    }

    /// One search, in one write and with no `isready` around it. Gives the move as it was sent.
    pub(crate) fn search(
        &mut self,
        (command, position): (&str, &Position),
        go: &Go,
        time_to_flag: Option<Duration>,
        thought: &mut Thought,
    ) -> Result<String, Error> {
        let limits = &self.player().limits;
        let patience = time_to_flag.unwrap_or_else(|| self.silence_allowed()).min(LONGEST_WAIT);
        let mut headway = Headway::default();
        self.engine.queue(command);
        let began = Instant::now();
        let mut deadline = began + patience;
        let answer = self.engine.send(go).and_then(|()| {
            loop {
                let line = self.engine.read_line(deadline)?;
                match Reply::parse(line) {
                    Some(Reply::BestMove(answer)) => {
                        return Ok(answer.best.unwrap_or("(none)").to_owned());
                    }
                    Some(Reply::Info(info)) => {
                        thought.take_info(&info, line, position, self.plan);
                        if time_to_flag.is_none() && headway.advances(&info, limits) {
                            deadline = Instant::now() + patience;
                        }
                    }
                    _ => {}
                }
                if let Some(style) = &self.plan.pgn {
                    thought.match_line(line, style);
                }
            }
        });
        thought.elapsed = began.elapsed();
        self.longest_search = self.longest_search.max(thought.elapsed);
        self.quickness =
            self.quickness.saturating_add(if thought.elapsed < QUICK { 4 } else { -4 });
        answer
    }

    /// Ends a search that has overrun. Tells whether the engine is fit to play again.
    pub(crate) fn stop_search(&mut self) -> bool {
        let deadline = Instant::now() + TIME_TO_STOP;
        let stopped = self.engine.send(Command::Stop).and_then(|()| {
            while !self.engine.read_line(deadline)?.starts_with("bestmove") {}
            Ok(())
        });
        stopped.is_ok()
    }

    fn ask_if_ready(&mut self) -> Result<(), Error> {
        self.engine.send(Command::IsReady)
    }

    fn silence_allowed(&self) -> Duration {
        self.plan.timeouts.silence.unwrap_or_else(|| {
            let by_limit = self.player().limits.nodes.map_or(Duration::from_secs(60), |nodes| {
                Duration::from_secs(15) + Duration::from_millis(nodes / 10)
            });
            by_limit.max(self.longest_search * 10)
        })
    }
}

/// Whether an error is the match being stopped, and no fault of the engine's.
pub(crate) fn is_interruption(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Interrupted)
}

fn options_to_set(plan: &Plan, player: &Player, engine: &Engine) -> Vec<(String, String)> {
    let is_given = |name: &str| {
        let mut given = player.launch.options().iter().chain(&player.options);
        given.any(|option| option.0.eq_ignore_ascii_case(name))
    };
    let is_unpressed = |(name, value): &(String, String)| {
        value == "false" && engine.option(name).is_some_and(|spec| spec.kind == OptionKind::Button)
    };
    let defaults = player.default_options.iter();
    let defaults = defaults.filter(|(name, _)| engine.option(name).is_some() && !is_given(name));
    let given = player.options.iter().filter(|option| !is_unpressed(option));
    let mut options: Vec<_> = defaults.chain(given).cloned().collect();
    // Engines clear a new hash table with all their threads.
    options.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case("Threads"));
    if plan.openings.is_chess960() {
        options.push(("UCI_Chess960".into(), "true".into()));
    }
    options
}
