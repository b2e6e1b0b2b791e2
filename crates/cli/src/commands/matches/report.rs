//! A match's result: the one value behind its text, its JSON and its page.

use std::collections::BTreeMap;

use plyforge_stats::{Counts, Hypothesis, Model, Sprt};
use plyforge_tournament::{Ending, Plan, Player, Score, Standings};
use serde::Serialize;

use super::text;
use crate::report::output::safe;
use crate::report::table::counted;

/// From the side of the first engine. It holds no timing, so equal games give equal reports.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Report {
    pub(super) finished: bool,
    pub(crate) games: u64,
    pub(crate) wins: u64,
    pub(crate) losses: u64,
    pub(crate) draws: u64,
    /// The accepted hypothesis.
    sprt: Option<String>,
    #[serde(flatten)]
    pub(super) figures: Figures,
    /// Every finished game, scored or not, and their moves.
    pub(super) games_played: u64,
    plies: u64,
    pub(super) endings: BTreeMap<Ending, u64>,
    /// In the order of the command line.
    pub(super) players: Vec<Standing>,
    #[serde(skip)]
    pub(super) test: Option<Sprt>,
    #[serde(skip)]
    pub(super) llr_path: Vec<(u64, f64)>,
    #[serde(skip)]
    pub(super) conditions: String,
}

/// One engine's results against all the others.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Standing {
    pub(super) name: String,
    wins: u64,
    losses: u64,
    draws: u64,
    /// On one scale with the others, whose mean is zero.
    pub(super) rating: Option<f64>,
    pub(super) rating_error: Option<f64>,
    #[serde(skip)]
    pub(super) score: Score,
    #[serde(skip)]
    pub(super) counts: Counts,
}

/// What counts say of a difference in strength. `plyforge elo` reports the same.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Figures {
    pub(crate) penta: Option<[u64; 5]>,
    pub(crate) elo: f64,
    pub(crate) elo_error: f64,
    pub(crate) elo_interval: [f64; 2],
    pub(crate) nelo: f64,
    pub(crate) nelo_error: f64,
    pub(crate) los: f64,
    pub(crate) llr: Option<f64>,
    pub(crate) llr_bounds: Option<[f64; 2]>,
    pub(crate) too_few_games: bool,
}

impl Figures {
    pub(crate) const TOO_FEW: &str =
        "There are too few games, or their results are too alike, to trust these figures.";

    pub(crate) fn new(counts: &Counts, test: Option<&Sprt>) -> Self {
        let estimate = counts.estimate();
        Self {
            penta: if let Counts::Pairs(pairs) = *counts { Some(pairs) } else { None },
            elo: estimate.elo,
            elo_error: estimate.elo_error,
            elo_interval: estimate.elo_interval,
            nelo: estimate.nelo,
            nelo_error: estimate.nelo_error,
            los: estimate.los,
            llr: test.map(|test| test.llr(counts)),
            llr_bounds: test.map(Sprt::bounds),
            too_few_games: counts.is_too_few(),
        }
    }
}

impl Report {
    pub(crate) fn new(plan: &Plan, standings: &Standings) -> Self {
        let ratings = standings.ratings();
        let standing = |(index, player): (usize, &Player)| {
            let (score, rating) = (standings.score(index), ratings.get(index).copied().flatten());
            Standing {
                name: player.name.clone(),
                wins: score.wins,
                losses: score.losses,
                draws: score.draws,
                rating: rating.map(|rating| rating.elo),
                rating_error: rating.map(|rating| rating.error),
                score,
                counts: score.counts(plan.counts_pairs()),
            }
        };
        let players: Vec<_> = plan.players.iter().enumerate().map(standing).collect();
        let Standing { score, counts, .. } = players[0];
        let mut figures = Figures::new(&counts, plan.sprt.as_ref());
        figures.penta = (plan.schedule.games_per_encounter == 2).then_some(score.pairs);
        Self {
            finished: standings.is_finished(),
            games: score.games(),
            wins: score.wins,
            losses: score.losses,
            draws: score.draws,
            sprt: standings.verdict().map(|verdict| verdict.to_string()),
            figures,
            games_played: standings.games_played(),
            plies: standings.plies(),
            endings: standings.endings(),
            players,
            test: plan.sprt,
            llr_path: standings.llr_path(),
            conditions: text::conditions(plan, &[], None),
        }
    }

    /// With a fuller account of the limits, the options and the book.
    pub(super) fn under(self, conditions: String) -> Self {
        Self { conditions, ..self }
    }

    pub(crate) fn verdict(&self) -> Option<Hypothesis> {
        self.test.zip(self.figures.llr).and_then(|(test, llr)| test.decide(llr))
    }

    /// The result in a sentence.
    pub(crate) fn headline(&self) -> String {
        let [first, second] = [0, 1].map(|index| safe(&self.players[index].name));
        let games = counted(self.games, "game");
        let Figures { elo, elo_error, too_few_games, .. } = self.figures;
        let seeks_gain = self.test.map(|test| test.elos()[0] >= 0.0);
        match (self.verdict(), seeks_gain) {
            _ if self.players.len() > 2 => {
                format!(
                    "{} played {}.",
                    counted(self.players.len(), "engine"),
                    counted(self.games_played, "game")
                )
            }
            (Some(Hypothesis::H1), Some(true)) => {
                format!("Passed after {games}: {first} is stronger than {second}.")
            }
            (Some(Hypothesis::H0), Some(true)) => {
                format!("Failed after {games}: {first} did not show the gain over {second}.")
            }
            (Some(Hypothesis::H1), _) => {
                format!("Passed after {games}: {first} holds up against {second}.")
            }
            (Some(Hypothesis::H0), _) => {
                format!("Failed after {games}: {first} falls short of {second}.")
            }
            (None, Some(_)) => format!("No verdict after {games}: the test needs more."),
            (None, None) if too_few_games => format!("After {games}, there are too few to tell."),
            (None, None) => {
                format!(
                    "After {games}, {first} is {elo:+.1} +/- {elo_error:.1} Elo against {second}."
                )
            }
        }
    }

    /// What is about to be played.
    pub(super) fn introduction(&self) -> String {
        let [first, second] = [0, 1].map(|index| safe(&self.players[index].name));
        let test = self.hypotheses().map(|test| format!("\nSPRT of {test}; Ctrl-C stops it"));
        format!("{first} vs {second} ({}){}", safe(&self.conditions), test.unwrap_or_default())
    }

    /// `0 against 5 nElo`.
    pub(super) fn hypotheses(&self) -> Option<String> {
        let test = self.test?;
        let unit = if test.model() == Model::Normalized { "nElo" } else { "Elo" };
        Some(format!("{} against {} {unit}", test.elos()[0], test.elos()[1]))
    }
}
