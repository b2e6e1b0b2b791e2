//! Where two engines' times differ, function by function.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::calibration::Calibration;
use crate::perf::{Recorder, Sampling};
use crate::perft::Work;
use crate::runner::{Runner, Task};
use crate::stacks::Samples;
use crate::{Error, Pair, clock};

/// Both engines start afresh this many times, and the spread of those rounds gives the intervals.
const ROUNDS: usize = 8;

/// Student's t for 99%, with one degree of freedom fewer than there are rounds.
const STUDENT_T: f64 = 3.499;

/// Two profiles, taken in turns.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Differential {
    /// The engines' names.
    pub engines: Pair<String>,
    /// The number of samples.
    pub samples: Pair<u64>,
    /// All functions together.
    pub total: Growth,
    /// Each function's own time, largest growth first.
    pub functions: Vec<Growth>,
    /// Whether both builds have debug information, if inlined functions were asked for.
    #[serde(skip)]
    pub has_debug_information: Option<bool>,
    /// Each call stack with its samples, of which the base's are scaled to the new engine's nodes.
    #[serde(skip)]
    pub stacks: Vec<(Vec<String>, Pair<u64>)>,
}

/// How a function's time has changed. All figures are nanoseconds a node.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// Its name.
    pub name: String,
    /// Its time in the base.
    pub base: f64,
    /// Its time in the new engine.
    pub new: f64,
    /// The second less the first.
    pub change: f64,
    /// The lower end of that, with 99% confidence.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// What one engine's samples came to in one round.
#[derive(Debug)]
struct Round {
    own: BTreeMap<String, u64>,
    /// The nanoseconds a node for which one sample stands.
    weight: f64,
}

/// Samples both engines while they take short turns at `tasks`, so that both meet the same machine.
/// `on_progress` hears what share is done.
pub fn differential(
    runners: &Pair<Runner>,
    tasks: &[Task],
    sampling: Sampling,
    mut on_progress: impl FnMut(f64),
) -> Result<Differential, Error> {
    let calibration = Calibration::measure(runners, tasks, &Work::Search, sampling.time)?;
    let mut turns = calibration.turns().into_iter().cycle().enumerate();
    let (mut rounds, mut all) = (Vec::new(), Pair::<(Samples, u64)>::default());
    let mut has_debug_information = None;
    for round in 0..ROUNDS {
        let core = clock::new_round(runners, round);
        let mut recorders = runners.as_ref().in_turn(round, |it| Recorder::start(it, sampling))?;
        let start = Instant::now();
        for (nth, task) in turns.by_ref() {
            recorders.as_mut().in_turn(round + nth, |recorder| recorder.search(&task))?;
            if start.elapsed() >= sampling.time / ROUNDS as u32 {
                break;
            }
        }
        let recordings = recorders.try_map(Recorder::finish)?;
        drop(core);

        let parts = recordings.zip(all.as_mut()).zip(runners.as_ref());
        rounds.push(parts.try_map(|((recording, (all, nodes)), runner)| {
            runner.require_nodes(recording.nodes)?;
            let samples = recording.samples(sampling.inlined)?;
            if sampling.inlined && round == 0 && has_debug_information != Some(false) {
                let placed = recording.source_lines()?.len() as u64;
                has_debug_information = Some(2 * placed > samples.count());
            }
            let found = Round::new(&samples, sampling.period(), recording.nodes);
            all.add_all(samples);
            *nodes = nodes.saturating_add(recording.nodes);
            Ok::<_, Error>(found)
        })?);
        on_progress((round + 1) as f64 / ROUNDS as f64);
    }
    Ok(Differential {
        engines: calibration.names,
        samples: all.as_ref().map(|(samples, _)| samples.count()),
        total: Growth::of("all functions", &rounds, |round| round.own.values().sum()),
        functions: ranked(&rounds),
        has_debug_information,
        stacks: side_by_side(all),
    })
}

impl Round {
    fn new(samples: &Samples, period: Duration, nodes: u64) -> Self {
        Self { own: samples.own(), weight: period.as_nanos() as f64 / nodes as f64 }
    }
}

impl Growth {
    fn of(name: &str, rounds: &[Pair<Round>], samples: impl Fn(&Round) -> u64) -> Self {
        let count = rounds.len() as f64;
        let time = |round: &Round| samples(round) as f64 * round.weight;
        let mean = |of: &dyn Fn(&Pair<Round>) -> f64| rounds.iter().map(of).sum::<f64>() / count;
        let (base, new) = (mean(&|it| time(&it.base)), mean(&|it| time(&it.new)));
        let change = new - base;
        let spread = mean(&|it| (time(&it.new) - time(&it.base) - change).powi(2)) / (count - 1.0);
        // So few rounds may agree by chance, but counts of samples are never surer than this.
        let counting =
            mean(&|it| time(&it.base) * it.base.weight + time(&it.new) * it.new.weight) / count;
        let reach = STUDENT_T * spread.max(counting).sqrt();
        Self { name: name.to_owned(), base, new, change, low: change - reach, high: change + reach }
    }
}

fn ranked(rounds: &[Pair<Round>]) -> Vec<Growth> {
    let sides = rounds.iter().flat_map(Pair::as_ref);
    let names: BTreeSet<_> = sides.flat_map(|round| round.own.keys()).collect();
    let growth = |name: &String| Growth::of(name, rounds, |it| *it.own.get(name).unwrap_or(&0));
    let mut functions: Vec<_> = names.into_iter().map(growth).collect();
    functions.sort_by(|one, other| other.change.total_cmp(&one.change));
    functions
}

fn side_by_side(all: Pair<(Samples, u64)>) -> Vec<(Vec<String>, Pair<u64>)> {
    let scale = all.new.1 as f64 / all.base.1 as f64;
    let mut stacks = BTreeMap::<_, Pair<u64>>::new();
    for (stack, samples) in all.base.0.folded() {
        stacks.entry(stack).or_default().base = (samples as f64 * scale).round() as u64;
    }
    for (stack, samples) in all.new.0.folded() {
        stacks.entry(stack).or_default().new = samples;
    }
    stacks.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Nanoseconds a node, 1,000 in all.
    const TIMES: [(&str, f64); 5] =
        [("evaluate", 400.0), ("search", 300.0), ("moves", 200.0), ("probe", 90.0), ("see", 10.0)];

    /// The samples of the default time with whole stacks, on a machine whose pace swings by a fifth
    /// from round to round, and with up to 1% of luck for each engine.
    fn simulate(seed: u64, slowed: &str) -> Vec<Growth> {
        let mut rng = Rng::with_seed(seed);
        let round = |_| {
            let pace = 1.0 + 0.2 * rng.f64();
            Pair { base: 0.0, new: 50.0 }.map(|added| {
                let (pace, weight) = (pace * (0.99 + 0.02 * rng.f64()), 1000.0 / 625.0);
                let own = TIMES.map(|(name, time)| {
                    let mean = pace * (time + if name == slowed { added } else { 0.0 }) / weight;
                    (
                        name.to_owned(),
                        (0..4000).filter(|_| rng.f64() < mean / 4000.0).count() as u64,
                    )
                });
                Round { own: own.into(), weight }
            })
        };
        ranked(&(0..ROUNDS).map(round).collect::<Vec<_>>())
    }

    #[test]
    fn five_percent_in_one_function_ranks_it_first() {
        let is_first = |&seed: &u64| {
            let slowed = TIMES[seed as usize % TIMES.len()].0;
            simulate(seed, slowed)[0].name == slowed
        };
        let first = (0..50).filter(is_first).count();
        assert!(first >= 48, "{first}");
    }

    #[test]
    fn the_intervals_of_functions_that_have_not_changed_hold_zero() {
        let functions = (0..40).flat_map(|seed| simulate(seed, "none"));
        assert!(functions.filter(|it| it.low > 0.0 || it.high < 0.0).count() <= 2);
    }
}
