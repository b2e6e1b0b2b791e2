//! What is said while a match is played: the lines that scripts parse, warnings, and the live line.
//!
//! Scripts count the lines that hold `on time`, `disconnect` or `stall`, so only the line that
//! finishes a game has those words. Nor is any line blank, which OpenBench takes for the end.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use plyforge_tournament::{
    BadLine, Event, Fixture, GameRecord, LogLevel, MatchConfig, MatchLog, MatchResult, Reporting,
    Session, Standings,
};

use super::{Report, ratings, text};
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
    has_final_figures: bool,
    /// How each engine's games of this run ended.
    outcomes: Vec<BTreeMap<String, u64>>,
}

impl Shown {
    pub(super) fn for_terminal(reporting: &Reporting) -> Self {
        let is_watched = io::stdout().is_terminal() && io::stderr().is_terminal();
        if reporting.is_brief && is_watched { Self::Result } else { Self::Everything }
    }
}

impl Commentary {
    pub(super) fn new(session: &Session, shown: Shown) -> Result<Self, Failure> {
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
            has_final_figures: false,
            outcomes: vec![BTreeMap::new(); session.config().engines.len()],
        };
        commentary.refresh(session.standings());
        for (index, option) in session.missing_options() {
            if commentary.config.reporting.is_test_env {
                let (name, option) = (commentary.name(*index), safe(option));
                commentary.say(format!("Warning; {name} doesn't have option {option}\n"))?;
            }
        }
        Ok(commentary)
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
            Event::Checksum(crc) => {
                let file = self.config.pgn.iter().map(|file| file.path.to_string_lossy());
                self.say(format!("File {} has CRC32: {crc:#x}\n", safe(&file.collect::<String>())))
            }
            Event::Finished(fixture, record) => self.finished(fixture, record, standings),
        }
    }

    pub(super) fn conclude(mut self, report: &Report) -> Result<(), Failure> {
        self.live = None;
        let lines = if report.games > 0 && !self.has_final_figures {
            self.figures(report)
        } else {
            String::new()
        };
        if self.shown == Shown::Result {
            return output::report(format_args!("{lines}{}\n", output::bold(report.headline())));
        }
        let Reporting { outcome_interval, is_cutechess, .. } = self.config.reporting;
        let outcomes = if outcome_interval > 0 { self.outcomes() } else { String::new() };
        let closing = text::closing(report, is_cutechess, self.began.elapsed());
        self.say([lines, ratings::crosstable(&report.ratings), outcomes, closing].concat())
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
        for (player, latency) in fixture.players.into_iter().zip(record.latency.iter().flatten()) {
            let (name, latency) = (self.name(player), latency.as_secs_f64() * 1000.0);
            lines += &format!("Engine {name} latency: {latency:.2}ms a move\n");
        }
        if let Some(left) =
            standings.games_played().checked_rem(self.config.reporting.outcome_interval)
        {
            self.count_outcome(fixture, record);
            lines.extend((left == 0 && !standings.is_finished()).then(|| self.outcomes()));
        }
        let is_due = standings.games_played().checked_rem(score_interval) == Some(0);
        if is_cutechess && (is_due || standings.is_finished()) {
            lines += &text::score_line(&self.config, standings, fixture.pairing);
        }
        // The last figures do not wait for the engines to quit: fishtest stops reading when we exit.
        self.has_final_figures = standings.is_finished() && self.shown == Shown::Everything;
        if self.figures_are_due(standings) || self.has_final_figures {
            let result = MatchResult::new(&self.config, standings, &self.conditions);
            lines += &self.figures(&Report(result));
        }
        self.refresh(standings);
        self.say(lines)
    }

    /// In fastchess's words, for the frameworks that read standard output alone.
    fn warnings(&self, record: &GameRecord) -> String {
        let warning = |BadLine { player, problem, line, fen, .. }: &BadLine| {
            let name = self.name(*player);
            format!("Warning; {problem} from {name} :: Info; {line} :: Position; fen {fen}\n")
        };
        let illegal_move = record.fault.iter().filter_map(|fault| {
            let (text, name) = (fault.illegal_move.as_ref()?, self.name(fault.player));
            Some(format!("Warning; Illegal move {text} played by {name}\n"))
        });
        record.bad_lines.iter().map(warning).chain(illegal_move).collect()
    }

    fn count_outcome(&mut self, fixture: Fixture, record: &GameRecord) {
        let reason = record.reason.split(" (").next().unwrap_or_default();
        for (side, player) in fixture.players.into_iter().enumerate() {
            let outcome = match record.summary.result.winner() {
                Some(winner) if winner.index() == side => format!("Win: {reason}"),
                Some(_) => format!("Loss: {reason}"),
                None => reason.to_owned(),
            };
            *self.outcomes[player].entry(outcome).or_default() += 1;
        }
    }

    fn outcomes(&self) -> String {
        let mut lines = String::new();
        for (player, outcomes) in self.outcomes.iter().enumerate() {
            lines += &format!("Player: {}\n", self.name(player));
            lines.extend(outcomes.iter().map(|(outcome, n)| format!("   \"{outcome}\": {n}\n")));
        }
        lines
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
        fixture.players.map(|player| self.name(player)).join(" vs ")
    }

    fn name(&self, player: usize) -> String {
        safe(&self.config.engines[player].name).into_owned()
    }
}
