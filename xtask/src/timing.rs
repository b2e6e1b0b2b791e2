//! Speed as ratios of interleaved runs, which a machine's drifting pace affects alike.

use std::time::Instant;

use anyhow::Result;

/// The seconds that one contender took in each round.
#[derive(Clone, Debug, Default)]
pub(crate) struct Times(Vec<f64>);

impl Times {
    pub(crate) fn median(&self) -> f64 {
        median(self.0.clone())
    }

    /// How many times as fast as `other` this was: the median of each round's ratio.
    pub(crate) fn speed_over(&self, other: &Self) -> f64 {
        median(other.0.iter().zip(&self.0).map(|(theirs, ours)| theirs / ours).collect())
    }
}

/// Runs each contender once a round, in an order that turns about. `measure` returns seconds.
pub(crate) fn interleave<Contender>(
    rounds: usize,
    contenders: &[Contender],
    mut measure: impl FnMut(&Contender) -> Result<f64>,
) -> Result<Vec<Times>> {
    let mut times = vec![Times::default(); contenders.len()];
    let mut order: Vec<_> = (0..contenders.len()).collect();
    for _ in 0..rounds {
        for &index in &order {
            times[index].0.push(measure(&contenders[index])?);
        }
        order.reverse();
    }
    Ok(times)
}

/// The result of `work`, and the seconds that it took.
pub(crate) fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}

pub(crate) fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_survives_a_slow_round_and_a_stray_run() {
        let mut seconds = [1.0, 2.0, 20.0, 10.0, 50.0, 2.0].into_iter();
        let times = interleave(3, &["fast", "slow"], |_| Ok(seconds.next().unwrap())).unwrap();
        assert_eq!(times[0].speed_over(&times[1]), 2.0);
        assert_eq!(times[1].median(), 2.0);
    }
}
