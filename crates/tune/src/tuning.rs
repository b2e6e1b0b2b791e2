//! Adding up a tune's pairs: first into the values, and then into the test of those.

use plyforge_stats::Hypothesis;
use plyforge_tournament::{GameSummary, MatchConfig, MatchResult, Standings};
use serde::{Serialize, Serializer};

use crate::{Parameter, Setup, Spsa};

/// A tune so far. It depends on which pairs it has been given, and not on their order.
#[derive(Clone, Debug)]
pub struct Tuning {
    spsa: Spsa,
    tuning_openings: u64,
    test_config: MatchConfig,
    test: Standings,
    conditions: String,
}

/// What a pair of games is to be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pairing {
    /// The index of its opening.
    pub opening: u64,
    /// Each engine's options.
    pub options: [Vec<(String, String)>; 2],
}

/// A tune's result: the one value behind its text, its JSON and its page.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TuneResult {
    /// What it shows.
    pub outcome: Outcome,
    /// The games that moved the values.
    pub games: u64,
    /// The games that were to.
    pub games_planned: u64,
    /// Whose formulas they followed.
    pub method: &'static str,
    /// The seed of the openings and the signs.
    pub seed: u64,
    /// The limits, threads, hash and book.
    pub conditions: String,
    /// Where each has come to.
    pub parameters: Vec<TunedParameter>,
    /// The tuned values against the starting ones, once those have played.
    #[serde(rename = "match")]
    pub test: Option<MatchResult>,
}

/// What a tune shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The test found the tuned values stronger.
    Gain,
    /// It did not find the gain that it looked for.
    NoGain,
    /// It played all its games, and has no verdict.
    Undecided,
    /// Every value ended where it began, so there was nothing to test.
    Unchanged,
    /// There are games left to play.
    Unfinished,
}

/// Where a parameter has come to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TunedParameter {
    /// As the engine spells it.
    pub name: String,
    /// The value that the test plays against.
    #[serde(serialize_with = "plain_number")]
    pub start: f64,
    /// The value to give the engine.
    #[serde(serialize_with = "plain_number")]
    pub value: f64,
    /// The least that it could have.
    #[serde(serialize_with = "plain_number")]
    pub min: f64,
    /// The most.
    #[serde(serialize_with = "plain_number")]
    pub max: f64,
    /// How far it would stray, 19 times in 20, if it had no effect on the games.
    pub noise: f64,
    /// Whether it moved no further than that.
    pub within_noise: bool,
    /// Whether it is at an end of its range, or within a tenth of a step.
    pub at_bound: bool,
    /// Its unrounded value after so many games.
    #[serde(skip)]
    pub path: Vec<(u64, f64)>,
}

impl Tuning {
    /// Before the first game.
    pub fn new(setup: &Setup) -> Self {
        let mut test_config = setup.config.clone();
        test_config.format.rounds = setup.test_pairs as u32;
        Self {
            spsa: Spsa::new(setup.plan.clone(), setup.config.openings.seed),
            tuning_openings: setup.tuning_openings,
            test: Standings::new(&test_config),
            test_config,
            conditions: setup.conditions.clone(),
        }
    }

    /// The values so far.
    pub fn spsa(&self) -> &Spsa {
        &self.spsa
    }

    /// The final test, once the values are settled and differ from the starting ones.
    pub fn test(&self) -> Option<(&MatchConfig, &Standings)> {
        let is_due = self.spsa.is_finished() && self.rounded().any(|(_, [to, from])| to != from);
        is_due.then_some((&self.test_config, &self.test))
    }

    /// The games that count so far, with those of the test.
    pub fn games(&self) -> u64 {
        2 * self.spsa.pairs() + self.test.games_played()
    }

    /// What it shows by now.
    pub fn outcome(&self) -> Outcome {
        match self.test().map(|(_, test)| (test.verdict(), test.is_finished())) {
            Some((Some(Hypothesis::H1), _)) => Outcome::Gain,
            Some((Some(Hypothesis::H0), _)) => Outcome::NoGain,
            Some((None, true)) => Outcome::Undecided,
            None if self.spsa.is_finished() => Outcome::Unchanged,
            _ => Outcome::Unfinished,
        }
    }

    /// Whether it needs no more games.
    pub fn is_finished(&self) -> bool {
        self.outcome() != Outcome::Unfinished
    }

    /// What the pair with this index is to be, unless that depends on games that are not known.
    pub fn pairing(&self, pair: u64) -> Option<Pairing> {
        let parameters = &self.spsa.plan().parameters;
        let options = |values: &Vec<f64>| {
            parameters
                .iter()
                .zip(values)
                .map(|(it, value)| (it.name.clone(), value.to_string()))
                .collect()
        };
        let Some(in_test) = pair.checked_sub(self.spsa.plan().pairs) else {
            let options = self.spsa.sides(pair)?.each_ref().map(options);
            return Some(Pairing { opening: pair % self.tuning_openings, options });
        };
        self.test()?;
        let sides = [0, 1].map(|side| self.rounded().map(|(_, values)| values[side]).collect());
        Some(Pairing {
            opening: self.tuning_openings + in_test,
            options: sides.each_ref().map(options),
        })
    }

    /// Takes the two games of a pair, and gives its index. Games that are no pair, or whose pair
    /// cannot have been played yet, give `None` and change nothing.
    pub fn record(&mut self, games: [GameSummary; 2]) -> Option<u64> {
        let pair = games[0].game.checked_sub(1)? / 2;
        if games.map(|it| it.game) != [2 * pair + 1, (2 * pair).checked_add(2)?] {
            return None;
        }
        let tuning_pairs = self.spsa.plan().pairs;
        if pair < tuning_pairs {
            self.spsa.sides(pair)?;
            // Every pair has the colours of the first.
            let margins = games.into_iter().zip(1..).map(|(game, leg)| {
                let players = self.test.schedule().fixture(leg).players;
                game.result
                    .winner()
                    .map_or(0, |side| if players[side.index()] == 0 { 1 } else { -1 })
            });
            self.spsa.record(pair, margins.sum());
        } else {
            self.test()?;
            for mut game in games {
                game.game -= 2 * tuning_pairs;
                self.test.record(game);
            }
        }
        Some(pair)
    }

    /// All that there is to tell.
    pub fn result(&self) -> TuneResult {
        let parameter = |(index, (parameter, [value, start])): (_, (&Parameter, [f64; 2]))| {
            let (&Parameter { min, max, step, .. }, noise) = (parameter, self.spsa.noise(index));
            TunedParameter {
                name: parameter.name.clone(),
                start,
                value,
                min,
                max,
                noise,
                within_noise: value == start
                    || (self.spsa.values()[index] - parameter.start).abs() <= noise,
                at_bound: (value - min).min(max - value) <= step / 10.0,
                path: self.spsa.path(index),
            }
        };
        TuneResult {
            outcome: self.outcome(),
            games: 2 * self.spsa.pairs(),
            games_planned: 2 * self.spsa.plan().pairs,
            method: self.spsa.plan().method.name(),
            seed: self.test_config.openings.seed,
            conditions: self.conditions.clone(),
            parameters: self.rounded().enumerate().map(parameter).collect(),
            test: self
                .test()
                .map(|(config, test)| MatchResult::new(config, test, &self.conditions)),
        }
    }

    /// Each parameter with its present and its starting value, as the engine is given them.
    fn rounded(&self) -> impl Iterator<Item = (&Parameter, [f64; 2])> {
        let values = self.spsa.plan().parameters.iter().zip(self.spsa.values());
        values.map(|(it, &value)| (it, [it.rounded(value), it.rounded(it.start)]))
    }
}

/// A whole number has no decimal point.
fn plain_number<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { to.serialize_i64(*number as i64) } else { to.serialize_f64(*number) }
}
