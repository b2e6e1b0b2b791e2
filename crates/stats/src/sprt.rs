use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Counts;
use crate::scale::{NELO_PER_DEVIATION, score_of_elo};

/// A generalised sequential probability ratio test between two differences in strength.
///
/// ```
/// use plyforge_stats::{Counts, Model, Sprt};
///
/// let sprt = Sprt::new(Model::Normalized, [0.0, 2.0], 0.05, 0.05)?;
/// let llr = sprt.llr(&Counts::Pairs([365, 16618, 36229, 16974, 390]));
/// assert_eq!(format!("{llr:.2}"), "2.25");
/// assert_eq!(sprt.decide(llr), None);
/// # Ok::<(), plyforge_stats::SprtError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Sprt {
    model: Model,
    elos: [f64; 2],
    alpha: f64,
    beta: f64,
}

#[derive(Deserialize)]
struct Unchecked {
    model: Model,
    elos: [f64; 2],
    alpha: f64,
    beta: f64,
}

/// The scale of a test's hypotheses. As text, `normalized`, `logistic` or `bayesian`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Model {
    /// Normalised Elo, under which a test's length does not depend on the draw rate or the book.
    #[default]
    Normalized,
    /// Ordinary Elo.
    Logistic,
    /// Bayesian Elo, whose scale depends on the draw rate of single games. Pairs do not tell that
    /// rate, so give it [`Counts::Games`].
    Bayesian,
}

/// What a finished test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The difference is the lower one, `elo0`, rather than the higher.
    H0,
    /// The difference is the higher one, `elo1`, rather than the lower.
    H1,
}

/// Why parameters do not make a test.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SprtError {
    /// The hypotheses are equal, or in the wrong order.
    #[error("elo0 ({0}) must be less than elo1 ({1})")]
    Unordered(f64, f64),
    /// The model cannot fit a difference so large.
    #[error(
        "the bound {0} has no likelihood ratio in the {1} model: keep elo0 and elo1 within +/-{limit}",
        limit = .1.limit()
    )]
    OutOfRange(f64, Model),
    /// The error rates leave no room between the bounds.
    #[error("alpha ({0}) and beta ({1}) must be above 0 and sum to less than 1; 0.05 is usual")]
    ErrorRates(f64, f64),
    /// The text names no model.
    #[error("the model {0:?} is not supported: use normalized, logistic or bayesian")]
    UnknownModel(String),
}

impl Sprt {
    /// A test of `elo0` against `elo1`, which wrongly accepts `elo1` at the rate `alpha` and
    /// wrongly accepts `elo0` at the rate `beta`.
    pub fn new(model: Model, elos: [f64; 2], alpha: f64, beta: f64) -> Result<Self, SprtError> {
        let range = -model.limit()..=model.limit();
        if let Some(elo) = elos.into_iter().find(|elo| !range.contains(elo)) {
            return Err(SprtError::OutOfRange(elo, model));
        }
        if elos[0] >= elos[1] {
            return Err(SprtError::Unordered(elos[0], elos[1]));
        }
        let is_rate = |rate: f64| rate.is_normal() && rate > 0.0;
        if !(is_rate(alpha) && is_rate(beta) && alpha + beta < 1.0) {
            return Err(SprtError::ErrorRates(alpha, beta));
        }
        Ok(Self { model, elos, alpha, beta })
    }

    /// The scale of its hypotheses.
    pub fn model(&self) -> Model {
        self.model
    }

    /// `elo0` and `elo1`.
    pub fn elos(&self) -> [f64; 2] {
        self.elos
    }

    /// The ratios at which it accepts H0 and H1.
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The log-likelihood ratio of H1 to H0, each taken at its best fit to the counts.
    pub fn llr(&self, counts: &Counts) -> f64 {
        if self.model == Model::Bayesian && draw_elo(counts).is_none() {
            return 0.0;
        }
        let (trials, sample) = counts.smoothed();
        let t_per_nelo = f64::from(counts.games_per_trial()).sqrt() / NELO_PER_DEVIATION;
        let [h0, h1] = self.elos.map(|elo| match self.model {
            Model::Normalized => sample.likeliest_with_t_value(elo * t_per_nelo),
            _ => sample.likeliest_with_mean(self.score(elo, counts)),
        });
        trials * sample.log_likelihood_ratio(&h0, &h1)
    }

    /// The verdict at this ratio, or `None` if more games are needed.
    pub fn decide(&self, llr: f64) -> Option<Hypothesis> {
        let [lower, upper] = self.bounds();
        (llr >= upper).then_some(Hypothesis::H1).or((llr <= lower).then_some(Hypothesis::H0))
    }

    /// The mean length of the whole test if the true difference is `elo`, on the model's scale.
    /// The logistic model takes the variance of results from `like`; the normalised needs none.
    pub fn expected_games(&self, elo: f64, like: &Counts) -> f64 {
        let [t0, t1, t] = [self.elos[0], self.elos[1], elo].map(|elo| self.t_value(elo, like));
        self.games_to_a_bound(0.0, (t1 - t0) * (t - t0.midpoint(t1)), like)
    }

    /// The mean number of games still to play, if the ratio keeps its drift so far.
    pub fn expected_games_left(&self, counts: &Counts) -> f64 {
        let llr = self.llr(counts);
        self.games_to_a_bound(llr, llr / counts.games().max(1) as f64, counts)
    }

    /// A game's mean score at this difference, in a model that is not normalised.
    fn score(&self, elo: f64, like: &Counts) -> f64 {
        match draw_elo(like).filter(|_| self.model == Model::Bayesian) {
            Some(draw) => (1.0 + score_of_elo(elo - draw) - score_of_elo(-elo - draw)) / 2.0,
            None => score_of_elo(elo),
        }
    }

    /// The standard deviations by which a game's mean score exceeds one half, at this difference.
    fn t_value(&self, elo: f64, like: &Counts) -> f64 {
        let deviation = like.smoothed().1.deviation() * f64::from(like.games_per_trial()).sqrt();
        match self.model {
            Model::Normalized => elo / NELO_PER_DEVIATION,
            _ => (self.score(elo, like) - 0.5) / deviation,
        }
    }

    /// Treats the ratio as a Brownian motion with this drift a game, between two absorbing bounds.
    fn games_to_a_bound(&self, llr: f64, drift: f64, like: &Counts) -> f64 {
        if self.decide(llr).is_some() {
            return 0.0;
        }
        let [t0, t1] = self.elos.map(|elo| self.t_value(elo, like));
        let variance = (t1 - t0).powi(2);
        let [lower, upper] = self.bounds();
        let width = upper - lower;
        let behind = if drift > 0.0 { llr - lower } else { upper - llr };
        let pull = 2.0 * drift.abs() / variance;
        if pull < 1e-6 {
            return behind * (width - behind) / variance;
        }
        let ends_ahead = (-pull * behind).exp_m1() / (-pull * width).exp_m1();
        (ends_ahead * width - behind) / drift.abs()
    }
}

/// The Bayesian model's measure of the draw rate. It takes single games, some won and some lost.
fn draw_elo(counts: &Counts) -> Option<f64> {
    let Counts::Games([losses @ (1..), _, wins @ (1..)]) = *counts else { return None };
    let odds_against = |games: u64| counts.games() as f64 / games as f64 - 1.0;
    Some(200.0 * (odds_against(losses) * odds_against(wins)).log10())
}

impl TryFrom<Unchecked> for Sprt {
    type Error = SprtError;

    fn try_from(Unchecked { model, elos, alpha, beta }: Unchecked) -> Result<Self, SprtError> {
        Self::new(model, elos, alpha, beta)
    }
}

impl Model {
    /// Past 231.6 normalised Elo, no distribution over five scores meets the first fit.
    fn limit(self) -> f64 {
        match self {
            Self::Normalized => 230.0,
            Self::Logistic | Self::Bayesian => 1200.0,
        }
    }
}

impl FromStr for Model {
    type Err = SprtError;

    fn from_str(text: &str) -> Result<Self, SprtError> {
        match text {
            "normalized" | "normalised" => Ok(Self::Normalized),
            "logistic" => Ok(Self::Logistic),
            "bayesian" => Ok(Self::Bayesian),
            _ => Err(SprtError::UnknownModel(text.to_owned())),
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
            Self::Bayesian => "bayesian",
        })
    }
}

impl fmt::Display for Hypothesis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
