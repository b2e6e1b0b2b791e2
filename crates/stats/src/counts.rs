use crate::Estimate;
use crate::distribution::Distribution;

/// How often one side got each score against another, from the worst score to the best.
///
/// ```
/// use plyforge_stats::Counts;
///
/// let counts = Counts::Pairs([1, 1, 2, 1, 5]);
/// assert_eq!((counts.games(), counts.points()), (20, 14.0));
/// assert!(counts.is_too_few());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counts {
    /// Pairs of games on one opening that scored 0, ½, 1, 1½ and 2 points: the pentanomial model.
    Pairs([u64; 5]),
    /// Independent games lost, drawn and won: the trinomial model.
    Games([u64; 3]),
}

impl Counts {
    /// The number of games.
    pub fn games(&self) -> u128 {
        self.trials() * u128::from(self.games_per_trial())
    }

    /// The points scored: one for a win and a half for a draw.
    pub fn points(&self) -> f64 {
        let half_points = self.as_slice().iter().enumerate();
        half_points.map(|(half_points, &count)| half_points as f64 * count as f64 / 2.0).sum()
    }

    /// The difference in strength that the counts suggest.
    pub fn estimate(&self) -> Estimate {
        Estimate::new(self)
    }

    /// Whether the sample is too small or too uniform for its intervals to be trusted: under 30
    /// pairs (or unpaired games), or under 5 outside the commonest score.
    pub fn is_too_few(&self) -> bool {
        let commonest = self.as_slice().iter().copied().max().unwrap_or(0);
        self.trials() < 30 || self.trials() - u128::from(commonest) < 5
    }

    pub(crate) fn as_slice(&self) -> &[u64] {
        match self {
            Self::Pairs(counts) => counts,
            Self::Games(counts) => counts,
        }
    }

    pub(crate) fn games_per_trial(&self) -> u8 {
        match self {
            Self::Pairs(_) => 2,
            Self::Games(_) => 1,
        }
    }

    /// The number of trials and their distribution. A score that has not come up counts as a
    /// thousandth of a trial, which keeps variances and likelihoods above zero.
    pub(crate) fn smoothed(&self) -> (f64, Distribution) {
        let weights = self.as_slice().iter().map(|&count| (count as f64).max(0.001));
        let trials: f64 = weights.clone().sum();
        (trials, weights.map(|weight| weight / trials).collect())
    }

    fn trials(&self) -> u128 {
        self.as_slice().iter().map(|&count| u128::from(count)).sum()
    }
}
