//! One run of a match, from starting the engines to the last line.

use std::ops::ControlFlow;

use anyhow::Context;
use plyforge_tournament::{Error, Event, Plan, Standings};
use plyforge_uci::{ErrorKind, Log};

use super::commentary::Commentary;
use super::request::Shown;
use super::state::{self, Resumed, Store};
use super::{Report, Request};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::interrupt;
use crate::options::threads::cores;
use crate::report::output;
use crate::report::table::counted;

pub(super) struct Session<'a> {
    request: &'a Request,
    standings: Standings,
    store: Store,
    commentary: Commentary<'a>,
    /// What made the listener stop the match.
    failure: Option<Failure>,
}

impl Session<'_> {
    /// Once play has begun there is a report, however the match ends.
    pub(super) fn run(
        request: &Request,
        resumed: Option<Resumed>,
        shown: Shown,
    ) -> Result<(Report, Outcome), Failure> {
        let mut plan = request.plan()?;
        resumed.iter().try_for_each(|resumed| state::check(resumed, &plan)).bad_input()?;
        let log = open_log(request, &mut plan)?;
        let runner = plan.start(&interrupt::watch()?).map_err(failure)?;

        let (store, saved) = state::open(request, &plan, resumed).cannot_run()?;
        let mut standings = Standings::new(&plan);
        saved.games().for_each(|game| standings.record(game));
        drop(saved);
        advise(request, &plan, &standings);
        let commentary = Commentary::new(request, &plan, &runner, &standings, shown, log);

        let unplayed = standings.unplayed();
        let mut session = Session { request, standings, store, commentary, failure: None };
        let played = runner.play(unplayed, |event| session.hear(event));
        session.conclude(played)
    }

    fn hear(&mut self, event: Event<'_>) -> ControlFlow<()> {
        self.failure = self.take(event).err();
        let is_over =
            self.failure.is_some() || self.standings.is_finished() || self.is_too_strict();
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// A game is on disk before anyone is told of it.
    fn take(&mut self, event: Event<'_>) -> Result<(), Failure> {
        match event {
            Event::Started(fixture) => self.commentary.started(fixture),
            Event::Finished(fixture, record) => {
                self.store.journal.append(record).cannot_run()?;
                self.standings.record(record.summary);
                self.commentary.finished(fixture, record, &self.standings)
            }
            _ => Ok(()),
        }
    }

    fn is_too_strict(&self) -> bool {
        self.request.display.stops_at_warning && self.commentary.has_warned()
    }

    fn conclude(self, played: Result<(), Error>) -> Result<(Report, Outcome), Failure> {
        played.as_ref().err().inspect(|error| self.commentary.log_error(error));
        let is_too_strict = self.is_too_strict();
        let report = self.commentary.conclude(&self.standings)?;
        let outcome = match (self.failure, played) {
            (Some(failure), _) => Err(failure),
            (None, Err(error @ Error::Fault(..))) => {
                output::error(error);
                Ok(Verdict::Fail)
            }
            (None, Err(error)) => Err(failure(error)),
            (None, Ok(())) if is_too_strict => {
                output::error("-strict ends the match at its first warning");
                Ok(Verdict::Fail)
            }
            (None, Ok(())) => Ok(Verdict::Pass),
        };
        if self.standings.is_finished() {
            return Ok((report, self.store.journal.finish().cannot_run().and(outcome)));
        }
        if let Some(path) = self.store.path {
            let path = output::quote(&path.to_string_lossy());
            output::note(format_args!("to go on, run: plyforge match --resume {path}"));
        }
        Ok((report, outcome))
    }
}

/// Blames the user for a bad option, and the engine for the rest.
pub(super) fn failure(error: Error) -> Failure {
    match &error {
        Error::Engine(_, cause) if matches!(cause.kind(), ErrorKind::BadOption(_)) => {
            Failure::BadInput(error.into())
        }
        _ => Failure::CannotRun(error.into()),
    }
}

fn open_log(request: &Request, plan: &mut Plan) -> Result<Option<Log>, Failure> {
    let Some(file) = &request.log else { return Ok(None) };
    let log = if file.appends { Log::append(&file.path) } else { Log::create(&file.path) };
    let log = log.with_context(|| format!("cannot write {}", file.path.display())).cannot_run()?;
    for player in plan.players.iter_mut().filter(|_| file.has_exchange) {
        player.launch = player.launch.clone().log(log.clone());
    }
    Ok(Some(log))
}

/// Says what a newcomer would want to know before waiting for the result.
fn advise(request: &Request, plan: &Plan, standings: &Standings) {
    advise_on_openings(request, plan);
    if standings.games_played() > 0 {
        output::note(format_args!("resuming after {}", counted(standings.games_played(), "game")));
    }
    let is_timed = plan.players.iter().any(|player| player.limits.is_timed());
    if is_timed && plan.concurrency > cores() && !request.forces_concurrency {
        let (games, cores) = (plan.concurrency, counted(cores(), "core"));
        output::warn(format_args!("{games} games at once on {cores}: flags may fall for no fault"));
    }
}

pub(super) fn advise_on_openings(request: &Request, plan: &Plan) {
    if request.uses_seed() {
        output::note(format_args!("the openings come from -srand {}", request.seed()));
    }
    if request.book_name().is_none() && plan.schedule.rounds > 1 {
        output::warn(
            "every game begins from the start position, so games may repeat; \
             pass -openings file=BOOK or -openings format=generated",
        );
    }
}
