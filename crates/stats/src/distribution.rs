//! Distributions over evenly spaced scores from 0 to 1, and their maximum-likelihood fits.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Distribution {
    probabilities: [f64; 5],
    len: usize,
}

impl Distribution {
    pub(crate) fn mean(&self) -> f64 {
        self.expectation(|score| score)
    }

    pub(crate) fn deviation(&self) -> f64 {
        self.central_moment(2).sqrt()
    }

    pub(crate) fn central_moment(&self, order: i32) -> f64 {
        let mean = self.mean();
        self.expectation(|score| (score - mean).powi(order))
    }

    /// The distribution with this mean under which `self` is the most likely sample.
    pub(crate) fn likeliest_with_mean(&self, mean: f64) -> Self {
        self.likeliest_where_zero(|score| score - mean).unwrap_or(*self)
    }

    /// The same, for a mean that lies `t` standard deviations above one half. That constraint is
    /// not linear, so it is linearised about each fit in turn.
    pub(crate) fn likeliest_with_t_value(&self, t: f64) -> Self {
        let mut fit: Self = self.entries().map(|_| 1.0 / self.len as f64).collect();
        for _ in 0..10 {
            let (mean, deviation) = (fit.mean(), fit.deviation());
            let offset = |score: f64| {
                score - 0.5 - t * deviation * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0
            };
            let Some(next) = self.likeliest_where_zero(offset) else { break };
            let settled = fit.entries().zip(next.entries()).all(|(a, b)| (a.1 - b.1).abs() < 1e-9);
            fit = next;
            if settled {
                break;
            }
        }
        fit
    }

    /// The log-likelihood ratio of `h1` to `h0`, for each trial of this sample.
    pub(crate) fn log_likelihood_ratio(&self, h0: &Self, h1: &Self) -> f64 {
        let ratios = h1.entries().zip(h0.entries()).map(|(h1, h0)| h1.1 / h0.1);
        self.entries().zip(ratios).map(|((_, p), ratio)| p * ratio.ln()).sum()
    }

    /// The likeliest distribution under which `offset` has mean zero, if it takes both signs.
    fn likeliest_where_zero(&self, offset: impl Fn(f64) -> f64) -> Option<Self> {
        let offsets = || self.entries().map(|(score, _)| offset(score));
        let (least, most) = (offsets().fold(0.0, f64::min), offsets().fold(0.0, f64::max));
        if least == 0.0 || most == 0.0 {
            return None;
        }
        // Rounding must not carry a huge, one-sided sample across the pole.
        let scale = |x: f64, score| (1.0 + x * offset(score)).max(f64::EPSILON);
        let multiplier = falling_root(-1.0 / most, -1.0 / least, |x| {
            let term = |score| offset(score) / scale(x, score);
            (self.expectation(term), -self.expectation(|score| term(score).powi(2)))
        });
        Some(self.entries().map(|(score, p)| p / scale(multiplier, score)).collect())
    }

    fn expectation(&self, value: impl Fn(f64) -> f64) -> f64 {
        self.entries().map(|(score, p)| p * value(score)).sum()
    }

    /// Each score with its probability.
    fn entries(&self) -> impl Iterator<Item = (f64, f64)> {
        let step = 1.0 / (self.len - 1) as f64;
        (0..self.len).map(move |index| (index as f64 * step, self.probabilities[index]))
    }
}

impl FromIterator<f64> for Distribution {
    fn from_iter<I: IntoIterator<Item = f64>>(probabilities: I) -> Self {
        let mut distribution = Self { probabilities: [0.0; 5], len: 0 };
        for probability in probabilities {
            distribution.probabilities[distribution.len] = probability;
            distribution.len += 1;
        }
        distribution
    }
}

/// The root of a falling function, given with its slope, between `low < 0 < high`. Newton's steps
/// find it; bisection keeps them in bounds.
fn falling_root(mut low: f64, mut high: f64, function: impl Fn(f64) -> (f64, f64)) -> f64 {
    let mut x = 0.0_f64;
    for _ in 0..200 {
        let (value, slope) = function(x);
        *(if value > 0.0 { &mut low } else { &mut high }) = x;
        let newton = x - value / slope;
        if (newton - x).abs() <= 1e-15 * x.abs().max(1.0) {
            break;
        }
        x = if low < newton && newton < high { newton } else { low.midpoint(high) };
    }
    x
}
