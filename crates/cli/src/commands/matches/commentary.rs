//! What is said while a match is played: the lines that scripts parse, warnings, and the live line.
//!
//! Scripts count the lines that hold `on time`, `disconnect` or `stall`, so only the line that
//! finishes a game has those words. Nor is any line blank, which OpenBench takes for the end.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use plyforge_tournament::{
    BadLine, Event, Fixture, GameRecord, LogLevel, MatchConfig, MatchLog, MatchResult, Reporting,
    Session, Standings,
};

use super::{Report, text};
use crate::exit::Failure;
use crate::report::output::{self, safe};
use crate::report::progress::Progress;

/// What goes to standard output while a match is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shown {
    Nothing,
    /// The result alone, for someone who watches the live line.
    Result,
    /// The lines that scripts parse.
    Everything,
}

pub(super) struct Commentary {
    config: MatchConfig,
    shown: Shown,
    log: MatchLog,
    conditions: String,
    live: Option<Progress>,
    began: Instant,
    /// The games that were played before this run.
    games_before: u64,
    /// The games that were scored when the figures were last due.
    games_rated: u64,
}

impl Shown {
    pub(super) fn for_terminal(reporting: &Reporting) -> Self {
        let is_watched = io::stdout().is_terminal() && io::stderr().is_terminal();
        if reporting.is_brief && is_watched { Self::Result } else { Self::Everything }
    }
}

impl Commentary {
    pub(super) fn new(session: &Session, shown: Shown) -> Self {
        let report = Report(session.result());
        if shown == Shown::Result {
            output::aside(report.introduction());
        }
        let commentary = Self {
            config: session.config().clone(),
            shown,
            log: session.log().clone(),
            conditions: report.conditions.clone(),
            live: Progress::line(),
            began: Instant::now(),
            games_before: report.games_played,
            games_rated: report.games,
        };
        commentary.refresh(session.standings());
        commentary
    }

    pub(super) fn hear(&mut self, event: Event<'_>, standings: &Standings) -> Result<(), Failure> {
        match event {
            Event::Started(fixture) => {
                let (game, games) = (fixture.game, standings.schedule().games());
                self.say(format!("Started game {game} of {games} ({})\n", self.players(fixture)))
            }
            Event::Warning(warning) => {
                output::warn(warning);
                Ok(())
            }
            Event::Finished(fixture, record) => self.finished(fixture, record, standings),
        }
    }

    pub(super) fn conclude(mut self, report: &Report) -> Result<(), Failure> {
        self.live = None;
        let lines = if report.games > 0 { self.figures(report) } else { String::new() };
        if self.shown == Shown::Result {
            return output::report(format_args!("{lines}{}\n", output::bold(report.headline())));
        }
        self.say(lines + &text::closing(report, self.began.elapsed()))
    }

    fn finished(
        &mut self,
        fixture: Fixture,
        record: &GameRecord,
        standings: &Standings,
    ) -> Result<(), Failure> {
        let Reporting { is_cutechess, score_interval, is_test_env, .. } = self.config.reporting;
        let mut lines = if is_test_env { self.warnings(record) } else { String::new() };
        let (game, result, players) = (fixture.game, record.summary.result, self.players(fixture));
        lines += &format!("Finished game {game} ({players}): {result} {{{}}}\n", record.reason);
        let is_due = standings.games_played().checked_rem(score_interval) == Some(0);
        if is_cutechess && (is_due || standings.is_finished()) {
            lines += &text::score_line(&self.config, standings, fixture.pairing);
        }
        if self.figures_are_due(standings) && !standings.is_finished() {
            let result = MatchResult::new(&self.config, standings, &self.conditions);
            lines += &self.figures(&Report(result));
        }
        self.refresh(standings);
        self.say(lines)
    }

    /// In fastchess's words, for the frameworks that read standard output alone.
    fn warnings(&self, record: &GameRecord) -> String {
        let warning = |BadLine { player, problem, line, fen, .. }: &BadLine| {
            let name = safe(&self.config.engines[*player].name);
            format!("Warning; {problem} from {name} :: Info; {line} :: Position; fen {fen}\n")
        };
        record.bad_lines.iter().map(warning).collect()
    }

    fn figures(&self, report: &Report) -> String {
        match self.config.reporting.is_cutechess {
            true => text::cutechess_figures(report),
            false => report.to_string(),
        }
    }

    fn figures_are_due(&mut self, standings: &Standings) -> bool {
        let trial = if self.config.counts_pairs() { 2 } else { 1 };
        let interval = self.config.reporting.rating_interval.saturating_mul(trial);
        let games = match self.config.engines.len() {
            2 => standings.score(0).games(),
            _ => standings.games_played(),
        };
        let before = std::mem::replace(&mut self.games_rated, games);
        self.shown == Shown::Everything
            && games.checked_div(interval) > before.checked_div(interval)
    }

    fn refresh(&self, standings: &Standings) {
        let Some(live) = &self.live else { return };
        let games = standings.games_played().saturating_sub(self.games_before);
        let pace = (games > 0).then(|| self.began.elapsed().div_f64(games as f64));
        let pace = pace.filter(|&pace| pace > Duration::ZERO);
        live.message(text::live_line(&self.config, standings, pace));
    }

    fn say(&self, mut lines: String) -> Result<(), Failure> {
        self.log.write(LogLevel::Games, &lines);
        if self.shown != Shown::Everything {
            return Ok(());
        }
        if self.config.reporting.is_test_env && !lines.is_ascii() {
            lines = lines.replace(|letter: char| !letter.is_ascii(), "?");
        }
        output::print(lines)
    }

    fn players(&self, fixture: Fixture) -> String {
        fixture.players.map(|player| safe(&self.config.engines[player].name)).join(" vs ")
    }
}
