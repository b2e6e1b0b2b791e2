//! What is said while a match is played: the lines that scripts parse, warnings, and the live line.
//!
//! Scripts count the lines that hold `on time`, `disconnect` or `stall`, so only the line that
//! finishes a game has those words. Nor is any line blank, which OpenBench takes for the end.

use std::fmt::Display;
use std::fs;
use std::time::{Duration, Instant};

use plyforge_tournament::{BadPv, Fault, Fixture, Plan, Record, Runner, Standings};
use plyforge_uci::Log;

use super::request::{LogLevel, Shown};
use super::{Report, Request, text};
use crate::exit::Failure;
use crate::report::files::OutputFile;
use crate::report::output;
use crate::report::progress::Progress;

pub(super) struct Commentary<'a> {
    request: &'a Request,
    plan: &'a Plan,
    shown: Shown,
    log: Option<Log>,
    conditions: String,
    live: Option<Progress>,
    began: Instant,
    /// The games that were played before this run.
    games_before: u64,
    /// The games that were scored when the figures were last due.
    games_rated: u64,
    replays: usize,
    has_warned: bool,
}

/// An engine that fails in every game would otherwise fill the disk.
const MAX_REPLAYS: usize = 100;

impl<'a> Commentary<'a> {
    pub(super) fn new(
        request: &'a Request,
        plan: &'a Plan,
        runner: &Runner<'_>,
        standings: &Standings,
        shown: Shown,
        log: Option<Log>,
    ) -> Self {
        let conditions = text::conditions(plan, runner.introductions(), request.book_name());
        let commentary = Self {
            request,
            plan,
            shown,
            log,
            conditions,
            live: Progress::line(),
            began: Instant::now(),
            games_before: standings.games_played(),
            games_rated: standings.score(0).games(),
            replays: 0,
            has_warned: false,
        };
        if shown == Shown::Result {
            output::aside(commentary.report(standings).introduction());
        }
        commentary.refresh(standings);
        commentary
    }

    pub(super) fn has_warned(&self) -> bool {
        self.has_warned
    }

    pub(super) fn started(&self, fixture: Fixture) -> Result<(), Failure> {
        let (game, games) = (fixture.game, self.plan.schedule.games());
        self.say(format!("Started game {game} of {games} ({})\n", self.players(fixture)))
    }

    pub(super) fn finished(
        &mut self,
        fixture: Fixture,
        record: &Record,
        standings: &Standings,
    ) -> Result<(), Failure> {
        record.bad_pvs.iter().try_for_each(|bad_pv| self.warn_of_pv(fixture, bad_pv))?;
        if let Some(fault) = &record.fault {
            self.warn_of_fault(fixture, fault);
        }
        let (game, result, players) = (fixture.game, record.summary.result, self.players(fixture));
        let mut lines =
            format!("Finished game {game} ({players}): {result} {{{}}}\n", record.reason);
        let display = &self.request.display;
        let is_due = standings.games_played().checked_rem(display.score_interval) == Some(0);
        if display.is_cutechess && (is_due || standings.is_finished()) {
            lines += &text::score_line(self.plan, standings, fixture.pairing);
        }
        if self.figures_are_due(standings) && !standings.is_finished() {
            lines += &self.figures(&self.report(standings));
        }
        self.refresh(standings);
        self.say(lines)
    }

    pub(super) fn log_error(&self, error: impl Display) {
        self.log(LogLevel::Errors, error);
    }

    pub(super) fn conclude(mut self, standings: &Standings) -> Result<Report, Failure> {
        self.live = None;
        let report = self.report(standings);
        let mut lines = if report.games > 0 { self.figures(&report) } else { String::new() };
        if self.shown == Shown::Result {
            output::report(format_args!("{lines}{}\n", output::bold(report.headline())))?;
        } else {
            lines += &text::closing(&report, self.began.elapsed());
            self.say(lines)?;
        }
        Ok(report)
    }

    fn report(&self, standings: &Standings) -> Report {
        Report::new(self.plan, standings).under(self.conditions.clone())
    }

    fn figures(&self, report: &Report) -> String {
        match self.request.display.is_cutechess {
            true => text::cutechess_figures(report),
            false => report.to_string(),
        }
    }

    fn figures_are_due(&mut self, standings: &Standings) -> bool {
        let trial = if self.plan.counts_pairs() { 2 } else { 1 };
        let interval = self.request.display.rating_interval.saturating_mul(trial);
        let games = match self.plan.players.len() {
            2 => standings.score(0).games(),
            _ => standings.games_played(),
        };
        let before = std::mem::replace(&mut self.games_rated, games);
        self.shown == Shown::Everything
            && games.checked_div(interval) > before.checked_div(interval)
    }

    fn refresh(&self, standings: &Standings) {
        let Some(live) = &self.live else { return };
        let games = standings.games_played() - self.games_before;
        let pace = (games > 0).then(|| self.began.elapsed().div_f64(games as f64));
        live.message(text::live_line(self.plan, standings, pace.filter(|&p| p > Duration::ZERO)));
    }

    fn warn_of_pv(&mut self, fixture: Fixture, bad_pv: &BadPv) -> Result<(), Failure> {
        let BadPv { problem, info, fen, .. } = bad_pv;
        let problem = format!("{problem} from {}", self.name(bad_pv.player));
        self.warn(format_args!(
            "{problem} in game {}\n  {info}\n  position fen {fen}",
            fixture.game
        ));
        if !self.request.display.is_test_env {
            return Ok(());
        }
        self.say(format!("Warning; {problem} :: Info; {info} :: Position; fen {fen}\n"))
    }

    fn warn_of_fault(&mut self, fixture: Fixture, fault: &Fault) {
        let (game, name) = (fixture.game, self.name(fault.player));
        let mut warning = format!("game {game}, engine {name}: {}", fault.description);
        self.replays += 1;
        if self.replays <= MAX_REPLAYS {
            warning += "\n  ";
            warning += &self.save_replay(game, fault);
        }
        self.warn(warning);
    }

    /// Gives the way to use it, or the reason why there is none.
    fn save_replay(&self, game: u64, fault: &Fault) -> String {
        let folder = &self.request.display.faults;
        let path = folder.join(format!("game-{game}.uci"));
        let _ = fs::create_dir_all(folder);
        let launch = &self.plan.players[fault.player].launch;
        match OutputFile::new(&path).and_then(|file| file.write(&fault.replay)) {
            Ok(()) => {
                let path = output::quote(&path.to_string_lossy());
                format!("to replay it: (cat {path}; cat) | {launch}")
            }
            Err(Failure::BadInput(error) | Failure::CannotRun(error)) => format!("{error:#}"),
        }
    }

    fn warn(&mut self, warning: impl Display) {
        self.has_warned = true;
        self.log(LogLevel::Warnings, &warning);
        output::warn(warning);
    }

    fn say(&self, mut lines: String) -> Result<(), Failure> {
        self.log(LogLevel::Games, &lines);
        if self.shown != Shown::Everything {
            return Ok(());
        }
        if self.request.display.is_test_env && !lines.is_ascii() {
            lines = lines.replace(|letter: char| !letter.is_ascii(), "?");
        }
        output::print(lines)
    }

    fn log(&self, level: LogLevel, text: impl Display) {
        let is_wanted = self.request.log.as_ref().is_some_and(|file| file.level >= level);
        if let Some(log) = self.log.as_ref().filter(|_| is_wanted) {
            // The result matters more than the log of it.
            let _ = log.remark("match", &text.to_string());
        }
    }

    fn players(&self, fixture: Fixture) -> String {
        fixture.players.map(|player| self.name(player)).join(" vs ")
    }

    fn name(&self, player: usize) -> String {
        output::safe(&self.plan.players[player].name).into_owned()
    }
}
