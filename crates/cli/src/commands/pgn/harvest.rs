//! What a thread makes of one batch of games.

use std::fmt;

use plyforge_notation::Language;
use plyforge_notation::pgn::{Batch, Problem, ProblemKind, Record, Visitor};
use serde::Serialize;

/// Trying every language is slow, so only a batch's first bad games are tried.
const GAMES_TRIED_IN_OTHER_LANGUAGES: u64 = 4;

#[derive(Debug, Default)]
pub(super) struct Harvest {
    pub(super) counts: Counts,
    pub(super) problems: Vec<Finding>,
    pub(super) warnings: Vec<Finding>,
    /// For some of the bad games, each language in which they read cleanly.
    pub(super) languages: Vec<Language>,
    pub(super) output: String,
    /// Whether the output leaves out a start position that it depends on.
    pub(super) omits_start: bool,
    file: String,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Counts {
    pub(super) games: u64,
    pub(super) plies: u64,
    pub(super) games_with_errors: u64,
}

/// A problem or a warning, and its place.
#[derive(Debug, Serialize)]
pub(super) struct Finding {
    file: String,
    line: u64,
    /// Counted within the batch, until [`Harvest::follow`] is called.
    game: u64,
    kind: &'static str,
    token: String,
    message: String,
}

impl Harvest {
    /// Shows each game to `visitor` and, if it is sound, leaves the rest to `conclude`.
    pub(super) fn of<V: Visitor>(
        mut batch: Batch,
        file: &str,
        mut visitor: V,
        conclude: impl Fn(&V, &Record<'_>, &mut Self),
    ) -> Self {
        let mut harvest = Self { file: file.to_owned(), ..Self::default() };
        while let Some(record) = batch.visit(&mut visitor) {
            harvest.counts.games += 1;
            harvest.counts.plies += record.plies;
            for warning in &record.warnings {
                harvest.warnings.push(harvest.finding_of(warning));
            }
            let problems_before = harvest.problems.len();
            match &record.error {
                Some(error) => harvest.add_error(error, &record),
                None => conclude(&visitor, &record, &mut harvest),
            }
            harvest.counts.games_with_errors += u64::from(harvest.problems.len() > problems_before);
        }
        harvest
    }

    /// Reports that the current game's result is wrong.
    pub(super) fn add_wrong_result(&mut self, record: &Record<'_>, why: impl fmt::Display) {
        self.problems.push(self.finding(record.line(), "result", record.result.as_str(), why));
    }

    /// Numbers the games on from the `earlier` ones of the file.
    pub(super) fn follow(&mut self, earlier: u64) {
        let findings = self.problems.iter_mut().chain(&mut self.warnings);
        findings.for_each(|finding| finding.game += earlier);
    }

    fn add_error(&mut self, error: &Problem, record: &Record<'_>) {
        let mut finding = self.finding_of(error);
        if self.counts.games_with_errors < GAMES_TRIED_IN_OTHER_LANGUAGES {
            let languages = record.other_languages();
            if let Some(language) = languages.first() {
                finding.message += &format!("; the game reads cleanly in {language}");
            }
            self.languages.extend(languages);
        }
        self.problems.push(finding);
    }

    fn finding_of(&self, problem: &Problem) -> Finding {
        let kind = match problem.kind {
            ProblemKind::Move { .. } | ProblemKind::NullMoveInCheck => "move",
            ProblemKind::Variant(_) => "variant",
            ProblemKind::Fen(_) | ProblemKind::RepairedFen(_) => "position",
            ProblemKind::TwoResults { .. } => "result",
            _ => "syntax",
        };
        self.finding(problem.line, kind, &problem.token, &problem.kind)
    }

    fn finding(
        &self,
        line: u64,
        kind: &'static str,
        token: &str,
        message: impl fmt::Display,
    ) -> Finding {
        let (file, game) = (self.file.clone(), self.counts.games);
        Finding { file, line, game, kind, token: token.to_owned(), message: message.to_string() }
    }
}

impl Counts {
    pub(super) fn add(&mut self, more: Self) {
        self.games += more.games;
        self.plies += more.plies;
        self.games_with_errors += more.games_with_errors;
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: game {}: {}", self.file, self.line, self.game, self.message)
    }
}
