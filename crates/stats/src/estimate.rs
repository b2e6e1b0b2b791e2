use std::f64::consts::SQRT_2;

use libm::erfc;

use crate::Counts;
use crate::scale::{NELO_PER_DEVIATION, Z_95, elo_of_score};

/// How much stronger one side is than another, with 95% intervals for a match of fixed length.
///
/// ```
/// use plyforge_stats::Counts;
///
/// let estimate = Counts::Pairs([43, 61, 144, 55, 37]).estimate();
/// assert_eq!(format!("{:.1} +/- {:.1}", estimate.elo, estimate.elo_error), "-9.2 +/- 20.9");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The difference in logistic Elo, within ±1200.
    pub elo: f64,
    /// The ends of its interval.
    pub elo_interval: [f64; 2],
    /// Half the width of that interval.
    pub elo_error: f64,
    /// The difference in normalised Elo, which measures the lead against the noise in the results.
    pub nelo: f64,
    /// Half the width of its interval, allowing for the error in the variance, as fishtest does.
    pub nelo_error: f64,
    /// The same if the variance is taken as known, as fastchess does.
    pub nelo_plain_error: f64,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
}

impl Estimate {
    pub(crate) fn new(counts: &Counts) -> Self {
        let (trials, sample) = counts.smoothed();
        let (mean, deviation) = (sample.mean(), sample.deviation());
        let margin = Z_95 * deviation / trials.sqrt();
        let elo_interval = [mean - margin, mean + margin].map(elo_of_score);

        let t = (mean - 0.5) / deviation;
        let skewness = sample.central_moment(3) / deviation.powi(3);
        let kurtosis = sample.central_moment(4) / deviation.powi(4);
        let t_variance = (1.0 - t * skewness + t * t * (kurtosis - 1.0) / 4.0).max(0.0);
        let nelo_per_t = NELO_PER_DEVIATION / f64::from(counts.games_per_trial()).sqrt();
        let nelo_plain_error = nelo_per_t * Z_95 / trials.sqrt();
        Self {
            elo: elo_of_score(mean),
            elo_interval,
            elo_error: (elo_interval[1] - elo_interval[0]) / 2.0,
            nelo: nelo_per_t * t,
            nelo_error: nelo_plain_error * t_variance.sqrt(),
            nelo_plain_error,
            los: erfc(-t * trials.sqrt() / SQRT_2) / 2.0,
        }
    }
}
