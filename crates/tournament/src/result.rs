//! A match's result: the one value behind its text, its JSON and its page.

use std::collections::BTreeMap;

use plyforge_stats::{Counts, Hypothesis, Sprt};
use serde::Serialize;

use crate::{Column, Ending, HeadToHead, MatchConfig, RatingList, Score, Standings};

/// From the side of the first engine. It holds no timing, so equal games give equal results.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// Whether the SPRT has its verdict, or every game has been played.
    pub finished: bool,
    /// The first engine's games that are scored.
    pub games: u64,
    /// How they went.
    #[serde(flatten)]
    pub score: Score,
    /// What they show.
    #[serde(flatten)]
    pub figures: Figures,
    /// Every finished game, scored or not.
    pub games_played: u64,
    /// The moves that the engines made in them.
    pub plies: u64,
    /// How they ended.
    pub endings: BTreeMap<Ending, u64>,
    /// Each engine against the others.
    #[serde(rename = "players")]
    pub ratings: RatingList,
    /// Each engine against each other.
    pub crosstable: Vec<HeadToHead>,
    /// Whether pairs are the trials.
    #[serde(skip)]
    pub counts_pairs: bool,
    /// The columns that were asked for in a table of the engines, if any were.
    #[serde(skip)]
    pub columns: Vec<Column>,
    /// The SPRT.
    #[serde(skip)]
    pub test: Option<Sprt>,
    /// Its ratio after so many games, at up to 800 points from the start to the present.
    #[serde(skip)]
    pub llr_path: Vec<(u64, f64)>,
    /// The limits, threads, hash and book, as in `8+0.08, 1t, 16MB, book.epd`.
    #[serde(skip)]
    pub conditions: String,
}

impl MatchResult {
    /// What the games so far show. `conditions` come from a [`Runner`](crate::Runner), or else
    /// from the [config](MatchConfig::conditions).
    pub fn new(config: &MatchConfig, standings: &Standings, conditions: &str) -> Self {
        let (score, counts_pairs) = (standings.score(0), config.counts_pairs());
        let mut figures = Figures::new(&score.counts(counts_pairs), config.sprt.as_ref());
        figures.penta = config.format.is_paired().then_some(score.pairs);
        let names = config.engines.iter().map(|engine| engine.name.clone());
        let results = standings.pairings().map(|(players, score)| (players, score, counts_pairs));
        let ratings = RatingList::new(names, results, config.reporting.anchor.as_ref());
        Self {
            finished: standings.is_finished(),
            games: score.games(),
            score,
            figures,
            games_played: standings.games_played(),
            plies: standings.plies(),
            endings: standings.endings(),
            crosstable: ratings.crosstable(),
            ratings,
            counts_pairs,
            columns: config.reporting.columns.clone(),
            test: config.sprt,
            llr_path: standings.llr_path(),
            conditions: conditions.to_owned(),
        }
    }

    /// What the SPRT accepted, once it has.
    pub fn verdict(&self) -> Option<Hypothesis> {
        self.figures.verdict
    }
}

/// What counts say of a difference in strength.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The pairs that scored 0, ½, 1, 1½ and 2 points.
    pub penta: Option<[u64; 5]>,
    /// The difference in logistic Elo.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub elo_error: f64,
    /// The ends of that interval.
    pub elo_interval: [f64; 2],
    /// The difference in normalised Elo.
    pub nelo: f64,
    /// Half the width of its 95% interval.
    pub nelo_error: f64,
    /// The likelihood of superiority.
    pub los: f64,
    /// The test's log-likelihood ratio.
    pub llr: Option<f64>,
    /// The ratios at which it accepts H0 and H1.
    pub llr_bounds: Option<[f64; 2]>,
    /// What it accepts at this ratio.
    #[serde(rename = "sprt")]
    pub verdict: Option<Hypothesis>,
    /// Whether the sample is too small or too uniform for the intervals to be trusted.
    pub too_few_games: bool,
}

impl Figures {
    /// What these counts show, by themselves and under a test.
    pub fn new(counts: &Counts, test: Option<&Sprt>) -> Self {
        let (estimate, llr) = (counts.estimate(), test.map(|test| test.llr(counts)));
        Self {
            penta: if let Counts::Pairs(pairs) = *counts { Some(pairs) } else { None },
            elo: estimate.elo,
            elo_error: estimate.elo_error,
            elo_interval: estimate.elo_interval,
            nelo: estimate.nelo,
            nelo_error: estimate.nelo_error,
            los: estimate.los,
            llr,
            llr_bounds: test.map(Sprt::bounds),
            verdict: test.zip(llr).and_then(|(test, llr)| test.decide(llr)),
            too_few_games: counts.is_too_few(),
        }
    }
}
