//! Short searches in turn, so that both engines meet the same machine.

use std::time::{Duration, Instant};

use plyforge_stats::{PairedRounds, Ratio};
use plyforge_system as system;

use crate::perft::Work;
use crate::runner::{Runner, Task, Turn};
use crate::{Error, Pair, clock};

/// The wall clock is believed over processor time once it finds the new engine this much slower.
const WAITS: f64 = 0.95;

/// The rounds played so far.
#[derive(Debug)]
pub(crate) struct Rounds<'a> {
    runners: &'a Pair<Runner>,
    tasks: Vec<Task>,
    work: &'a Work,
    /// By the wall clock, or by processor time where the core was shared.
    undisturbed: PairedRounds,
    /// By the wall clock alone.
    elapsed: PairedRounds,
    pub(crate) passes: Pair<Passes>,
    pub(crate) shared: usize,
    /// The sums of the logarithms of all speeds.
    log_speeds: Pair<f64>,
}

/// An engine's first pass over some tasks, and whether its later passes have repeated it.
#[derive(Debug, Default)]
pub(crate) struct Passes {
    pub(crate) first: Vec<Turn>,
    pub(crate) have_varied: bool,
}

impl<'a> Rounds<'a> {
    pub(crate) fn new(runners: &'a Pair<Runner>, tasks: Vec<Task>, work: &'a Work) -> Self {
        let [undisturbed, elapsed] = [tasks.len(); 2].map(PairedRounds::new);
        let (passes, log_speeds) = Default::default();
        Self { runners, tasks, work, undisturbed, elapsed, passes, shared: 0, log_speeds }
    }

    /// Plays until `is_settled`, or until another round might end after `time`. A gross loss is
    /// always played out, which takes a few turns.
    pub(crate) fn play(
        &mut self,
        time: Duration,
        mut is_settled: impl FnMut(&Self) -> bool,
    ) -> Result<(), Error> {
        let (start, mut longest) = (Instant::now(), Duration::ZERO);
        loop {
            let began = Instant::now();
            self.play_one()?;
            longest = longest.max(began.elapsed());
            let is_late = start.elapsed() + 2 * longest > time;
            if is_settled(self) || is_late && !self.ratios().hints_at_gross_loss() {
                return Ok(());
            }
        }
    }

    /// The new engine's speeds over the base's.
    pub(crate) fn ratios(&self) -> &PairedRounds {
        let waits = shows_waits(self.elapsed.overall(), self.undisturbed.overall());
        if waits { &self.elapsed } else { &self.undisturbed }
    }

    pub(crate) fn speed(&self) -> Ratio {
        self.ratios().overall()
    }

    /// Each engine's typical nodes a second.
    pub(crate) fn nps(&self) -> Pair<u64> {
        let turns = (self.elapsed.rounds() * self.tasks.len()) as f64;
        self.log_speeds.map(|sum| (sum / turns).exp().round() as u64)
    }

    fn play_one(&mut self) -> Result<(), Error> {
        let (round, runners) = (self.elapsed.rounds(), self.runners.as_ref());
        let core = clock::new_round(self.runners, round);
        let is_shared = || core.is_some() && system::core_is_shared();
        // Who starts first changes half as often as who searches first, so all four cases come up.
        let mut sessions = runners.in_turn(round / 2, |runner| self.work.start(runner))?;

        let was_shared = is_shared();
        let turn = |(nth, task)| sessions.as_mut().in_turn(round + nth, |it| it.turn(task));
        let mut turns = self.tasks.iter().enumerate().map(turn).collect::<Result<Vec<_>, _>>()?;
        self.elapsed.push(&speed_ratios(&turns));
        if was_shared || is_shared() || core.is_some() && clock::were_disturbed(&turns) {
            clock::use_cpu_time(&mut turns);
            self.shared += 1;
        }
        self.undisturbed.push(&speed_ratios(&turns));

        let (base, new): (Vec<_>, _) = turns.into_iter().map(|pair| (pair.base, pair.new)).unzip();
        let pass = Pair { base, new };
        for (sum, turns) in self.log_speeds.as_mut().zip(pass.as_ref()) {
            *sum += turns.iter().map(|turn| turn.speed().ln()).sum::<f64>();
        }
        self.passes.add(pass);
        Ok(())
    }
}

impl Pair<Passes> {
    pub(crate) fn add(&mut self, pass: Pair<Vec<Turn>>) {
        for (passes, pass) in self.as_mut().zip(pass) {
            if passes.first.is_empty() {
                passes.first = pass;
            } else {
                passes.have_varied |= differ(&passes.first, &pass);
            }
        }
    }

    pub(crate) fn differ(&self) -> bool {
        differ(&self.base.first, &self.new.first)
    }
}

fn differ(one: &[Turn], other: &[Turn]) -> bool {
    one.iter().zip(other).any(|(one, other)| !one.repeats(other))
}

fn speed_ratios(turns: &[Pair<Turn>]) -> Vec<f64> {
    turns.iter().map(|turn| turn.new.speed() / turn.base.speed()).collect()
}

/// Processor time does not see an engine's waits, so it gives way where the wall clock has seen
/// some, or may have.
fn shows_waits(elapsed: Ratio, undisturbed: Ratio) -> bool {
    elapsed.high < undisturbed.low || elapsed.ratio < WAITS * undisturbed.ratio
}
