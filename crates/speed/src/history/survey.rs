//! Which commits to measure against which, and what follows for the whole range.

use std::time::Duration;

use plyforge_revision::Commit;
use plyforge_stats::{Pace, Ratio};
use serde::Serialize;

use super::store::{Store, Trial};
use crate::ruling::TELLING_LOSS;
use crate::{Error, Pair};

/// Commits are measured at least this often, since a loss and a gain between two of them cancel.
const STRIDE: usize = 8;

/// How closely to look.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// The least change of speed, such as 0.01, that is a step.
    pub min_step: f64,
    /// The time allowed for each pair of commits.
    pub time: Duration,
    /// Whether to measure every commit, and not only those that lead to a step.
    pub all: bool,
}

/// What a survey found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct History {
    /// The first commit that works against the last, measured directly.
    pub drift: Span,
    /// Where the speed changes from one commit to the next that works.
    pub steps: Vec<Span>,
    /// Where the time ran out before a step was either shown or ruled out.
    pub undecided: Vec<Span>,
    /// The whole range, oldest first.
    pub commits: Vec<CommitSpeed>,
}

/// One commit against an earlier one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// The later one's hash.
    pub commit: String,
    /// Its subject.
    pub subject: String,
    /// The earlier one's hash.
    pub base: String,
    /// How many commits lie between them.
    pub between: usize,
    /// Whether their signatures differ.
    pub signature_changed: bool,
    /// The later one's speed over the earlier one's.
    #[serde(flatten)]
    pub speed: Ratio,
}

/// One commit of a [`History`]. What was not measured is absent.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CommitSpeed {
    /// Its hash.
    pub commit: String,
    /// Its subject.
    pub subject: String,
    /// Whether it builds.
    pub built: Option<bool>,
    /// Why it was passed over.
    pub fault: Option<String>,
    /// The nodes of its search of the suite.
    pub signature: Option<u64>,
    /// Whether they differ from those of the last commit before it that has any.
    pub signature_changed: bool,
    /// Its speed over the first commit's.
    pub ratio: Option<f64>,
    /// The lower end of that.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
}

/// What a survey asks of the machine.
pub(super) trait Probe {
    type Error: From<Error>;

    fn trial(&mut self, commit: &Commit) -> Result<Trial, Self::Error>;
    fn speed(&mut self, commits: Pair<&Commit>, time: Duration) -> Result<Ratio, Self::Error>;
    fn save(&mut self, store: &Store) -> Result<(), Self::Error>;
}

/// A survey under way. Commits go by their places in the range.
struct Walk<'a, P> {
    survey: Survey,
    commits: &'a [Commit],
    store: Store,
    probe: P,
    /// Each commit's speed over the first's.
    levels: Vec<Option<Ratio>>,
    steps: Vec<Span>,
    undecided: Vec<Span>,
}

impl Survey {
    pub(super) fn run<P: Probe>(
        self,
        commits: &[Commit],
        store: Store,
        probe: P,
    ) -> Result<History, P::Error> {
        let (levels, steps, undecided) = (vec![None; commits.len()], Vec::new(), Vec::new());
        let mut walk = Walk { survey: self, commits, store, probe, levels, steps, undecided };
        let first = walk.first_that_works(0..commits.len())?;
        let later = first.map_or(commits.len(), |first| first + 1)..commits.len();
        let Some((first, last)) = first.zip(walk.first_that_works(later.rev())?) else {
            let fault = walk.by_commit().into_iter().rev().find_map(|commit| commit.fault);
            return Err(Error::TooFewCommits(fault).into());
        };

        let mut from = first;
        walk.levels[first] = Some(Ratio::ONE);
        while from < last {
            let to = walk.next_mark(from, last)?;
            walk.examine(from, to)?;
            from = to;
        }
        let drift = walk.span(first, last)?;
        walk.levels[last] = Some(drift.speed);
        walk.probe.save(&walk.store)?;
        let commits = walk.by_commit();
        Ok(History { drift, steps: walk.steps, undecided: walk.undecided, commits })
    }
}

impl History {
    /// Whether some part of the range was measured too roughly to say anything of use.
    pub fn is_unmeasured(&self) -> bool {
        let is_rough = |span: &Span| span.speed.high - span.speed.low > 2.0 * TELLING_LOSS;
        self.undecided.iter().any(is_rough)
    }
}

impl<P: Probe> Walk<'_, P> {
    /// The end of the stretch that starts at `from`. It follows the stretches in the store, so that
    /// a range that has grown or moved on needs only its new commits measured.
    fn next_mark(&mut self, from: usize, last: usize) -> Result<usize, P::Error> {
        let (stride, hash) =
            (from + 1..last.min(from + STRIDE) + 1, |at: usize| &*self.commits[at].hash);
        let ends =
            stride.clone().rev().filter(|&to| self.store.has_speed(hash(from), Some(hash(to))));
        let starts = stride.clone().filter(|&to| self.store.has_speed(hash(to), None));
        let choices = ends.chain(starts).chain(stride.clone().rev()).chain(stride.end..last);
        Ok(self.first_that_works(choices.collect::<Vec<_>>())?.unwrap_or(last))
    }

    /// Measures a stretch, and splits it for as long as there may be a step in it.
    fn examine(&mut self, from: usize, to: usize) -> Result<(), P::Error> {
        let span = self.span(from, to)?;
        self.levels[to] = self.levels[to].or(self.levels[from].map(|level| level.then(span.speed)));
        let pace = span.speed.pace(self.survey.min_step);
        let is_large = (span.speed.ratio - 1.0).abs() >= self.survey.min_step;

        let mut inner: Vec<_> = (from + 1..to).collect();
        if self.survey.all {
            let mut earlier = from;
            for at in inner {
                if self.works(at)? {
                    self.examine(earlier, at)?;
                    earlier = at;
                }
            }
            if earlier != from {
                return self.examine(earlier, to);
            }
        } else if is_large && span.speed.high.is_finite() {
            inner.sort_by_key(|&at| (2 * at).abs_diff(from + to));
            if let Some(middle) = self.first_that_works(inner)? {
                self.examine(from, middle)?;
                return self.examine(middle, to);
            }
        }
        match pace {
            Pace::Same => {}
            Pace::Slower | Pace::Faster if is_large => self.steps.push(span),
            _ => self.undecided.push(span),
        }
        Ok(())
    }

    fn span(&mut self, from: usize, to: usize) -> Result<Span, P::Error> {
        let Survey { min_step, time, .. } = self.survey;
        let commits = Pair { base: &self.commits[from], new: &self.commits[to] };
        let hashes = commits.map(|commit| commit.hash.as_str());
        let speed = match self.store.speed(hashes, min_step, time) {
            Some(stored) => stored,
            None => {
                let speed = self.probe.speed(commits, time)?;
                self.store.add_speed(hashes, speed, (!speed.is_sized(min_step)).then_some(time));
                // Not sooner: until two commits have worked, every fault may be the build command's.
                self.probe.save(&self.store)?;
                speed
            }
        };
        Ok(Span {
            commit: hashes.new.to_owned(),
            subject: commits.new.subject().to_owned(),
            base: hashes.base.to_owned(),
            between: to - from - 1,
            signature_changed: self.store.trial(hashes.base) != self.store.trial(hashes.new),
            speed,
        })
    }

    fn first_that_works(
        &mut self,
        choices: impl IntoIterator<Item = usize>,
    ) -> Result<Option<usize>, P::Error> {
        for at in choices {
            if self.works(at)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    fn works(&mut self, at: usize) -> Result<bool, P::Error> {
        let commit = &self.commits[at];
        if self.store.trial(&commit.hash).is_none() {
            self.store.add_trial(&commit.hash, self.probe.trial(commit)?);
        }
        Ok(matches!(self.store.trial(&commit.hash), Some(Trial::Signature(_))))
    }

    fn by_commit(&self) -> Vec<CommitSpeed> {
        let mut last_signature = None;
        let row = |(commit, level): (&Commit, &Option<Ratio>)| {
            let (built, fault, signature) = match self.store.trial(&commit.hash).cloned() {
                None => (None, None, None),
                Some(Trial::Unbuilt(why)) => (Some(false), Some(why), None),
                Some(Trial::Faulty(why)) => (Some(true), Some(why), None),
                Some(Trial::Signature(nodes)) => (Some(true), None, Some(nodes)),
            };
            let earlier = signature.and_then(|nodes| last_signature.replace(nodes));
            CommitSpeed {
                commit: commit.hash.clone(),
                subject: commit.subject().to_owned(),
                built,
                fault,
                signature,
                signature_changed: earlier.is_some() && earlier != signature,
                ratio: level.map(|level| level.ratio),
                low: level.map(|level| level.low),
                high: level.map(|level| level.high),
            }
        };
        self.commits.iter().zip(&self.levels).map(row).collect()
    }
}

impl CommitSpeed {
    /// Its speed over the first commit's.
    pub fn speed(&self) -> Option<Ratio> {
        Some(Ratio { ratio: self.ratio?, low: self.low?, high: self.high? })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use plyforge_stats::PairedRounds;

    use super::*;

    const SURVEY: Survey = Survey { min_step: 0.01, time: Duration::from_secs(60), all: false };

    /// Commits of known speeds, of which those with none do not build, on a noisy machine.
    struct Simulation {
        speeds: Vec<Option<f64>>,
        rng: Rng,
        store: Store,
        measured: usize,
        killed_after: usize,
    }

    impl Simulation {
        fn new(seed: u64, commits: usize, steps: &[(usize, f64)], broken: &[usize]) -> Self {
            let speed = |at| steps.iter().filter(|step| step.0 <= at).map(|step| step.1).product();
            let speeds =
                (0..commits).map(|at| (!broken.contains(&at)).then(|| speed(at))).collect();
            let (rng, store) = (Rng::with_seed(seed), Store::default());
            Self { speeds, rng, store, measured: 0, killed_after: usize::MAX }
        }

        fn run(&mut self, survey: Survey, range: std::ops::Range<usize>) -> Result<History, Error> {
            let commit = |at: usize| Commit { hash: at.to_string(), message: String::new() };
            self.measured = 0;
            survey.run(&range.map(commit).collect::<Vec<_>>(), self.store.clone(), self)
        }

        fn truth(&self, commit: &Commit) -> Option<f64> {
            self.speeds[commit.hash.parse::<usize>().unwrap()]
        }
    }

    impl Probe for &mut Simulation {
        type Error = Error;

        fn trial(&mut self, commit: &Commit) -> Result<Trial, Error> {
            Ok(self.truth(commit).map_or(Trial::Unbuilt("no".into()), |_| Trial::Signature(1)))
        }

        /// A round has a deviation of 1%, and a hundred of them fit the time.
        fn speed(&mut self, commits: Pair<&Commit>, _: Duration) -> Result<Ratio, Error> {
            if self.measured == self.killed_after {
                return Err(plyforge_revision::Error::Interrupted.into());
            }
            self.measured += 1;
            let truth = self.truth(commits.new).unwrap() / self.truth(commits.base).unwrap();
            let mut rounds = PairedRounds::new(1);
            while rounds.rounds() < 100 && !rounds.overall().is_sized(SURVEY.min_step) {
                let normal = (0..12).map(|_| self.rng.f64()).sum::<f64>() - 6.0;
                rounds.push(&[truth * (0.01 * normal).exp()]);
            }
            Ok(rounds.overall())
        }

        fn save(&mut self, store: &Store) -> Result<(), Error> {
            self.store = store.clone();
            Ok(())
        }
    }

    fn steps(history: &History) -> Vec<usize> {
        history.steps.iter().map(|step| step.commit.parse().unwrap()).collect()
    }

    #[test]
    fn both_steps_and_no_other_are_named_wherever_they_and_a_broken_commit_lie() {
        let is_right = |&seed: &u64| {
            let mut places: Vec<_> = (1..32).collect();
            Rng::with_seed(seed).shuffle(&mut places);
            let (slower, faster, broken) = (places[0], places[1], places[2]);
            let mut machine =
                Simulation::new(seed, 32, &[(slower, 0.97), (faster, 1.05)], &[broken]);
            let history = machine.run(SURVEY, 0..32).unwrap();
            assert!(machine.measured < 24, "{} pairs", machine.measured);
            steps(&history) == [slower.min(faster), slower.max(faster)]
        };
        let right = (0..200).filter(is_right).count();
        assert!(right >= 196, "{right}");
    }

    #[test]
    fn a_drift_that_is_nowhere_a_step_is_still_reported() {
        let creep: Vec<_> = (1..40).map(|at| (at, 0.998)).collect();
        let history = Simulation::new(1, 40, &creep, &[]).run(SURVEY, 0..40).unwrap();
        let (truth, drift) = (0.998_f64.powi(39), history.drift.speed);
        assert!(history.steps.is_empty() && drift.low < truth && truth < drift.high, "{drift:?}");
        let middle = history.commits[24].speed().unwrap();
        assert!((middle.low..middle.high).contains(&0.998_f64.powi(24)), "{middle:?}");
    }

    #[test]
    fn measuring_all_finds_steps_that_cancel_and_one_behind_a_broken_commit() {
        let mut machine = Simulation::new(1, 9, &[(2, 0.9), (5, 1.0 / 0.9)], &[0, 5]);
        let history = machine.run(Survey { all: true, ..SURVEY }, 0..9).unwrap();
        assert_eq!((steps(&history), history.steps[1].between), (vec![2, 6], 1));
        let measured = history.commits.iter().filter(|commit| commit.ratio.is_some());
        assert_eq!(measured.count(), 7);
    }

    #[test]
    fn a_run_that_is_killed_anywhere_goes_on_as_if_it_had_not_been() {
        let machine = || Simulation::new(1, 32, &[(5, 0.9), (20, 1.1)], &[4]);
        let mut whole = machine();
        whole.run(SURVEY, 0..32).unwrap();
        for killed_after in 0..whole.measured {
            let mut machine = Simulation { killed_after, ..machine() };
            machine.run(SURVEY, 0..32).unwrap_err();
            machine.killed_after = usize::MAX;
            machine.run(SURVEY, 0..32).unwrap();
            assert_eq!(machine.measured, whole.measured - killed_after);
            assert_eq!(machine.store, whole.store);
        }
    }

    #[test]
    fn a_range_that_moves_on_has_only_its_ends_and_its_drift_measured() {
        let mut machine = Simulation::new(1, 40, &[(20, 0.9)], &[]);
        machine.run(SURVEY, 0..35).unwrap();
        assert_eq!(steps(&machine.run(SURVEY, 3..38).unwrap()), [20]);
        assert_eq!(machine.measured, 3);
    }

    #[test]
    fn faults_are_not_kept_when_nothing_builds() {
        let mut machine = Simulation::new(1, 3, &[], &[0, 1, 2]);
        assert!(matches!(machine.run(SURVEY, 0..3), Err(Error::TooFewCommits(Some(_)))));
        assert_eq!(machine.store, Store::default());
    }
}
