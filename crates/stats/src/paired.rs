//! The ratio of two speeds, from paired measurements, with an interval that may be watched.

/// The chance that an interval ever misses the truth, however often it is looked at.
const ALPHA: f64 = 0.01;

/// One value in this many is trimmed from each end of a column.
const TRIM_ONE_IN: usize = 5;

/// A ratio below the first in nearly every pair shows that the true one is below the second. The
/// gap is far more than a round's luck, so one round is enough.
const GROSS: (f64, f64) = (2.0 / 3.0, 0.75);

/// The odds against chance at which a gross loss counts as shown: those of eleven pairs in a row.
const GROSS_ODDS: f64 = 1000.0;

/// Ratios of paired measurements: a column for each workload, and a row for each round.
///
/// Rounds must be independent of each other, but the ratios within one need not be. Each column is
/// trimmed on its own, so a stray interruption is dropped, and a workload that is slow in every
/// round counts in full.
///
/// ```
/// use plyforge_stats::{Pace, PairedRounds};
///
/// let mut rounds = PairedRounds::new(2);
/// for noise in [0.0, 0.002, -0.001, 0.003, -0.002].repeat(4) {
///     rounds.push(&[0.94 + noise, 1.0 - noise]);
/// }
/// let speed = rounds.overall();
/// assert_eq!(format!("{:.2}", speed.ratio), "0.97");
/// assert_eq!((speed.pace(0.01), speed.is_settled(0.01, 0.01)), (Pace::Slower, true));
/// ```
#[derive(Clone, Debug)]
pub struct PairedRounds {
    /// The logarithms of the ratios.
    columns: Vec<Vec<f64>>,
}

/// A ratio of speeds, with a 99% interval that holds whenever the measuring is stopped.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Ratio {
    /// The estimate.
    pub ratio: f64,
    /// The lower end: zero while there are too few rounds.
    pub low: f64,
    /// The upper end: infinite while there are too few rounds.
    pub high: f64,
}

/// What a [`Ratio`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// The interval lies within the margin on both sides of 1.
    Same,
    /// It does not, and lies below 1.
    Slower,
    /// It does not, and lies above 1.
    Faster,
    /// It holds 1, and reaches past the margin.
    Inconclusive,
}

impl PairedRounds {
    /// No rounds yet, of this many workloads.
    pub fn new(workloads: usize) -> Self {
        Self { columns: vec![Vec::new(); workloads] }
    }

    /// Adds a round.
    ///
    /// # Panics
    ///
    /// Unless there is one positive, finite ratio for each workload.
    pub fn push(&mut self, ratios: &[f64]) {
        assert_eq!(ratios.len(), self.columns.len(), "a round has a ratio for each workload");
        for (column, ratio) in self.columns.iter_mut().zip(ratios) {
            assert!(ratio.ln().is_finite(), "{ratio} is no ratio of speeds");
            column.push(ratio.ln());
        }
    }

    /// The number of rounds so far.
    pub fn rounds(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    /// The geometric mean over the workloads. A gross loss has an upper end from the first round.
    pub fn overall(&self) -> Ratio {
        let mut overall = estimate(&self.columns, self.rounds());
        if self.odds_of_gross_loss() >= GROSS_ODDS && overall.ratio < GROSS.0 {
            overall.high = overall.high.min(GROSS.1);
        }
        overall
    }

    /// Whether the pairs so far point to a gross loss, and a few more would show it.
    pub fn hints_at_gross_loss(&self) -> bool {
        let odds = self.odds_of_gross_loss();
        self.overall().high.is_infinite() && odds > 1.0 && odds < GROSS_ODDS
    }

    /// The ratio of each workload.
    pub fn by_workload(&self) -> impl Iterator<Item = Ratio> {
        self.columns.chunks(1).map(|column| estimate(column, self.rounds()))
    }

    /// A sign test that may be watched: 19 pairs in 20 are below the mark, against half of them.
    fn odds_of_gross_loss(&self) -> f64 {
        let odds = |&pair: &f64| if pair < GROSS.0.ln() { 0.95 / 0.5 } else { 0.05 / 0.5 };
        self.columns.iter().flatten().map(odds).map(f64::ln).sum::<f64>().exp()
    }
}

impl Ratio {
    /// What is known before any measurement.
    pub const UNKNOWN: Self = Self { ratio: 1.0, low: 0.0, high: f64::INFINITY };

    /// That of a speed to itself.
    pub const ONE: Self = Self { ratio: 1.0, low: 1.0, high: 1.0 };

    /// The verdict, if a difference of up to `margin`, such as 0.01, does not matter.
    pub fn pace(self, margin: f64) -> Pace {
        if self.low >= 1.0 - margin && self.high <= 1.0 + margin {
            Pace::Same
        } else if self.high < 1.0 {
            Pace::Slower
        } else if self.low > 1.0 {
            Pace::Faster
        } else {
            Pace::Inconclusive
        }
    }

    /// Whether there is a verdict, and it is also known if the loss is greater than `limit`.
    pub fn is_settled(self, margin: f64, limit: f64) -> bool {
        self.pace(margin) != Pace::Inconclusive && (self.rules_out(limit) || self.proves(limit))
    }

    /// Whether a loss is proved, and is past `limit` by half of the interval's reach, which is about
    /// two standard errors. A loss of twice the limit shows so in a quarter of the time that it
    /// takes to [prove](Self::proves) its size.
    pub fn is_well_past(self, limit: f64) -> bool {
        self.proves(0.0) && self.ratio.midpoint(self.high) < 1.0 - limit
    }

    /// Whether it is known if the change, either way, is greater than `margin`.
    pub fn is_sized(self, margin: f64) -> bool {
        self.pace(margin) == Pace::Same || self.proves(margin) || self.low > 1.0 + margin
    }

    /// This change followed by another, which was measured apart from it.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let ratio = self.ratio * next.ratio;
        let reach = |one: f64, other: f64| (one / self.ratio).ln().hypot((other / next.ratio).ln());
        let (down, up) = (reach(self.low, next.low), reach(self.high, next.high));
        Self { ratio, low: ratio / down.exp(), high: ratio * up.exp() }
    }

    /// Whether no greater loss than this, such as 0.05, is possible.
    pub fn rules_out(self, loss: f64) -> bool {
        self.low >= 1.0 - loss
    }

    /// Whether the loss is surely greater than this.
    pub fn proves(self, loss: f64) -> bool {
        self.high < 1.0 - loss
    }
}

/// The mean of the columns' trimmed means. Its error is Yuen's: it comes from the spread of whole
/// rounds, once each value that was trimmed is moved to the nearest that was kept.
fn estimate(columns: &[Vec<f64>], rounds: usize) -> Ratio {
    if rounds == 0 {
        return Ratio::UNKNOWN;
    }
    let (trimmed, weight) = (rounds / TRIM_ONE_IN, 1.0 / columns.len() as f64);
    let (mut centre, mut winsorized, mut times_kept) = (0.0, vec![0.0; rounds], vec![0.0; rounds]);
    for column in columns {
        let mut order = Vec::from_iter(0..rounds);
        order.sort_by(|&a, &b| column[a].total_cmp(&column[b]));
        let middle = &order[trimmed..rounds - trimmed];
        middle.iter().for_each(|&round| times_kept[round] += 1.0);
        let kept = Vec::from_iter(middle.iter().map(|&round| column[round]));
        centre += weight * mean(&kept);
        for (round, value) in winsorized.iter_mut().zip(column) {
            *round += weight * value.clamp(kept[0], kept[kept.len() - 1]);
        }
    }
    let (kept, middle) = ((rounds - 2 * trimmed) as f64, mean(&winsorized));
    let squares: f64 = winsorized.iter().map(|round| (round - middle).powi(2)).sum();
    let reach = half_width(effective_rounds(&times_kept), (squares / kept / (kept - 1.0)).sqrt());
    Ratio { ratio: centre.exp(), low: (centre - reach).exp(), high: (centre + reach).exp() }
}

/// Kish's effective sample size. If columns rise and fall together they lose the same rounds, and
/// only the others tell of the spread. If they do not, nearly every round does.
fn effective_rounds(times_kept: &[f64]) -> f64 {
    times_kept.iter().sum::<f64>().powi(2) / times_kept.iter().map(|it| it * it).sum::<f64>()
}

/// Lai's confidence sequence for a normal mean of unknown variance: the means whose likelihood,
/// against a standard normal mixture of effect sizes, has not fallen to `ALPHA`. By Ville's
/// inequality the true mean ever does so with a chance of at most `ALPHA`.
fn half_width(samples: f64, standard_error: f64) -> f64 {
    let mixed = samples + 1.0;
    let root = (ALPHA * ALPHA / mixed).powf(samples.recip());
    match mixed * root - 1.0 {
        ..=0.0 => f64::INFINITY,
        room => standard_error * ((samples - 1.0) * mixed * (1.0 - root) / room).sqrt(),
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[cfg(test)]
mod tests;
